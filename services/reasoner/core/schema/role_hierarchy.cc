#include "services/reasoner/core/schema/role_hierarchy.h"

namespace owlpost::reasoner {

RoleHierarchy::RoleHierarchy(const Ontology& ontology) {
  const size_t count = ontology.roles.size();
  Adjacency<RoleId>::Pairs told, supers, subs, ranges;
  Adjacency<Ontology::RoleAxiom>::Pairs axioms;
  for (const Ontology::RoleAxiom& axiom : ontology.role_axioms) {
    axioms.emplace_back(axiom.role, axiom);
    if (axiom.kind == vocab::kEquivalentProperty) told.emplace_back(axiom.other, axiom.role);
    if (axiom.kind == vocab::kEquivalentProperty || axiom.kind == vocab::kSubPropertyOf) {
      told.emplace_back(axiom.role, axiom.other);
    }
  }
  axioms_ = {count, axioms};
  const Adjacency<RoleId> parents(count, told);
  std::vector<RoleId> reached, last_reached_from(count, ~RoleId{0});
  for (RoleId role = 0; role < count; ++role) {
    reached = {role};
    last_reached_from[role] = role;
    for (size_t next = 0; next < reached.size(); ++next) {
      for (const RoleId parent : parents[reached[next]]) {
        if (std::exchange(last_reached_from[parent], role) != role) reached.push_back(parent);
      }
    }
    std::ranges::sort(reached);
    for (const RoleId super : reached) {
      supers.emplace_back(role, super);
      subs.emplace_back(super, role);
      for (const Ontology::RoleAxiom& axiom : axioms_[super]) {
        if (axiom.kind == vocab::kRange) ranges.emplace_back(role, axiom.other);
      }
    }
  }
  supers_ = {count, supers};
  subs_ = {count, subs};
  ranges_ = {count, ranges};
}

}  // namespace owlpost::reasoner
