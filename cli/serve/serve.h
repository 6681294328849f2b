#pragma once

#include "cli/command/command.h"

namespace owlpost::cli {

inline constexpr char kDefaultDataFolder[] = "owlpost-data";

Command ServeCommand();
Command RestoreCommand();

}  // namespace owlpost::cli
