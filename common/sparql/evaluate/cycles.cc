// Tarjan's strongly connected components, with a stack of its own so that depth does no harm.

#include "common/sparql/evaluate/cycles.h"

#include <algorithm>
#include <limits>

namespace owlpost::sparql {

std::vector<bool> NodesOnCycles(size_t nodes, std::vector<std::pair<uint32_t, uint32_t>> arcs) {
  constexpr uint32_t kUnseen = 0, kFinished = std::numeric_limits<uint32_t>::max();
  struct Visit {
    uint32_t node;
    uint32_t height;  // Of `open`, with this node on top.
    size_t next_arc;
  };
  std::ranges::sort(arcs);
  std::vector<bool> on_cycle(nodes);
  std::vector<uint32_t> lowest(nodes, kUnseen);  // The least height that each is known to reach.
  std::vector<uint32_t> open;                    // Nodes whose component is not yet complete.
  std::vector<Visit> trail;
  const auto enter = [&](uint32_t node) {
    open.push_back(node);
    lowest[node] = open.size();
    const size_t first = std::ranges::lower_bound(arcs, std::pair(node, 0U)) - arcs.begin();
    trail.push_back({node, lowest[node], first});
  };

  for (uint32_t root = 0; root < nodes; ++root) {
    if (lowest[root] == kUnseen) enter(root);
    while (!trail.empty()) {
      const auto [node, height, arc] = trail.back();
      if (arc < arcs.size() && arcs[arc].first == node) {
        const uint32_t target = arcs[arc].second;
        if (lowest[target] == kUnseen) {
          enter(target);
          continue;
        }
        if (lowest[target] != kFinished) on_cycle[node] = true;
        lowest[node] = std::min(lowest[node], lowest[target]);
        ++trail.back().next_arc;
        continue;
      }
      trail.pop_back();
      if (lowest[node] < height) continue;
      for (; open.size() >= height; open.pop_back()) lowest[open.back()] = kFinished;
    }
  }
  return on_cycle;
}

}  // namespace owlpost::sparql
