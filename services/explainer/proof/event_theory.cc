#include "services/explainer/proof/event_theory.h"

#include <string_view>

namespace owlpost::explainer {

using reasoner::Atom;
using reasoner::HasPrivate;
using reasoner::IsMembership;
using reasoner::IsSchemaTriple;

EventTheory::EventTheory(const reasoner::Snapshot& snapshot, const reasoner::Overlay& overlay,
                         const absl::flat_hash_set<Triple>& event, bool with_facts, Axioms& axioms,
                         SchemaTheory& schema)
    : snapshot_(snapshot),
      program_(*snapshot.schema->program),
      overlay_(overlay),
      event_(event),
      with_facts_(with_facts),
      axioms_(axioms),
      schema_(schema),
      seeds_(program_.seeds().begin(), program_.seeds().end()) {
  for (const Triple& triple : event) {
    if (triple.p != vocab::kSameAs) continue;
    linked_[triple.s].push_back(triple.o);
    linked_[triple.o].push_back(triple.s);
  }
}

bool EventTheory::IsGiven(const Triple& goal) const {
  const Triple stated = program_.AsStated(goal);
  if (HasPrivate(stated)) return false;
  return event_.contains(stated) ||
         ((with_facts_ || IsSchemaTriple(stated)) && snapshot_.knowledge.stated.InAnyGraph(stated));
}

void EventTheory::ForEachDerivation(const Triple& goal, Effort& effort, DerivationVisitor visit) {
  if (goal.p == kHasSameValue || goal.p == kIsInRange) {
    Derivation check = {goal.p == kIsInRange ? "dt-facet" : "dt-eq"};
    if (goal.p == kIsInRange) axioms_.NeedRangeDefinition(goal.o, check);
    visit(check);
    return;
  }
  if (seeds_.contains(goal)) {
    visit({});
    return;
  }
  if (!schema_.ForEachDerivation(goal, effort, visit)) return;
  if (IsSchemaTriple(goal) && HasPrivate(goal)) return;
  const SpelledWorld world(overlay_, effort);
  // The reasoner keeps a type that readers are not shown under another predicate.
  const Triple asserted = goal.p == vocab::kType ? program_.AsAsserted(goal, overlay_) : goal;
  const bool more = ByMention(goal, visit) && ByRules(goal, world, visit) &&
                    (asserted == goal || !world.Has(asserted) || visit({nullptr, {asserted}}));
  if (!more || !overlay_.groups().any() || !OfSameness(goal, effort, visit)) return;
  if (ByReplacement(goal, &Triple::s, effort, visit) &&
      (IsMembership(goal.p) || ByReplacement(goal, &Triple::o, effort, visit))) {
    ByRenaming(goal, world, visit);
  }
}

bool EventTheory::ByRules(const Triple& goal, const SpelledWorld& world, DerivationVisitor visit) {
  const reasoner::Runner runner(program_, world);
  const auto derive = [&](const Triple& head) {
    return runner.ForEachDerivation(head, [&](const reasoner::Rule& rule, const auto& frame) {
      return visit(Instance(rule, frame, head));
    });
  };
  return derive(goal) && (goal.p != vocab::kInternalType || derive(program_.AsShown(goal)));
}

Derivation EventTheory::Instance(const reasoner::Rule& rule, const reasoner::Frame& frame,
                                 const Triple& goal) {
  Derivation derivation = {rule.name};
  for (const Atom& atom : rule.shape->body) {
    const TermId s = frame[atom.s], o = frame[atom.o];
    if (atom.op == Atom::kTriple) derivation.premises.push_back(atom.In(frame));
    if (atom.op == Atom::kSameValue && s != o) derivation.premises.push_back({s, kHasSameValue, o});
    if (atom.op == Atom::kInRange)
      derivation.premises.push_back({s, kIsInRange, axioms_.TermOf(o)});
  }
  if (rule.axiom.s != kNoTerm) derivation.premises.push_back(rule.axiom);
  const std::string_view name = rule.name == nullptr ? "" : rule.name;
  if (name == "prp-dom" && rule.axiom.p == vocab::kSubClassOf) derivation.rule = "el-domain";
  if (name == "el-some" && rule.axiom.s == kNoTerm) NeedForWitness(goal, derivation);
  if (name == "prp-trp") {
    const std::optional<RoleId> source = axioms_.RoleOf(rule.axiom.s);
    const std::optional<RoleId> role = axioms_.RoleOf(program_.AsShown(goal).p);
    if (source && role) axioms_.NeedLinks(*source, *role, derivation);
  }
  return derivation;
}

// The rules about an unnamed value have its role's ranges and superproperties built in.
void EventTheory::NeedForWitness(const Triple& goal, Derivation& derivation) {
  const Node& restriction = axioms_.ontology().nodes[axioms_.NodeOf(derivation.premises[0].o)];
  if (goal.p != vocab::kType) {
    const std::optional<RoleId> super = axioms_.RoleOf(program_.AsShown(goal).p);
    if (super) axioms_.NeedRoleWithin(restriction.role, *super, derivation);
  } else if (restriction.a != restriction.b && goal.o != reasoner::kAnything) {
    axioms_.NeedRanges(restriction.role, reasoner::kNoNode, derivation);
  }
}

bool EventTheory::ByMention(const Triple& goal, DerivationVisitor visit) const {
  if (goal.p != vocab::kType || (goal.o != reasoner::kAnything && goal.o != vocab::kThing)) {
    return true;
  }
  const reasoner::EventGroups& groups = overlay_.groups();
  const TermId head = groups.HeadOf(goal.s);
  const auto derive = [&](const Triple& mention) {
    return (mention.p == vocab::kSameAs && mention.s == mention.o) ||
           visit({"owl-thing", {mention}});
  };
  return overlay_.ForEachMention(head, [&](const Triple& found) {
    if (HasPrivate(found) || IsSchemaTriple(found)) return true;
    if (IsMembership(found.p)) return derive({goal.s, found.p, found.o});
    const auto from = [&](TermId o) { return derive({goal.s, found.p, o}); };
    const auto to = [&](TermId s) { return derive({s, found.p, goal.s}); };
    return (found.s != head || groups.ForEachMember(groups.HeadOf(found.o), from)) &&
           (found.o != head || groups.ForEachMember(groups.HeadOf(found.s), to));
  });
}

bool EventTheory::OfSameness(const Triple& goal, Effort& effort, DerivationVisitor visit) {
  const auto [a, p, b] = goal;
  if (p != vocab::kSameAs || overlay_.groups().HeadOf(a) != overlay_.groups().HeadOf(b))
    return true;
  if (a == b) {
    // The reasoner has this only of an individual with several names.
    ForEachPartner(a, effort,
                   [&](TermId other) { return visit({"eq-ref", {{goal.s, goal.p, other}}}); });
    return false;
  }
  // Turning only direct links round keeps one end fixed, so a long chain is searched just once.
  const Triple reverse = {b, p, a};
  const bool direct = IsGiven(reverse) || !ByRules(reverse, SpelledWorld(overlay_, effort),
                                                   [](const Derivation&) { return false; });
  if (!direct || visit({"eq-sym", {reverse}})) {
    ForEachPartner(a, effort, [&](TermId middle) {
      return middle == goal.o ||
             visit({"eq-trans", {{goal.s, goal.p, middle}, {middle, goal.p, goal.o}}});
    });
  }
  return false;  // Replacement would only say the same.
}

bool EventTheory::ByReplacement(const Triple& goal, TermId Triple::* end, Effort& effort,
                                DerivationVisitor visit) {
  const TermId term = goal.*end;
  const reasoner::EventGroups& groups = overlay_.groups();
  if (groups.IsAlone(groups.HeadOf(term))) return true;
  const auto replaced = [&](TermId other) {
    Triple triple = goal;
    triple.*end = other;
    return triple;
  };
  const auto derive = [&](TermId other) {
    return visit({end == &Triple::s ? "eq-rep-s" : "eq-rep-o",
                  {replaced(other), {other, vocab::kSameAs, term}}});
  };
  std::optional<TermId> given;
  size_t looked_at = 0;
  groups.ForEachMember(groups.HeadOf(term), [&](TermId member) {
    if (IsGiven(replaced(member))) given = member;
    return !given && (++looked_at % 8 != 0 || effort.Spend());
  });
  if (given && !derive(*given)) return false;
  if (given && IsTooWide(term, effort)) return true;
  return ForEachPartner(term, effort, derive);
}

bool EventTheory::ByRenaming(const Triple& goal, const SpelledWorld& world,
                             DerivationVisitor visit) const {
  const Triple stated = program_.AsStated(goal);
  bool more = true;
  snapshot_.facts->ForEachRenaming(stated, [&](const Triple& other) {
    if (!more || !(world.Has(other) || world.Has(program_.AsAsserted(other, overlay_)))) return;
    more = other.p != stated.p ? visit({"eq-rep-p", {other, {other.p, vocab::kSameAs, stated.p}}})
                               : visit({"eq-rep-o", {other, {other.o, vocab::kSameAs, stated.o}}});
  });
  return more;
}

// Whether `term` has more names than this round of the search looks at.
bool EventTheory::IsTooWide(TermId term, Effort& effort) const {
  size_t size = 0;
  const bool wide = !overlay_.groups().ForEachMember(
      overlay_.groups().HeadOf(term), [&](TermId) { return ++size <= effort.width; });
  effort.narrowed |= wide;
  return wide;
}

// Visits the other names of `term`. In a large group, only stated links are followed at first.
bool EventTheory::ForEachPartner(TermId term, Effort& effort,
                                 absl::FunctionRef<bool(TermId)> visit) {
  const reasoner::EventGroups& groups = overlay_.groups();
  const TermId head = groups.HeadOf(term);
  std::vector<TermId> partners = linked_[term];
  if (with_facts_) {
    const rdf::QuadSet& stated = snapshot_.knowledge.stated;
    int64_t graphs_left = 256;  // The links in any others are found as derived ones are.
    stated.ForEachGraph([&](TermId graph) {
      const auto add = [&](const Triple& triple) {
        partners.push_back(triple.s == term ? triple.o : triple.s);
        return effort.Spend();
      };
      return --graphs_left >= 0 && effort.Spend() &&
             stated.Find(graph, {term, vocab::kSameAs}, add) &&
             stated.Find(graph, {.p = vocab::kSameAs, .o = term}, add);
    });
  }
  std::ranges::sort(partners);
  for (const TermId partner : partners) {
    if (partner != term && groups.HeadOf(partner) == head && !visit(partner)) return false;
  }
  if (!partners.empty() && IsTooWide(term, effort)) return true;
  return groups.ForEachMember(head, [&](TermId member) {
    return member == term || std::ranges::binary_search(partners, member) || visit(member);
  });
}

}  // namespace owlpost::explainer
