#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/rdf/term.h"
#include "common/rdf/xsd/value.h"

namespace owlpost::xsd {

enum class Ordering : uint8_t {
  kLess,
  kEqual,
  kGreater,
  kUnordered,  // One is NaN, so each of <, <=, > and >= is false.
  kError,      // Different types, or a pair that XSD's partial order leaves open.
};

// What FILTER's <, <=, > and >= go by. Integers and decimals compare exactly, unless the other side
// is a float or a double, to which XPath promotes them.
Ordering Compare(const Value& a, const Value& b);

// FILTER's =, or nullopt for a type error.
std::optional<bool> Equals(const Value& a, const Value& b);

// Whether FILTER(a = b) holds.
bool SameValue(rdf::Term a, rdf::Term b);

// Terms of the SameValue() have the same hash, with one exception: an xsd:float, and an integer or
// decimal that equals it only by losing digits (16777217 and "16777216"^^xsd:float). To cover those
// too, all long serial numbers would have to collide. Seeded per process.
size_t ValueHash(rdf::Term term);

// ORDER BY's order: negative, zero or positive. It is total, and agrees with Compare() wherever
// that gives kLess or kGreater. No value comes first, then blank nodes, IRIs and literals.
int CompareForSorting(const Value& a, const Value& b);

}  // namespace owlpost::xsd
