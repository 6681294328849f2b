#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "services/explainer/proof/axioms.h"

namespace owlpost::explainer {

// Says why one class is within another.
//
// The reasoner's classifier keeps no reasons, and starts by saturating every filler. So this runs
// the same completion rules again, on just the classes that are asked about, and remembers the
// first reason for each result.
class Subsumptions {
 public:
  // Takes time in step with the size of the schema. `axioms` must outlive it.
  explicit Subsumptions(Axioms& axioms);

  // Visits ways to derive axioms.Within(sub, super), of which one at least is not circular.
  bool ForEachDerivation(NodeId sub, NodeId super, Effort& effort, DerivationVisitor visit);

  // Whether an axiom or a definition puts `sub` directly in `super`, under this rule.
  bool IsTold(NodeId sub, NodeId super, std::string_view rule) const;

 private:
  using Pair = std::pair<NodeId, NodeId>;

  struct Told {
    NodeId super;
    const char* rule;
  };

  struct Class {
    std::vector<NodeId> subsumers;
    std::vector<NodeId> loops;      // The `Self` restrictions among them.
    std::vector<NodeId> filler_of;  // The restrictions whose values are in this class.
    std::vector<NodeId> holders;    // For a restriction: the classes found to be within it.
    std::vector<NodeId> implied;    // For a restriction: what its filler shows it to be within.
  };

  Derivation WhyTold(NodeId sub, const Told& told);
  void NeedChainLink(NodeId sub, NodeId super, Derivation& derivation);

  bool Has(NodeId sub, NodeId super) const { return found_.contains({sub, super}); }
  Class& Start(NodeId node);
  Derivation* Add(NodeId sub, NodeId super, const char* rule, std::initializer_list<NodeId> from);
  void AddThrough(NodeId sub, NodeId middle, NodeId super, const char* rule);
  void Follow(NodeId sub, NodeId node, Effort& effort);
  void FollowConjunctions(NodeId sub, NodeId node, Effort& effort);
  void FollowDisjointness(NodeId sub, NodeId node, Effort& effort);
  void StartLoop(NodeId sub, NodeId self);
  void FollowLoop(NodeId sub, NodeId self, NodeId subsumer);
  void Link(NodeId restriction, Effort& effort);
  void Imply(NodeId restriction, NodeId filler, NodeId subsumer, Effort& effort);

  Axioms& axioms_;
  const reasoner::Ontology& ontology_;
  reasoner::Adjacency<Told> told_;
  reasoner::Adjacency<NodeId> conjunctions_, negations_, tested_on_;  // By operand.
  reasoner::Adjacency<uint32_t> disjoint_sets_;
  absl::flat_hash_map<Pair, const reasoner::Ontology::ChainLink*> chain_links_;

  absl::node_hash_map<NodeId, Class> classes_;
  absl::flat_hash_map<Pair, Derivation> found_;
  absl::flat_hash_map<Pair, Derivation> implied_;
  std::deque<Pair> pending_;
  std::deque<NodeId> unlinked_;  // Restrictions, whose fillers wait until nothing else is pending.
};

}  // namespace owlpost::explainer
