#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/explanation/explanation.h"

namespace owlpost::client {

// common/explanation/print.h prints one as text or as JSON.
using explanation::Explanation;

struct ExplainOptions {
  uint32_t solutions = 0;  // How many of a match to trace. 0 leaves it to the server.

  // What your own parser dropped of the event, to be weighed as causes of a miss.
  std::vector<std::string> dropped;
};

}  // namespace owlpost::client
