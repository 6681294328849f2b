#pragma once

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "services/reasoner/core/schema/adjacency.h"
#include "services/reasoner/core/schema/ontology.h"
#include "services/reasoner/core/schema/role_hierarchy.h"

namespace owlpost::reasoner {

// Classifies an ontology by the completion rules of OWL 2 EL, and by scm-avf1 and scm-avf2.
//
// With chains encoded as classes (el_encoding.h), all that an individual learns from an anonymous
// successor depends on the restriction that made it. So the constructor works that out once for
// each restriction, and then any class is saturated on its own, in a few flat arrays.
class Classifier {
 public:
  // Both must outlive it, and must not change.
  Classifier(const Ontology& ontology, const RoleHierarchy& roles);

  // Every class that `node` is within, itself and owl:Thing included. Valid until the next call.
  absl::Span<const NodeId> Subsumers(NodeId node);

  // What holds of whatever is in a concluded restriction, because of what holds of its filler.
  absl::Span<const NodeId> Implied(NodeId restriction) const { return implied_[restriction]; }

  // Whether the successor that a restriction makes is, or leads to, a named individual. What holds
  // of it then depends on the facts too.
  bool ReachesIndividual(NodeId restriction) const {
    return reaches_individual_[ontology_.nodes[restriction].b];
  }

 private:
  // With `other`, gives `result`.
  struct Conjunction {
    NodeId other;
    NodeId result;
  };
  struct Waiting {
    NodeId result;
    uint32_t next;
  };
  enum Trait : uint8_t { kConjunct = 1, kImplies = 2, kDisjoint = 4, kLoop = 8, kAwaited = 16 };
  struct Mark {
    uint32_t round = 0;  // It is a subsumer if this is `round_`.
    uint8_t traits = 0;
  };

  void IndexAxioms();
  void IndexConjunctions(std::vector<std::pair<NodeId, Conjunction>> conjunctions);
  std::vector<NodeId> FillersInnermostFirst() const;
  void SaturateFillers();
  void UpdateImplied(NodeId filler, uint32_t now, std::vector<uint32_t>& changed_at);
  void FindReachedIndividuals(const std::vector<NodeId>& fillers,
                              const std::vector<std::vector<NodeId>>& restrictions);

  void Reach(NodeId node) {
    if (marks_[node].round == round_) return;
    marks_[node].round = round_;
    subsumers_.push_back(node);
  }
  void Follow(NodeId node);
  void FollowRareTraits(NodeId node);
  void FollowLoop(RoleId role, NodeId subsumer);

  const Ontology& ontology_;
  const RoleHierarchy& roles_;
  Adjacency<NodeId> told_;
  Adjacency<Conjunction> conjunctions_;  // Each under the rarer of its two operands.
  Adjacency<NodeId> tested_on_;          // Restrictions, by filler.
  Adjacency<NodeId> concluded_on_;       // Restrictions, by the class their successor starts in.
  Adjacency<uint32_t> disjoint_sets_;
  std::vector<std::vector<NodeId>> implied_;
  std::vector<bool> reaches_individual_;

  uint32_t round_ = 0;
  std::vector<Mark> marks_;
  std::vector<NodeId> subsumers_;
  std::vector<RoleId> loops_;
  std::vector<uint32_t> set_seen_in_;
  std::vector<Waiting> waiting_;
  std::vector<uint32_t> first_waiting_;  // For an absent operand, if it is kAwaited.
  std::vector<NodeId> awaited_;
};

}  // namespace owlpost::reasoner
