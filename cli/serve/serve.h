#pragma once

#include "cli/command/command.h"

namespace owlpost::cli {

Command ServeCommand();

}  // namespace owlpost::cli
