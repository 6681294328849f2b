#pragma once

#include <vector>

#include "cli/command/command.h"

namespace owlpost::cli {

// Runs the command that the arguments name. Returns the exit status: 0 done, 1 failed, 2 misused.
int RunCommandLine(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace owlpost::cli
