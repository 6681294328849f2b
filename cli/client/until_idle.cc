#include "cli/client/until_idle.h"

#include <atomic>
#include <csignal>

#include "absl/time/clock.h"

namespace owlpost::cli {
namespace {

// How often a wait looks up. It is also the least that --idle waits.
constexpr absl::Duration kIdleTick = absl::Milliseconds(50);

std::atomic<bool> signal_came = false;

}  // namespace

Option IdleOption(std::optional<double>& seconds) {
  return {.name = "--idle",
          .target = &seconds,
          .help = "End after this long with nothing to print",
          .value_name = "SECONDS"};
}

void CatchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { signal_came = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool WasInterrupted() { return signal_came; }

absl::Status RunUntilIdle(std::optional<double> idle_seconds, absl::FunctionRef<bool()> connected,
                          absl::FunctionRef<absl::StatusOr<Turn>(absl::Duration)> take_turn) {
  const absl::Duration idle =
      idle_seconds ? absl::Seconds(*idle_seconds) : absl::InfiniteDuration();
  for (absl::Time busy_at = absl::Now(); !WasInterrupted();) {
    const bool was_connected = connected();
    ASSIGN_OR_RETURN(const Turn turn, take_turn(kIdleTick));
    if (turn == Turn::kFinished) break;
    if (turn == Turn::kPrinted || !was_connected || !connected()) {
      busy_at = absl::Now();
    } else if (absl::Now() - busy_at >= idle) {
      break;
    }
  }
  return absl::OkStatus();
}

}  // namespace owlpost::cli
