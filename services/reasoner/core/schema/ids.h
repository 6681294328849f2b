#pragma once

#include "common/rdf/graph/schema_triples.h"

namespace owlpost::reasoner {

using rdf::IsFacet;
using rdf::IsListLink;
using rdf::IsSchemaTriple;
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

// Files of facts often have an ontology's header, or annotations. Those need no new compilation.
inline bool IsCompiled(const Triple& triple) {
  return IsSchemaTriple(triple) &&
         !(triple.p == vocab::kType && (triple.o == vocab::kOntology || triple.o == vocab::kAxiom ||
                                        triple.o == vocab::kAnnotation));
}

// Whether `triple` is a schema triple that says more than what kind of thing its subject is.
inline bool IsLogicalAxiom(const Triple& triple) {
  return triple.p == vocab::kType
             ? triple.o >= vocab::kFunctionalProperty && triple.o <= vocab::kIrreflexiveProperty
             : vocab::IsAxiom(triple);
}

}  // namespace owlpost::reasoner
