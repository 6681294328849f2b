#pragma once

// How the commands that follow a stream come to an end: by --idle, or by a signal.

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "cli/command/command.h"

namespace owlpost::cli {

Option IdleOption(std::optional<double>& seconds);

// From now on the first SIGINT or SIGTERM ends RunUntilIdle() in good order, and a second one ends
// the process at once.
void CatchInterrupts();
bool WasInterrupted();

enum class Turn { kNothingCame, kPrinted, kFinished };

// Calls `take_turn`, which waits for up to the time that it is given, until it has finished, there
// has been nothing to print for `idle_seconds`, or a signal has come. Time spent waiting for the
// server to come back is not idle.
absl::Status RunUntilIdle(std::optional<double> idle_seconds, absl::FunctionRef<bool()> connected,
                          absl::FunctionRef<absl::StatusOr<Turn>(absl::Duration)> take_turn);

}  // namespace owlpost::cli
