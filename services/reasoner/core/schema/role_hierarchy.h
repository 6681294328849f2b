#pragma once

#include <algorithm>
#include <vector>

#include "services/reasoner/core/schema/adjacency.h"
#include "services/reasoner/core/schema/ontology.h"

namespace owlpost::reasoner {

// What follows about the roles of an ontology from rdfs:subPropertyOf and owl:equivalentProperty.
class RoleHierarchy {
 public:
  explicit RoleHierarchy(const Ontology& ontology);

  // Sorted, with `role` itself.
  absl::Span<const RoleId> Supers(RoleId role) const { return supers_[role]; }
  absl::Span<const RoleId> Subs(RoleId role) const { return subs_[role]; }

  bool IsWithin(RoleId sub, RoleId super) const {
    return sub == super || std::ranges::binary_search(supers_[sub], super);
  }
  bool AreEquivalent(RoleId a, RoleId b) const { return IsWithin(a, b) && IsWithin(b, a); }

  // The axioms that have `role` as their subject.
  absl::Span<const Ontology::RoleAxiom> AxiomsOf(RoleId role) const { return axioms_[role]; }

  // The nodes that are ranges of `role` or of a role above it.
  absl::Span<const NodeId> Ranges(RoleId role) const { return ranges_[role]; }

 private:
  Adjacency<RoleId> supers_;
  Adjacency<RoleId> subs_;
  Adjacency<Ontology::RoleAxiom> axioms_;
  Adjacency<NodeId> ranges_;
};

}  // namespace owlpost::reasoner
