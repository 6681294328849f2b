#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace owlpost::sparql {

// For each of the nodes 0 to `nodes` - 1, whether the arcs lead from it back to itself.
std::vector<bool> NodesOnCycles(size_t nodes, std::vector<std::pair<uint32_t, uint32_t>> arcs);

}  // namespace owlpost::sparql
