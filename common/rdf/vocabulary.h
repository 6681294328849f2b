#pragma once

#include "common/rdf/triple.h"

// Terms that have the same id in every Dictionary.
namespace owlpost::rdf::vocab {

enum : TermId {
  // The predicate of the reasoner's private triples, such as membership of an anonymous class.
  // It is a blank node, so no input can name it, and searches with an open predicate skip it.
  kInternalType = 1,
#define OWLPOST_TERM(constant, space, local) constant,
#include "common/rdf/vocabulary.inc"
#undef OWLPOST_TERM
  kEnd,
};

// Whether `triple` belongs to a schema, as opposed to asserting something of an individual.
inline bool IsAxiom(const Triple& triple) {
  return (triple.p >= kSubClassOf && triple.p <= kMaxQualifiedCardinality) ||
         (triple.p == kType && triple.o >= kOwlClass && triple.o <= kDeprecatedProperty);
}

}  // namespace owlpost::rdf::vocab
