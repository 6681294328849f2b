#pragma once

#include "cli/command/command.h"

namespace owlpost::cli {

// Runs with no server if it is given knowledge, and otherwise asks a server.
Command ExplainCommand();

}  // namespace owlpost::cli
