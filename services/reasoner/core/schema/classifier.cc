#include "services/reasoner/core/schema/classifier.h"

#include <algorithm>

namespace owlpost::reasoner {
namespace {

constexpr uint32_t kEndOfList = ~uint32_t{0};

bool HasFiller(const Node& node) { return node.kind == Node::kSome || node.kind == Node::kOnly; }

}  // namespace

Classifier::Classifier(const Ontology& ontology, const RoleHierarchy& roles)
    : ontology_(ontology),
      roles_(roles),
      implied_(ontology.nodes.size()),
      reaches_individual_(ontology.nodes.size()),
      marks_(ontology.nodes.size()),
      set_seen_in_(ontology.disjoint_classes.size()),
      first_waiting_(ontology.nodes.size()) {
  IndexAxioms();
  SaturateFillers();
}

void Classifier::IndexAxioms() {
  const std::vector<Node>& nodes = ontology_.nodes;
  Adjacency<NodeId>::Pairs told, tested_on, concluded_on, disjoint_sets;
  Adjacency<Conjunction>::Pairs conjunctions;
  for (const auto& [sub, super, rule] : ontology_.inclusions) told.emplace_back(sub, super);
  const bool compares_universals = std::ranges::any_of(
      nodes, [](const Node& node) { return node.kind == Node::kOnly && node.tested; });
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    if (node.classified && HasFiller(node)) tested_on.emplace_back(node.a, id);
    if (node.tested && node.kind == Node::kAnd) conjunctions.push_back({node.a, {node.b, id}});
    if (node.tested && node.kind == Node::kOr) {
      for (const NodeId member : ontology_.unions[node.a]) told.emplace_back(member, id);
    }
    if (!node.concluded) continue;
    if (node.kind == Node::kAnd) told.insert(told.end(), {{id, node.a}, {id, node.b}});
    if (node.kind == Node::kNot) conjunctions.push_back({node.a, {id, kNothingNode}});
    if (node.kind == Node::kSelf) marks_[id].traits |= kLoop;
    if (node.kind == Node::kSome || (node.kind == Node::kOnly && compares_universals)) {
      concluded_on.emplace_back(node.b, id);
      marks_[id].traits |= kImplies;
    }
  }
  for (uint32_t set = 0; set < ontology_.disjoint_classes.size(); ++set) {
    for (const NodeId member : ontology_.disjoint_classes[set].members) {
      disjoint_sets.emplace_back(member, set);
      marks_[member].traits |= kDisjoint;
    }
  }
  told_ = {nodes.size(), told};
  tested_on_ = {nodes.size(), tested_on};
  concluded_on_ = {nodes.size(), concluded_on};
  disjoint_sets_ = {nodes.size(), disjoint_sets};
  IndexConjunctions(std::move(conjunctions));
}

// A class near the top may be in thousands of definitions, and its every subclass would try them.
void Classifier::IndexConjunctions(std::vector<std::pair<NodeId, Conjunction>> conjunctions) {
  std::vector<uint32_t> uses(ontology_.nodes.size());
  for (const auto& [first, rest] : conjunctions) {
    ++uses[first];
    ++uses[rest.other];
  }
  for (auto& [first, rest] : conjunctions) {
    if (uses[first] > uses[rest.other]) std::swap(first, rest.other);
    marks_[first].traits |= kConjunct;
  }
  conjunctions_ = {ontology_.nodes.size(), conjunctions};
}

absl::Span<const NodeId> Classifier::Subsumers(NodeId node) {
  ++round_;
  for (const NodeId operand : awaited_) marks_[operand].traits &= ~kAwaited;
  awaited_.clear();
  waiting_.clear();
  loops_.clear();
  subsumers_.clear();
  Reach(node);
  Reach(kThingNode);
  for (size_t next = 0; next < subsumers_.size();) Follow(subsumers_[next++]);
  return subsumers_;
}

void Classifier::Follow(NodeId node) {
  for (const NodeId super : told_[node]) Reach(super);
  const uint8_t traits = marks_[node].traits;
  if ((traits & kImplies) != 0) {
    for (const NodeId implied : implied_[node]) Reach(implied);
  }
  if ((traits & kConjunct) != 0) {
    for (const auto [other, result] : conjunctions_[node]) {
      Mark& mark = marks_[other];
      if (mark.round == round_) {
        Reach(result);
        continue;
      }
      const bool first = (mark.traits & kAwaited) == 0;
      if (first) awaited_.push_back(other);
      mark.traits |= kAwaited;
      waiting_.push_back({result, first ? kEndOfList : first_waiting_[other]});
      first_waiting_[other] = waiting_.size() - 1;
    }
  }
  if ((traits & kAwaited) != 0) {
    for (uint32_t at = first_waiting_[node]; at != kEndOfList; at = waiting_[at].next) {
      Reach(waiting_[at].result);
    }
  }
  if ((traits & (kDisjoint | kLoop)) != 0) FollowRareTraits(node);
  for (const RoleId role : loops_) FollowLoop(role, node);
}

