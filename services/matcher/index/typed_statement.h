#pragma once

#include <cstdint>

#include "common/rdf/triple.h"
#include "services/matcher/chains/chain.h"

namespace owlpost::matcher {

// The same in every run, so that an index's layout, and with it its speed, can be repeated.
inline uint64_t Mix(uint64_t a, uint64_t b) {
  const __uint128_t product = __uint128_t{a ^ 0x9E3779B97F4A7C15} * (b ^ 0xD6E8FEB86659FD93);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// A predicate with a class for each end. kNoTerm stands for any.
struct TypedStatement {
  uint64_t classes() const { return uint64_t{subject_class} << 32 | object_class; }
  uint64_t hash() const { return Hash(predicate, classes()); }
  static uint64_t Hash(rdf::TermId predicate, uint64_t classes) { return Mix(predicate, classes); }

  rdf::TermId predicate = rdf::kNoTerm;
  rdf::TermId subject_class = rdf::kNoTerm;
  rdf::TermId object_class = rdf::kNoTerm;
};

// The typed statement that every triple which matches `node` within `chain` has.
TypedStatement TypedStatementOf(const Node& node, const Chain& chain, const rdf::TermId* constants);

// Whether the node is `?x a owl:Thing`, which no triple lists.
bool AsksForThing(const Node& node, const rdf::TermId* constants);

// A 16-bit hash of something that an event may hold. Each event sets the bits of all that it holds,
// so a chain with a node that has no solution is discarded without being read.
using Signature = uint16_t;
inline constexpr Signature kAlwaysSet = 0;

inline Signature SignatureOf(const TypedStatement& statement) { return statement.hash(); }
inline Signature SignatureOf(rdf::TermId predicate, rdf::TermId object) {
  return Mix(~uint64_t{predicate}, object);
}

}  // namespace owlpost::matcher
