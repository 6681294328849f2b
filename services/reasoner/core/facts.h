#pragma once

#include <memory>

#include "common/rdf/graph/closure.h"
#include "common/rdf/xsd/compare.h"
#include "services/reasoner/core/rules/program.h"

namespace owlpost::reasoner {

// Whether another term can have the same value as this one.
inline bool HasOtherSpellings(rdf::Term term) {
  return term.is_literal() && term.tag() != rdf::TermTag::kString &&
         term.tag() != rdf::TermTag::kLangString;
}

// Never kNoTerm.
inline uint32_t HashOfValue(rdf::Term term) { return xsd::ValueHash(term) | 1; }

// Whether a search that names no private term could find this triple, were it among the hidden.
inline bool LooksPublic(const Triple& triple) {
  return !IsPrivate(triple.p) && !(triple.p == vocab::kType && IsPrivate(triple.o));
}

// A closure as the rules see it: over representatives, and with the triples that readers do not
// see. Searches are those of a Runner's world.
struct Facts {
  bool Has(const Triple& triple) const {
    if (HasPrivate(triple)) return hidden.Contains(triple);
    return closure.triples.Contains(triple) || (mixed && hidden.Contains(triple));
  }

  template <typename Visit>
  bool ForEachObject(TermId s, TermId p, const Visit& visit) const {
    const bool secret = IsPrivate(s | p);
    return (secret || closure.triples.ForEachObject(s, p, visit)) &&
           (!(secret || mixed) || hidden.ForEachObject(s, p, Unless(p == vocab::kType, visit)));
  }

  template <typename Visit>
  bool ForEachSubject(TermId p, TermId o, const Visit& visit) const {
    const bool secret = IsPrivate(p | o);
    return (secret || closure.triples.ForEachSubject(p, o, visit)) &&
           (!(secret || mixed) || hidden.ForEachSubject(p, o, visit));
  }

  template <typename Visit>
  bool ForEachClass(TermId s, const Visit& visit) const {
    return closure.triples.ForEachObject(s, vocab::kType, visit) &&
           hidden.ForEachObject(s, vocab::kType, visit);
  }

  size_t EstimateSubjects(TermId p, TermId o) const {
    return (IsPrivate(p) ? hidden : closure.triples).Estimate({.p = p, .o = o});
  }

  // Visits the indexed literals that have this HashOfValue().
  template <typename Visit>
  bool ForEachLiteral(uint32_t hash, const Visit& visit) const {
    return values.Scan(rdf::MakeEdge(hash, 0), rdf::MakeEdge(hash, ~TermId{0}),
                       [&](rdf::Edge edge) { return visit(rdf::SecondOf(edge)); });
  }

  // Visits the triples that have `term` as their subject, or as an object other than a class.
  bool ForEachMention(TermId term, rdf::TripleVisitor visit) const;

  bool IsMerged(TermId term) const { return closure.aliases.Estimate({.s = term}) != 0; }

  // Visits the terms that a representative stands for.
  template <typename Visit>
  bool ForEachMember(TermId representative, const Visit& visit) const {
    return IsMerged(representative)
               ? closure.aliases.ForEachSubject(vocab::kSameAs, representative, visit)
               : visit(representative);
  }

  Triple Canonical(const Triple& triple) const {
    if (closure.aliases.empty()) return triple;
    return {closure.Representative(triple.s), triple.p,
            IsMembership(triple.p) ? triple.o : closure.Representative(triple.o)};
  }

  // eq-rep-p, and eq-rep-o on a class. A member's triple gives its representative's, and that gives
  // every member's. The relation is symmetric, so these are also the triples that give `triple`.
  void ForEachRenaming(const Triple& triple, absl::FunctionRef<void(const Triple&)> visit) const;

  // Skips private classes if `classes`: a rule that takes rdf:type as a property has no use for
  // them.
  template <typename Visit>
  static auto Unless(bool classes, const Visit& visit) {
    return
        [classes, &visit](TermId found) { return (classes && IsPrivate(found)) || visit(found); };
  }

  rdf::Closure closure;

  // The triples that have a private id, or a literal as their subject.
  rdf::Graph hidden;
  bool mixed = false;  // Whether one of them ever LooksPublic().

  // (hash of its value, literal), for the literals that rules look up by value. It only grows.
  rdf::CowSet<rdf::Edge> values;
  std::shared_ptr<const void> values_pin;
};

// A schema's rules, and the closure of the schema alone.
struct CompiledSchema {
  std::shared_ptr<const Program> program;
  Facts facts;
};

}  // namespace owlpost::reasoner
