#include "cli/serve/serve.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>

#include "services/gateway/listen_address.h"
#include "services/standalone/server.h"
#include "services/subscription_store/core/slots.h"

namespace owlpost::cli {
namespace {

struct ServeFlags {
  standalone::Options server = {.data = kDefaultDataFolder};
  uint64_t shards = 1;
  uint64_t max_rows = server.limits.rows;
  uint64_t max_steps = server.limits.steps;
  uint64_t max_live_steps = server.live_limits.steps;
  uint64_t max_live_mib = server.live_limits.bytes >> 20;
  std::string reasoning = "owl";
  std::string http = "off";
  std::string role;
};

enum class Phase { kStarting, kServing, kStopping };
std::atomic<Phase> serve_phase = Phase::kStarting;

// Call it before any other thread starts, so that all of them leave these signals to it.
void HandleStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    for (int received = 0; sigwait(&signals, &received) == 0;) {
      // Storage is safe against a crash, so there is no need to wait out a long start or stop.
      const Phase before = serve_phase.exchange(Phase::kStopping);
      if (before != Phase::kServing) _exit(before == Phase::kStarting ? 0 : 1);
      serve_phase.notify_all();
    }
  }).detach();
}

absl::StatusOr<standalone::Options> ServerOptions(const ServeFlags& flags) {
  if (flags.http != "off") {
    return absl::UnimplementedError("--http is not implemented; give --http off, or leave it out");
  }
  if (!flags.role.empty()) {
    return absl::UnimplementedError(
        "--role is not implemented; leave it out to run every service in one process");
  }
  if (flags.shards > store::kSlots) return UsageError(Cat("--shards is at most ", store::kSlots));
  if (const auto address = gateway::ListenAddress::Parse(flags.server.listen); !address.ok()) {
    return UsageError(Cat("--listen: ", address.status().message()));
  }
  standalone::Options options = flags.server;
  options.shards = flags.shards;
  options.limits.rows = flags.max_rows;
  options.limits.steps = std::min<uint64_t>(flags.max_steps, INT64_MAX);
  options.live_limits.steps = std::min<uint64_t>(flags.max_live_steps, INT64_MAX);
  options.live_limits.bytes = std::min<uint64_t>(flags.max_live_mib, INT32_MAX) << 20;
  options.reasoning = flags.reasoning == "none"   ? reasoner::Mode::kNone
                      : flags.reasoning == "rdfs" ? reasoner::Mode::kRdfs
                                                  : reasoner::Mode::kOwl;
  return options;
}

absl::Status Serve(const ServeFlags& flags) {
  ASSIGN_OR_RETURN(const standalone::Options options, ServerOptions(flags));
  HandleStopSignals();
  ASSIGN_OR_RETURN(const auto server, standalone::Server::Start(options));
  Phase starting = Phase::kStarting;
  serve_phase.compare_exchange_strong(starting, Phase::kServing);
  PrintMessage(Cat("listening on ", server->address(), ", with data in ", options.data));
  serve_phase.wait(Phase::kServing);
  PrintMessage("stopping");
  return absl::OkStatus();
}

}  // namespace

Command ServeCommand() {
  auto flags = std::make_shared<ServeFlags>();
  return {.name = "serve",
          .summary = "Run a server: every service, in one process",
          .example = "owlpost serve --data /var/lib/owlpost --listen 127.0.0.1:7400",
          .options = {{.name = "--data",
                       .target = &flags->server.data,
                       .help = "The folder that holds knowledge, subscriptions and inboxes",
                       .value_name = "DIR"},
                      {.name = "--listen",
                       .target = &flags->server.listen,
                       .help = "The address for gRPC; port 0 takes any free one",
                       .value_name = "HOST:PORT"},
                      {.name = "--insecure",
                       .target = &flags->server.insecure,
                       .help = "Allow an address that other machines can reach"},
                      {.name = "--shards",
                       .target = &flags->shards,
                       .help = "How many matchers share the subscriptions",
                       .value_name = "N",
                       .minimum = 1},
                      {.name = "--reasoning",
                       .target = &flags->reasoning,
                       .help = "What follows from the knowledge and the events",
                       .value_name = "MODE",
                       .choices = {"none", "rdfs", "owl"}},
                      {.name = "--max-rows",
                       .target = &flags->max_rows,
                       .help = "The most rows that one subscription finds in one event",
                       .value_name = "N",
                       .minimum = 1},
                      {.name = "--max-steps",
                       .target = &flags->max_steps,
                       .help = "The most work that one subscription does on one event",
                       .value_name = "N",
                       .minimum = 1},
                      {.name = "--max-live-steps",
                       .target = &flags->max_live_steps,
                       .help = "The most work that one live query does on one change",
                       .value_name = "N",
                       .minimum = 1},
                      {.name = "--max-live-memory",
                       .target = &flags->max_live_mib,
                       .help = "The most memory for the rows of one live query",
                       .value_name = "MIB",
                       .minimum = 1},
                      {.name = "--http",
                       .target = &flags->http,
                       .help = "Only 'off' is implemented",
                       .value_name = "HOST:PORT|off"},
                      {.name = "--role",
                       .target = &flags->role,
                       .help = "One service of a cluster; not implemented",
                       .value_name = "ROLE"}},
          .run = [flags] { return Serve(*flags); }};
}

}  // namespace owlpost::cli
