// How a subscription enters and leaves the index.

#include <algorithm>

#include "common/rdf/vocabulary.h"
#include "common/sparql/algebra/hash.h"
#include "services/matcher/core/matcher_state.h"

namespace owlpost::matcher {
namespace {

struct Placement {
  TriggerId trigger;
  absl::InlinedVector<const Node*, 2> also_in_event;
};

bool CanMatchEvent(const Node& node, const rdf::TermId* constants) {
  return node.path == nullptr &&
         (!node.graph.is_constant() || constants[node.graph.index] == rdf::vocab::kEventGraph);
}

bool IsClassOf(const Node& node, const Node& arc, const rdf::TermId* constants) {
  return node.p.is_constant() && constants[node.p.index] == rdf::vocab::kType &&
         (node.s == arc.s || node.s == arc.o);
}

Placement Place(Template& shape, const Template::Linked& linked, const Node& head,
                std::span<const Node* const> event_nodes, const rdf::TermId* constants) {
  const size_t at = &head - linked.chain.nodes.data();
  shape.Compile(linked, at);
  Placement placement = {static_cast<TriggerId>(linked.first + at)};
  // A node's signature covers its constant or its classes. With neither, it comes last.
  for (const bool sharp : {true, false}) {
    for (const Node* node : event_nodes) {
      if (placement.also_in_event.size() == Entry().signatures.size()) return placement;
      if (node == &head || !node->p.is_constant() || AsksForThing(*node, constants) ||
          IsClassOf(*node, head, constants)) {
        continue;
      }
      if (sharp == (node->o.is_constant() ||
                    TypedStatementOf(*node, linked.chain, constants).classes() != 0))
        placement.also_in_event.push_back(node);
    }
  }
  return placement;
}

}  // namespace

Template& Matcher::State::TemplateFor(sparql::Plan plan) {
  auto& alike = templates[sparql::Hash(plan)];
  auto found = std::ranges::find(alike, plan, &Template::plan);
  Template& shape = found != alike.end() ? **found
                                         : *alike.emplace_back(std::make_unique<Template>(
                                               std::move(plan), methods.selectivity_order));
  ++shape.subscriptions;
  return shape;
}

void Matcher::State::Release(Template& shape) {
  if (--shape.subscriptions > 0) return;
  const auto alike = templates.find(sparql::Hash(shape.plan()));
  alike->second.erase(std::ranges::find(alike->second, &shape, &std::unique_ptr<Template>::get));
  if (alike->second.empty()) templates.erase(alike);
}

Matcher::State::EventNodes Matcher::State::RankEventNodes(const Chain& chain,
                                                          const rdf::TermId* constants) {
  absl::InlinedVector<std::pair<double, const Node*>, 12> ranked;
  for (const Node& node : chain.nodes) {
    if (!CanMatchEvent(node, constants)) continue;
    if (!node.graph.is_constant()) {
      if (!node.p.is_constant() || AsksForThing(node, constants)) continue;
      if (stored_predicates.contains(constants[node.p.index])) continue;
      taken_as_unstored.insert(constants[node.p.index]);
    }
    const double estimate =
        node.p.is_constant() ? selectivity.Estimate(node, chain, constants) : HUGE_VAL;
    ranked.emplace_back(methods.selectivity_order ? estimate : 0, &node);
  }
  std::ranges::sort(ranked);
  EventNodes nodes;
  for (const auto& [estimate, node] : ranked) nodes.push_back(node);
  return nodes;
}

void Matcher::State::Link(SubscriptionId id, Template& shape,
                          std::span<const rdf::TermId> all_constants) {
  const rdf::TermId* constants = all_constants.data();
  for (const auto& linked : shape.required_chains()) selectivity.Count(linked.chain, constants, 1);

  // One head is enough for a chain that has a node which only the event can match.
  absl::InlinedVector<Placement, 2> placements;
  const auto place_once = [&](const Template::Linked& linked) {
    const EventNodes nodes = RankEventNodes(linked.chain, constants);
    if (!nodes.empty()) placements.push_back(Place(shape, linked, *nodes[0], nodes, constants));
    return !nodes.empty();
  };
  bool indexed = methods.index && !shape.required_chains().empty() &&
                 std::ranges::all_of(shape.required_chains(), place_once);

  // Otherwise any pattern may be the one that uses news.
  if (!indexed) {
    placements.clear();
    const std::vector<Template::Linked>* entries = methods.index ? shape.EntryChains() : nullptr;
    indexed = entries != nullptr;
    for (size_t n = 0; indexed && n < entries->size(); ++n) {
      const Template::Linked& linked = (*entries)[n];
      const EventNodes nodes = RankEventNodes(linked.chain, constants);
      for (const Node& head : std::span(linked.chain.nodes).first(linked.heads)) {
        if (CanMatchEvent(head, constants))
          placements.push_back(Place(shape, linked, head, nodes, constants));
      }
    }
  }

  absl::InlinedVector<TriggerId, 8> triggers;
  for (const Placement& placement : placements) triggers.push_back(placement.trigger);
  subscriptions[id] = Subscription::Make(id, shape, all_constants, triggers, !indexed);
  for (Placement& placement : placements) {
    if (!methods.linking) placement.also_in_event.clear();
    index.Add(*subscriptions[id], placement.trigger, placement.also_in_event);
  }
  if (!indexed) slow_lane.insert(id);
  // Ordering is only a matter of speed, so a backlog that nobody works off need not grow.
  if (methods.chain_ordering && unordered.size() < subscriptions.size()) unordered.push_back(id);
}

void Matcher::State::Unlink(const Subscription& subscription) {
  for (const TriggerId trigger : subscription.triggers()) index.Remove(subscription, trigger);
  if (subscription.in_slow_lane()) slow_lane.erase(subscription.id());
  for (const auto& linked : subscription.shape().required_chains()) {
    selectivity.Count(linked.chain, subscription.constants().data(), -1);
  }
}

}  // namespace owlpost::matcher
