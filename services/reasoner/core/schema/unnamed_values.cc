#include "services/reasoner/core/schema/unnamed_values.h"

#include <tuple>

#include "absl/container/flat_hash_set.h"

namespace owlpost::reasoner {
namespace {

bool GivesUnnamedValue(const Ontology& ontology, const Node& node) {
  if (node.kind != Node::kSome || !node.concluded) return false;
  const Node& filler = ontology.nodes[node.a];
  return filler.kind != Node::kNominal && filler.range == kNoRange;
}

// By role: whether an axiom on that very role says something about all its values.
std::vector<bool> FindLimited(const Ontology& ontology) {
  std::vector<bool> limited(ontology.roles.size());
  for (const Node& node : ontology.nodes) {
    if (node.concluded && (node.kind == Node::kOnly || node.kind == Node::kAtMost))
      limited[node.role] = true;
  }
  for (const Ontology::RoleAxiom& axiom : ontology.role_axioms) {
    if (axiom.kind == vocab::kFunctionalProperty) limited[axiom.role] = true;
  }
  return limited;
}

// Adds the roles from whose edges, read backwards, more would follow.
void AddInverted(const RoleHierarchy& roles, const Ontology& ontology, std::vector<bool>& limited) {
  std::vector<bool> read = limited;
  for (const Node& node : ontology.nodes) {
    if (node.kind == Node::kSome && node.tested) read[node.role] = true;
  }
  for (const Ontology::Chain& chain : ontology.chains) {
    for (const RoleId part : chain.parts) read[part] = true;
  }
  absl::flat_hash_set<std::tuple<RoleId, bool, NodeId>> ends;  // True for a domain.
  const auto is_end = [](TermId kind) { return kind == vocab::kDomain || kind == vocab::kRange; };
  for (const auto& [kind, role, other, source] : ontology.role_axioms) {
    if (is_end(kind)) ends.emplace(role, kind == vocab::kDomain, other);
  }
  const auto check = [&](RoleId role, RoleId inverse) {
    const auto is_mirrored = [&](const Ontology::RoleAxiom& axiom) {
      return !is_end(axiom.kind) || axiom.other == kThingNode ||
             std::ranges::any_of(roles.Supers(role), [&](RoleId super) {
               return ends.contains(std::tuple(super, axiom.kind == vocab::kRange, axiom.other));
             });
    };
    for (const RoleId super : roles.Supers(inverse)) {
      if (read[super] || !std::ranges::all_of(roles.AxiomsOf(super), is_mirrored))
        limited[role] = true;
    }
  };
  for (const auto& [kind, role, other, source] : ontology.role_axioms) {
    if (kind == vocab::kSymmetricProperty) check(role, role);
    if (kind != vocab::kInverseOf) continue;
    check(role, other);
    check(other, role);
  }
}

}  // namespace

void NoteUnnamedValuesBeyondEl(const RoleHierarchy& roles, Ontology& ontology) {
  std::vector<bool> limited = FindLimited(ontology);
  AddInverted(roles, ontology, limited);
  for (const Node& node : ontology.nodes) {
    if (GivesUnnamedValue(ontology, node) &&
        std::ranges::any_of(roles.Supers(node.role), [&](RoleId role) { return limited[role]; })) {
      ontology.NoteUnused(
          "owl:someValuesFrom as a superclass, where its property has an inverse, a maximum or "
          "owl:allValuesFrom",
          {.s = node.term});
    }
  }
}

}  // namespace owlpost::reasoner
