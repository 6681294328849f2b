#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/rdf/xsd/value.h"

namespace owlpost::xsd {

// A datatype whose values we know. Each exists once, so pointers to them can be compared.
struct Datatype {
  std::string_view iri;

  // What its literals parse as. kOpaque for types such as xsd:token, which FILTER does not compare.
  Kind kind = Kind::kOpaque;

  // The limits of a type derived from xsd:integer. Empty if there is none.
  std::string_view min, max;
};

// XSD's datatypes, and rdfs:Literal, rdf:PlainLiteral, rdf:langString, rdf:XMLLiteral, owl:real and
// owl:rational. Returns null for any other IRI.
const Datatype* FindDatatype(std::string_view iri);

std::vector<const Datatype*> AllDatatypes();

// The datatype of computed values of a kind from kBoolean to kDayTimeDuration.
const Datatype& DatatypeOf(Kind kind);

// Whether `value` is among the datatype's values. Numbers cross types as they do in FILTER: the
// double 38.5 is an xsd:decimal, 7.0 is an xsd:byte, and every number is an xsd:double.
bool InValueSpace(const Value& value, const Datatype& datatype);

// For xsd:pattern, see Regex::CompileFacet().
enum class Facet : uint8_t {
  kMinInclusive,
  kMinExclusive,
  kMaxInclusive,
  kMaxExclusive,
  kLength,
  kMinLength,
  kMaxLength,
};

// False if the facet does not apply to such a value, or to such a limit.
bool SatisfiesFacet(const Value& value, Facet facet, const Value& limit);

}  // namespace owlpost::xsd
