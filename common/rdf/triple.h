#pragma once

#include <compare>
#include <cstdint>
#include <utility>

namespace owlpost::rdf {

// A term's number in a Dictionary, a TermScope or a TermTable. It never leaves the process without
// the table that explains it.
using TermId = uint32_t;

// No term: an unbound variable, a wildcard in a pattern, or the default graph.
inline constexpr TermId kNoTerm = 0;

struct Triple {
  TermId s = kNoTerm;
  TermId p = kNoTerm;
  TermId o = kNoTerm;

  friend auto operator<=>(const Triple&, const Triple&) = default;

  template <typename H>
  friend H AbslHashValue(H hash, const Triple& triple) {
    return H::combine(std::move(hash), triple.s, triple.p, triple.o);
  }
};

struct Quad {
  Triple triple;
  TermId graph = kNoTerm;

  friend auto operator<=>(const Quad&, const Quad&) = default;

  template <typename H>
  friend H AbslHashValue(H hash, const Quad& quad) {
    return H::combine(std::move(hash), quad.triple, quad.graph);
  }
};

// Whether `triple` agrees with every position of `pattern` that is not kNoTerm.
inline bool Matches(const Triple& pattern, const Triple& triple) {
  return (pattern.s == kNoTerm || pattern.s == triple.s) &&
         (pattern.p == kNoTerm || pattern.p == triple.p) &&
         (pattern.o == kNoTerm || pattern.o == triple.o);
}

}  // namespace owlpost::rdf
