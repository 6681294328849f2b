#pragma once

#include "common/rdf/vocabulary.h"

namespace owlpost::rdf {

inline bool IsFacet(TermId predicate) {
  return predicate >= vocab::kXsdMinInclusive && predicate <= vocab::kXsdPattern;
}

inline bool IsListLink(TermId predicate) {
  return predicate == vocab::kFirst || predicate == vocab::kRest;
}

// Whether `triple` is read when the schema is compiled. So are the lists that such triples use.
inline bool IsSchemaTriple(const Triple& triple) {
  return vocab::IsAxiom(triple) || IsFacet(triple.p) ||
         (triple.p >= vocab::kSourceIndividual && triple.p <= vocab::kTargetValue) ||
         (triple.p == vocab::kType &&
          (triple.o == vocab::kDatatype || triple.o == vocab::kRdfsClass ||
           triple.o == vocab::kProperty));
}

// Whether it is also more than a declaration, such as that of a class or of an ontology.
inline bool IsAxiomPart(const Triple& triple) {
  return triple.p == vocab::kType ? triple.o >= vocab::kFunctionalProperty &&
                                        triple.o <= vocab::kNegativePropertyAssertion
                                  : IsSchemaTriple(triple);
}

}  // namespace owlpost::rdf
