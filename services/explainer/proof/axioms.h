#pragma once

#include <optional>
#include <vector>

#include "common/rdf/graph/knowledge.h"
#include "services/explainer/proof/derivation.h"
#include "services/reasoner/core/schema/role_hierarchy.h"

namespace owlpost::explainer {

using reasoner::Node;
using reasoner::NodeId;
using reasoner::RoleId;

// Leads from the reasoner's normal form of a schema back to the triples that its author wrote.
// Each index is built when it is first needed, so a proof by stated axioms alone builds none.
class Axioms {
 public:
  // Both must outlive it.
  Axioms(const reasoner::Ontology& ontology, const rdf::Knowledge& knowledge)
      : ontology_(ontology), knowledge_(knowledge) {}

  const reasoner::Ontology& ontology() const { return ontology_; }
  const rdf::Knowledge& knowledge() const { return knowledge_; }
  const reasoner::RoleHierarchy& roles();

  // kNoNode unless `id`, private or not, is a class of the schema.
  NodeId NodeOf(TermId id) const;
  std::optional<RoleId> RoleOf(TermId id) const;
  TermId TermOf(reasoner::RangeId range);

  // The goal that one class is within another.
  Triple Within(NodeId sub, NodeId super) const {
    return {ontology_.IdOf(sub), vocab::kSubClassOf, ontology_.IdOf(super)};
  }

  // A triple that links terms for the two classes: a stated one, or any in the closure.
  std::optional<Triple> Spelling(NodeId subject, TermId predicate, NodeId object, bool stated);

  // Each of these adds premises, leaving out those that always hold.
  void NeedWithin(NodeId sub, NodeId super, Derivation& derivation) const;
  void NeedRoleWithin(RoleId sub, RoleId super, Derivation& derivation) const;
  void NeedClassDefinition(TermId term, Derivation& derivation) const;
  void NeedRangeDefinition(TermId range, Derivation& derivation) const;

  // Why the values of `role` are in `range`, or in all its ranges if that is kNoNode.
  void NeedRanges(RoleId role, NodeId range, Derivation& derivation);

  // Why `role` is transitive if `source` is: by inverses and equivalents.
  void NeedLinks(RoleId source, RoleId role, Derivation& derivation);

 private:
  absl::Span<const TermId> TermsOf(NodeId node);

  const reasoner::Ontology& ontology_;
  const rdf::Knowledge& knowledge_;
  std::optional<reasoner::RoleHierarchy> roles_;
  std::optional<reasoner::Adjacency<TermId>> terms_of_;
  absl::flat_hash_map<reasoner::RangeId, TermId> range_terms_;
};

}  // namespace owlpost::explainer
