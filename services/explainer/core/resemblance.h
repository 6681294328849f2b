#pragma once

#include <optional>
#include <string_view>

#include "common/rdf/term.h"

namespace owlpost::explainer {

// How two different terms are so alike that one was probably meant for the other.
struct Resemblance {
  std::string_view kind;        // Of the cause.
  std::string_view difference;  // As in "they differ only in letter case".
};

std::optional<Resemblance> FindResemblance(rdf::Term a, rdf::Term b);

// What follows an IRI's namespace.
std::string_view LocalName(std::string_view iri);

// Whether it is a string whose text is a number.
bool IsNumberAsText(rdf::Term term);

}  // namespace owlpost::explainer
