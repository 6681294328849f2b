#pragma once

#include "cli/command/command.h"

// The commands that need no server. They call the same cores as the services do.
namespace owlpost::cli {

Command MatchCommand();
Command ExpandCommand();
Command CheckCommand();

}  // namespace owlpost::cli
