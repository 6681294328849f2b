#include "services/matcher/chains/chain_ordering.h"

#include <algorithm>
#include <numeric>

#include "absl/container/inlined_vector.h"

namespace owlpost::matcher {
namespace {

struct ChainPair {
  float weight;
  size_t a, b;
};

float SharedCost(const std::vector<WeighedNode>& a, const std::vector<WeighedNode>& b) {
  float shared = 0;
  for (const WeighedNode& node : a) {
    if (std::ranges::find(b, node.id, &WeighedNode::id) != b.end()) shared += node.cost;
  }
  return shared;
}

}  // namespace

std::vector<size_t> OrderIntoQueue(const std::vector<std::vector<WeighedNode>>& chains) {
  // Pairs that share nothing all weigh the same, so the paths left over are simply laid end to end.
  std::vector<ChainPair> pairs;
  for (size_t a = 0; a < chains.size(); ++a) {
    for (size_t b = a + 1; b < chains.size(); ++b) {
      const float shared = SharedCost(chains[a], chains[b]);
      if (shared > 0) pairs.push_back({-shared, a, b});
    }
  }
  std::ranges::stable_sort(pairs, {}, &ChainPair::weight);

  std::vector<absl::InlinedVector<size_t, 2>> neighbours(chains.size());
  std::vector<size_t> other_end(chains.size());  // Of the path that a chain ends.
  std::iota(other_end.begin(), other_end.end(), 0);
  for (const auto& [weight, a, b] : pairs) {
    if (neighbours[a].size() == 2 || neighbours[b].size() == 2 || other_end[a] == b) continue;
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
    const size_t first = other_end[a], last = other_end[b];
    other_end[first] = last;
    other_end[last] = first;
  }

  std::vector<size_t> queue;
  for (size_t start = 0; start < chains.size(); ++start) {
    if (neighbours[start].size() == 2 || other_end[start] < start) continue;
    queue.push_back(start);
    for (size_t before = start, at = start; at != other_end[start]; queue.push_back(at)) {
      const size_t next = neighbours[at][0] == before ? neighbours[at][1] : neighbours[at][0];
      before = at;
      at = next;
    }
  }
  return queue;
}

}  // namespace owlpost::matcher
