#pragma once

#include "common/rdf/triple.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::reasoner {

using rdf::kNoTerm;
using rdf::TermId;
using rdf::Triple;
namespace vocab = rdf::vocab;

// The reasoner names class expressions and its own helpers with private ids, which no dictionary or
// scope hands out. A triple that has one is kept out of readers' sight.
inline constexpr TermId kPrivateBit = TermId{1} << 30;

// Private ids below this one are class expressions; the rest are predicates and individuals.
inline constexpr TermId kFirstHelper = kPrivateBit | TermId{1} << 29;

// The private name of owl:Thing.
inline constexpr TermId kAnything = kPrivateBit;

inline bool IsPrivate(TermId id) { return (id & kPrivateBit) != 0; }
inline bool HasPrivate(const Triple& triple) { return IsPrivate(triple.s | triple.p | triple.o); }

// Whether the object of `predicate` is a class.
inline bool IsMembership(TermId predicate) {
  return predicate == vocab::kType || predicate == vocab::kInternalType;
}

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

// Whether `triple` is a schema triple that says more than what kind of thing its subject is.
inline bool IsLogicalAxiom(const Triple& triple) {
  return triple.p == vocab::kType
             ? triple.o >= vocab::kFunctionalProperty && triple.o <= vocab::kIrreflexiveProperty
             : vocab::IsAxiom(triple);
}

}  // namespace owlpost::reasoner
