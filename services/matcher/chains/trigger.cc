#include "services/matcher/chains/trigger.h"

#include <algorithm>
#include <limits>

#include "common/sparql/algebra/scope.h"

namespace owlpost::matcher {
namespace {

using sparql::VariableSet;

constexpr size_t kLongestReach = 3;
constexpr size_t kMostReaches = 32;

// From the fewest solutions to the most, as far as a node's shape tells.
enum Breadth : uint8_t {
  kCheck,
  kFromSubject,
  kFromObject,
  kOpenPredicate,
  kFromConstant,
  kUnconnected,
};

bool IsIn(Operand end, const VariableSet& variables) {
  return end.is_variable() && variables.Has(end.index);
}

VariableSet VariablesIn(const Node& node) {
  VariableSet variables;
  for (const Operand end : {node.s, node.p, node.o}) {
    if (end.is_variable()) variables.Add(end.index);
  }
  return variables;
}

Breadth BreadthOf(const Node& node, const VariableSet& bound) {
  const auto known = [&](Operand end) { return !end.is_variable() || bound.Has(end.index); };
  if (known(node.s) && known(node.o)) return kCheck;
  if (!IsIn(node.s, bound) && !IsIn(node.o, bound)) {
    return known(node.s) || known(node.o) ? kFromConstant : kUnconnected;
  }
  if (!known(node.p)) return kOpenPredicate;
  return known(node.s) ? kFromSubject : kFromObject;
}

// The variables that a constant or a constraint narrows down.
VariableSet TestedVariables(const Chain& chain) {
  VariableSet tested;
  for (const Node& node : chain.nodes) {
    if (node.s.is_constant() || node.o.is_constant()) tested |= VariablesIn(node);
  }
  for (const Constraint& constraint : chain.constraints) tested.Add(constraint.variable);
  return tested;
}

std::vector<Step> OrderNodes(const Chain& chain, size_t head, const TriggerOptions& options) {
  const VariableSet tested = TestedVariables(chain);
  std::vector<const Node*> left;
  left.reserve(chain.nodes.size());
  for (const Node& node : chain.nodes) left.push_back(&node);
  std::vector<Step> steps;
  VariableSet bound;
  const auto rank = [&](const Node* node) {
    const Breadth breadth = BreadthOf(*node, bound);
    if (options.whole_query && !options.selectivity_order) return 0;
    return breadth * 2 + (((VariablesIn(*node) - bound) & tested).empty() ? 1 : 0);
  };
  for (auto next = left.begin() + head;; next = std::ranges::min_element(left, {}, rank)) {
    steps.push_back({*next});
    bound |= VariablesIn(**next);
    left.erase(next);
    if (options.whole_query) {
      if (left.empty()) return steps;
      continue;
    }
    if (!(bound & chain.visible).empty()) return steps;
    // Paths are walked in the world only.
    std::erase_if(left, [](const Node* node) { return node->path && node->graph.is_constant(); });
    const auto connected = [&](const Node* node) {
      return BreadthOf(*node, bound) < kFromConstant;
    };
    if (std::ranges::none_of(left, connected)) return steps;
  }
}

void PlaceFilters(std::span<const sparql::Expression> filters, Trigger& trigger) {
  std::vector<std::pair<const sparql::Expression*, VariableSet>> waiting;
  for (const sparql::Expression& filter : filters) {
    waiting.emplace_back(&filter, sparql::VariablesOf(filter));
  }
  VariableSet bound;
  for (Step& step : trigger.steps) {
    bound |= VariablesIn(*step.node);
    const bool last = &step == &trigger.steps.back();
    std::erase_if(waiting, [&](const auto& filter) {
      const bool ready =
          last || (filter.second.IsSubsetOf(bound) && !sparql::Varies(*filter.first));
      if (ready) trigger.filters.push_back(filter.first);
      return ready;
    });
    step.filters_end = trigger.filters.size();
  }
}

// Breadth first from the head's ends, so that each node is reached by a shortest way.
std::vector<Reach> FindReaches(const Chain& chain, const Node& head) {
  std::vector<Reach> reaches = {{.end = head.s}, {.end = head.p}, {.end = head.o}};
  std::vector<const Node*> left;
  for (const Node& node : chain.nodes) {
    if (&node != &head && !node.p.is_variable()) left.push_back(&node);
  }
  for (size_t from = 0; from < reaches.size(); ++from) {
    const Reach start = reaches[from];
    if (!start.end.is_variable() || start.depth == kLongestReach) continue;
    std::erase_if(left, [&](const Node* node) {
      const bool forward = node->s == start.end;
      if ((!forward && node->o != start.end) || reaches.size() == kMostReaches) return false;
      reaches.push_back({node, forward ? node->o : node->s, static_cast<uint8_t>(from),
                         static_cast<uint8_t>(start.depth + 1), forward});
      return true;
    });
  }
  reaches.shrink_to_fit();
  return reaches;
}

}  // namespace

Trigger CompileTrigger(const Chain& chain, size_t head, const TriggerOptions& options) {
  Trigger trigger = {.chain = &chain,
                     .steps = OrderNodes(chain, head, options),
                     .reaches = FindReaches(chain, chain.nodes[head])};
  trigger.steps.shrink_to_fit();
  PlaceFilters(options.filters, trigger);
  return trigger;
}

}  // namespace owlpost::matcher
