#pragma once

#include <optional>

#include "common/rdf/term.h"

namespace owlpost::xsd {

struct Bounds {
  double low, high;
};

// Places a number, boolean, date, time or duration on one line, for a range index. Whenever FILTER
// finds a < b, a <= b or a = b true, low(a) <= high(b). Values that differ may share a place, and
// so may values of different types, so the filter has the last word. No bound is NaN, and low
// equals high for all but xsd:float.
//
// Returns nullopt for every other term: FILTER finds such a term equal to nothing but itself.
// Strings are among these, although < does order them.
std::optional<Bounds> OrderBounds(rdf::Term term);

}  // namespace owlpost::xsd
