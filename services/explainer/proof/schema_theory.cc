#include "services/explainer/proof/schema_theory.h"

namespace owlpost::explainer {

using reasoner::Ontology;

Subsumptions& SchemaTheory::subsumptions() {
  if (!subsumptions_) subsumptions_.emplace(axioms_);
  return *subsumptions_;
}

bool SchemaTheory::ForEachDerivation(const Triple& goal, Effort& effort, DerivationVisitor visit) {
  if (goal.s == goal.o && goal.p == vocab::kSubClassOf) return visit({"scm-cls"});
  if (goal.s == goal.o && goal.p == vocab::kSubPropertyOf) return visit({"scm-op"});
  switch (goal.p) {
    case vocab::kSubClassOf:
    case vocab::kEquivalentClass:
      return OfClasses(goal, effort, visit);
    case vocab::kSubPropertyOf:
    case vocab::kEquivalentProperty:
      return OfProperties(goal, visit);
    case vocab::kDomain:
    case vocab::kRange:
      return OfDomainOrRange(goal, visit);
    default:
      return true;
  }
}

bool SchemaTheory::OfClasses(const Triple& goal, Effort& effort, DerivationVisitor visit) {
  const NodeId sub = axioms_.NodeOf(goal.s), super = axioms_.NodeOf(goal.o);
  if (sub == reasoner::kNoNode || super == reasoner::kNoNode) return true;
  const Triple normal = {ontology_.IdOf(sub), goal.p, ontology_.IdOf(super)};
  if (sub == super) {
    // A blank node that only lists one class is that class.
    Derivation derivation = {"scm-cls"};
    if (goal.s != goal.o) {
      for (const TermId term : {goal.s, goal.o}) {
        if (term != normal.s) axioms_.NeedClassDefinition(term, derivation);
      }
    }
    return visit(derivation);
  }
  if (const std::optional<Triple> stated = axioms_.Spelling(sub, goal.p, super, true)) {
    return visit({nullptr, {*stated}});
  }
  if (goal.p == vocab::kSubClassOf &&
      (sub == reasoner::kNothingNode || super == reasoner::kThingNode)) {
    return visit({"scm-cls"});
  }
  if (normal != goal) return visit({nullptr, {normal}});
  return goal.p == vocab::kSubClassOf ? subsumptions().ForEachDerivation(sub, super, effort, visit)
                                      : OfEquivalentClasses(sub, super, visit);
}

bool SchemaTheory::OfEquivalentClasses(NodeId left, NodeId right, DerivationVisitor visit) {
  if (subsumptions().IsTold(left, right, "cax-eqc1")) {
    // No stated axiom says so. Either a class has a definition of its own, or facts imply an axiom.
    Derivation told;
    const std::optional<Triple> implied =
        axioms_.Spelling(left, vocab::kEquivalentClass, right, false);
    if (implied && !visit({nullptr, {*implied}})) return false;
    axioms_.NeedClassDefinition(ontology_.nodes[left].term, told);
    if (!told.premises.empty() && !visit(told)) return false;
  }
  Derivation both = {"scm-eqc2"};
  axioms_.NeedWithin(left, right, both);
  axioms_.NeedWithin(right, left, both);
  return visit(both);
}

bool SchemaTheory::OfProperties(const Triple& goal, DerivationVisitor visit) {
  const std::optional<RoleId> sub = axioms_.RoleOf(goal.s), super = axioms_.RoleOf(goal.o);
  if (!sub || !super || !axioms_.roles().IsWithin(*sub, *super)) return true;
  if (sub == super) return visit({"scm-op"});
  if (goal.p == vocab::kEquivalentProperty) {
    return visit(
        {"scm-eqp2",
         {{goal.s, vocab::kSubPropertyOf, goal.o}, {goal.o, vocab::kSubPropertyOf, goal.s}}});
  }
  const auto by_axiom = [&](const Ontology::RoleAxiom& axiom, RoleId parent) {
    if (parent == *super) {
      return visit({axiom.kind == vocab::kSubPropertyOf ? "scm-spo" : "scm-eqp1", {axiom.source}});
    }
    if (!axioms_.roles().IsWithin(parent, *super)) return true;
    Derivation derivation = {"scm-spo"};
    axioms_.NeedRoleWithin(*sub, parent, derivation);
    axioms_.NeedRoleWithin(parent, *super, derivation);
    return visit(derivation);
  };
  for (const RoleId role : axioms_.roles().Supers(*sub)) {
    for (const Ontology::RoleAxiom& axiom : axioms_.roles().AxiomsOf(role)) {
      const bool equivalence = axiom.kind == vocab::kEquivalentProperty;
      if (!equivalence && axiom.kind != vocab::kSubPropertyOf) continue;
      if (role == *sub && !by_axiom(axiom, axiom.other)) return false;
      if (equivalence && axiom.other == *sub && !by_axiom(axiom, role)) return false;
    }
  }
  return true;
}

bool SchemaTheory::OfDomainOrRange(const Triple& goal, DerivationVisitor visit) {
  const std::optional<RoleId> role = axioms_.RoleOf(goal.s);
  if (!role) return true;
  const bool domain = goal.p == vocab::kDomain;
  if (domain && (goal.s == vocab::kBottomObjectProperty || goal.s == vocab::kBottomDataProperty)) {
    return visit({"owl-bottom"});
  }
  for (const RoleId super : axioms_.roles().Supers(*role)) {
    for (const Ontology::RoleAxiom& axiom : axioms_.roles().AxiomsOf(super)) {
      const Triple wider = {axiom.source.o, vocab::kSubClassOf, goal.o};
      if (axiom.kind != goal.p ||
          (wider.s != wider.o && !axioms_.knowledge().closure.Contains(wider))) {
        continue;
      }
      Derivation derivation;
      if (super == *role) {
        derivation = {domain ? "scm-dom1" : "scm-rng1", {axiom.source, wider}};
      } else {
        derivation = {domain ? "scm-dom2" : "scm-rng2", {{axiom.source.s, goal.p, goal.o}}};
        axioms_.NeedRoleWithin(*role, super, derivation);
      }
      if (!visit(derivation)) return false;
    }
  }
  return true;
}

}  // namespace owlpost::explainer