void Classifier::FollowRareTraits(NodeId node) {
  for (const uint32_t set : disjoint_sets_[node]) {
    if (std::exchange(set_seen_in_[set], round_) == round_) Reach(kNothingNode);
  }
  if ((marks_[node].traits & kLoop) == 0) return;
  const RoleId role = ontology_.nodes[node].role;
  loops_.push_back(role);
  for (const NodeId range : roles_.Ranges(role)) Reach(range);
  for (const RoleId super : roles_.Supers(role)) {
    const auto self = ontology_.made.find({Node::kSelf, super, kThingNode});
    if (self != ontology_.made.end()) Reach(self->second);
  }
  for (size_t n = subsumers_.size(); n-- > 0;) FollowLoop(role, subsumers_[n]);
}

// What is related to itself has a successor in each of its own classes.
void Classifier::FollowLoop(RoleId role, NodeId subsumer) {
  for (const NodeId id : tested_on_[subsumer]) {
    const Node& tested = ontology_.nodes[id];
    if (tested.kind == Node::kSome && roles_.IsWithin(role, tested.role)) Reach(id);
  }
}

// Apart from cycles, a filler comes after those that its stated superclasses restrict, so that most
// are saturated once.
std::vector<NodeId> Classifier::FillersInnermostFirst() const {
  std::vector<NodeId> order;
  std::vector<bool> seen(marks_.size());
  std::vector<std::pair<NodeId, bool>> stack;  // A node, and whether its successors are done.
  for (NodeId root = 0; root < marks_.size(); ++root) {
    if (!concluded_on_[root].empty()) stack.emplace_back(root, false);
    while (!stack.empty()) {
      const auto [node, finished] = stack.back();
      stack.pop_back();
      if (finished) order.push_back(node);
      if (seen[node]) continue;
      seen[node] = true;
      if (!concluded_on_[node].empty()) stack.emplace_back(node, true);
      for (const NodeId super : told_[node]) stack.emplace_back(super, false);
      if ((marks_[node].traits & kImplies) != 0) stack.emplace_back(ontology_.nodes[node].b, false);
    }
  }
  return order;
}

void Classifier::SaturateFillers() {
  const std::vector<NodeId> fillers = FillersInnermostFirst();
  std::vector<std::vector<NodeId>> restrictions(fillers.size());  // Among each one's subsumers.
  std::vector<uint32_t> saturated_at(fillers.size()), changed_at(marks_.size());
  for (bool again = true; std::exchange(again, false);) {
    for (size_t n = 0; n < fillers.size(); ++n) {
      const auto is_newer = [&](NodeId node) { return changed_at[node] >= saturated_at[n]; };
      if (saturated_at[n] != 0 && std::ranges::none_of(restrictions[n], is_newer)) continue;
      again = true;
      restrictions[n].clear();
      for (const NodeId subsumer : Subsumers(fillers[n])) {
        if ((marks_[subsumer].traits & kImplies) != 0) restrictions[n].push_back(subsumer);
      }
      saturated_at[n] = round_;
      UpdateImplied(fillers[n], round_, changed_at);
    }
  }
  FindReachedIndividuals(fillers, restrictions);
}

void Classifier::UpdateImplied(NodeId filler, uint32_t now, std::vector<uint32_t>& changed_at) {
  std::vector<NodeId> candidates, implied;
  for (const NodeId subsumer : subsumers_) {
    candidates.insert(candidates.end(), tested_on_[subsumer].begin(), tested_on_[subsumer].end());
  }
  for (const NodeId id : concluded_on_[filler]) {
    const Node& restriction = ontology_.nodes[id];
    const bool some = restriction.kind == Node::kSome;
    implied.clear();
    if (some && marks_[kNothingNode].round == round_) implied.push_back(kNothingNode);
    for (const NodeId candidate : candidates) {
      const Node& tested = ontology_.nodes[candidate];
      if (candidate != id && tested.kind == restriction.kind &&
          (some ? roles_.IsWithin(restriction.role, tested.role)
                : roles_.IsWithin(tested.role, restriction.role))) {
        implied.push_back(candidate);
      }
    }
    if (implied.size() == implied_[id].size()) continue;
    implied_[id] = implied;
    changed_at[id] = now;
  }
}

void Classifier::FindReachedIndividuals(const std::vector<NodeId>& fillers,
                                        const std::vector<std::vector<NodeId>>& restrictions) {
  const auto is_nominal = [&](NodeId id) { return ontology_.nodes[id].kind == Node::kNominal; };
  const auto concludes_nominal = [](const Node& node) {
    return node.kind == Node::kNominal && node.concluded;
  };
  if (std::ranges::none_of(ontology_.nodes, concludes_nominal)) return;
  Adjacency<NodeId>::Pairs pairs;
  std::vector<NodeId> pending;
  for (size_t n = 0; n < fillers.size(); ++n) {
    if (std::ranges::any_of(Subsumers(fillers[n]), is_nominal)) pending.push_back(fillers[n]);
    for (const NodeId id : restrictions[n]) {
      const Node& restriction = ontology_.nodes[id];
      if (restriction.kind == Node::kSome) pairs.emplace_back(restriction.b, fillers[n]);
    }
  }
  const Adjacency<NodeId> predecessors(marks_.size(), pairs);
  while (!pending.empty()) {
    const NodeId filler = pending.back();
    pending.pop_back();
    if (reaches_individual_[filler]) continue;
    reaches_individual_[filler] = true;
    pending.insert(pending.end(), predecessors[filler].begin(), predecessors[filler].end());
  }
}

}  // namespace owlpost::reasoner
