#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace owlpost::matcher {

// A node of a chain, as chain ordering sees it. Linked nodes have equal ids.
struct WeighedNode {
  uint64_t id;
  float cost;
};

// Chain ordering: returns the chains' positions as a queue in which neighbours share costly nodes,
// so that a node's solutions, or its lack of them, are at hand when the next chain asks.
//
// A pair of chains weighs what evaluating both costs, less what it would cost with nothing shared.
// Pairs are taken from the lightest up, unless one gives a chain a third neighbour or closes a
// cycle. That is quadratic, so the caller keeps groups small.
std::vector<size_t> OrderIntoQueue(const std::vector<std::vector<WeighedNode>>& chains);

}  // namespace owlpost::matcher
