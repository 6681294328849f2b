#include "services/explainer/proof/axioms.h"

#include "absl/container/flat_hash_set.h"
#include "services/reasoner/core/schema/expression_reader.h"

namespace owlpost::explainer {

using reasoner::IsPrivate;
using reasoner::kNoNode;
using reasoner::Ontology;

const reasoner::RoleHierarchy& Axioms::roles() {
  if (!roles_) roles_.emplace(ontology_);
  return *roles_;
}

NodeId Axioms::NodeOf(TermId id) const {
  if (IsPrivate(id)) return id < reasoner::kFirstHelper ? id & ~reasoner::kPrivateBit : kNoNode;
  const auto found = ontology_.node_of.find(id);
  if (found != ontology_.node_of.end()) return found->second;
  if (id == vocab::kThing) return reasoner::kThingNode;
  return id == vocab::kNothing ? reasoner::kNothingNode : kNoNode;
}

std::optional<RoleId> Axioms::RoleOf(TermId id) const {
  if (!IsPrivate(id)) {
    const auto found = ontology_.role_of.find(id);
    return found == ontology_.role_of.end() ? std::nullopt : std::optional(found->second);
  }
  const auto found = std::ranges::find(ontology_.roles, id, &Ontology::Role::id);
  if (found == ontology_.roles.end()) return std::nullopt;
  return found - ontology_.roles.begin();
}

TermId Axioms::TermOf(reasoner::RangeId range) {
  if (range_terms_.empty()) {
    for (const Node& node : ontology_.nodes) {
      if (node.range != reasoner::kNoRange) range_terms_[node.range] = node.term;
    }
  }
  return range_terms_[range];
}

absl::Span<const TermId> Axioms::TermsOf(NodeId node) {
  if (!terms_of_) {
    reasoner::Adjacency<TermId>::Pairs pairs;
    for (const auto& [term, its_node] : ontology_.node_of) pairs.emplace_back(its_node, term);
    std::ranges::sort(pairs);
    terms_of_.emplace(ontology_.nodes.size(), pairs);
  }
  return (*terms_of_)[node];
}

std::optional<Triple> Axioms::Spelling(NodeId subject, TermId predicate, NodeId object,
                                       bool stated) {
  std::optional<Triple> found;
  const auto keep_looking = [&](const Triple& triple) {
    if (NodeOf(triple.s) != subject || NodeOf(triple.o) != object) return true;
    if (!stated || knowledge_.stated.InAnyGraph(triple)) found = triple;
    return !found;
  };
  const rdf::Closure& closure = knowledge_.closure;
  const Node &left = ontology_.nodes[subject], &right = ontology_.nodes[object];
  if (left.kind == Node::kNamed) closure.Find({left.term, predicate}, keep_looking);
  if (!found && left.kind != Node::kNamed && right.kind == Node::kNamed) {
    closure.Find({.p = predicate, .o = right.term}, keep_looking);
  }
  if (found) return found;
  for (const TermId term : TermsOf(subject)) {
    if (!closure.Find({term, predicate}, keep_looking)) break;
  }
  return found;
}

void Axioms::NeedWithin(NodeId sub, NodeId super, Derivation& derivation) const {
  if (sub != super && super != reasoner::kThingNode)
    derivation.premises.push_back(Within(sub, super));
}

void Axioms::NeedRoleWithin(RoleId sub, RoleId super, Derivation& derivation) const {
  if (sub == super) return;
  derivation.premises.push_back(
      {ontology_.roles[sub].term, vocab::kSubPropertyOf, ontology_.roles[super].term});
}

void Axioms::NeedClassDefinition(TermId term, Derivation& derivation) const {
  knowledge_.closure.Find({.s = term}, [&](const Triple& triple) {
    const bool defines = reasoner::DefinesClass(triple.p) || triple.p == vocab::kOnProperty ||
                         triple.p == vocab::kOnClass || triple.p == vocab::kOnDataRange;
    if (defines) derivation.premises.push_back(triple);
    return true;
  });
}

void Axioms::NeedRangeDefinition(TermId range, Derivation& derivation) const {
  absl::flat_hash_set<TermId> seen = {range};
  for (std::vector<TermId> pending = {range}; !pending.empty();) {
    const TermId term = pending.back();
    pending.pop_back();
    knowledge_.closure.Find({.s = term}, [&](const Triple& triple) {
      const bool defines = reasoner::DefinesClass(triple.p) || reasoner::IsListLink(triple.p) ||
                           triple.p == vocab::kEquivalentClass || triple.p == vocab::kOnDatatype ||
                           triple.p == vocab::kWithRestrictions ||
                           triple.p == vocab::kDatatypeComplementOf;
      if (!defines || !knowledge_.stated.InAnyGraph(triple)) return true;
      // What a blank node says is shown in its place.
      if (ontology_.dictionary[term].is_iri()) derivation.premises.push_back(triple);
      if (seen.insert(triple.o).second) pending.push_back(triple.o);
      return true;
    });
  }
}

void Axioms::NeedRanges(RoleId role, NodeId range, Derivation& derivation) {
  for (const RoleId super : roles().Supers(role)) {
    for (const Ontology::RoleAxiom& axiom : roles().AxiomsOf(super)) {
      if (axiom.kind != vocab::kRange || (range != kNoNode && axiom.other != range)) continue;
      NeedRoleWithin(role, super, derivation);
      derivation.premises.push_back(axiom.source);
      if (range != kNoNode) return;
    }
  }
}

void Axioms::NeedLinks(RoleId source, RoleId role, Derivation& derivation) {
  absl::flat_hash_map<RoleId, Derivation> links = {{source, {}}};
  std::vector<RoleId> reached = {source};
  for (size_t next = 0; next < reached.size() && !links.contains(role); ++next) {
    const RoleId from = reached[next];
    const auto reach = [&](RoleId to) -> Derivation* {
      if (links.contains(to)) return nullptr;
      reached.push_back(to);
      Derivation so_far = links[from];
      return &(links[to] = std::move(so_far));
    };
    for (const Ontology::RoleAxiom& axiom : ontology_.role_axioms) {
      if (axiom.kind != vocab::kInverseOf || (axiom.role != from && axiom.other != from)) continue;
      Derivation* link = reach(axiom.role == from ? axiom.other : axiom.role);
      if (link != nullptr) link->premises.push_back(axiom.source);
    }
    for (const RoleId super : roles().Supers(from)) {
      Derivation* link = roles().IsWithin(super, from) ? reach(super) : nullptr;
      if (link == nullptr) continue;
      link->premises.push_back(
          {ontology_.roles[from].term, vocab::kEquivalentProperty, ontology_.roles[super].term});
    }
  }
  for (const Triple& premise : links[role].premises) derivation.premises.push_back(premise);
}

}  // namespace owlpost::explainer
