#pragma once

#include <optional>

#include "services/explainer/proof/subsumptions.h"

namespace owlpost::explainer {

// Derives the axioms that follow from a schema: the results of the scm- rules and of
// classification. Classes may be given as terms or by the reasoner's private ids.
class SchemaTheory {
 public:
  // `axioms` must outlive it.
  explicit SchemaTheory(Axioms& axioms) : axioms_(axioms), ontology_(axioms.ontology()) {}

  // Returns false if `visit` stopped it.
  bool ForEachDerivation(const Triple& goal, Effort& effort, DerivationVisitor visit);

 private:
  bool OfClasses(const Triple& goal, Effort& effort, DerivationVisitor visit);
  bool OfEquivalentClasses(NodeId left, NodeId right, DerivationVisitor visit);
  bool OfProperties(const Triple& goal, DerivationVisitor visit);
  bool OfDomainOrRange(const Triple& goal, DerivationVisitor visit);
  Subsumptions& subsumptions();

  Axioms& axioms_;
  const reasoner::Ontology& ontology_;
  std::optional<Subsumptions> subsumptions_;
};

}  // namespace owlpost::explainer
