#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "common/rdf/term.h"

namespace owlpost::rdf {

// What Raptor gets wrong or leaves unsaid about a document, from a first reading by libxml2 alone.
//
// Raptor gives a property attribute no language and collapses its spaces, drops text that is out
// of place, expands entities without bound, overflows on a long language tag, and gives its errors
// no column.
struct RdfXmlSurvey {
  struct Fault {
    uint32_t line;
    uint32_t column;
    std::string cause;
  };

  explicit RdfXmlSurvey(std::string_view document);

  // The literal that Raptor should have made, if its `text` came from a property attribute. Each
  // attribute is given once.
  std::optional<OwnedTerm> TakeAttribute(int line, std::string_view predicate,
                                         std::string_view text);

  std::optional<Fault> fault;

  // By line, predicate, and text without its spaces.
  std::multimap<std::tuple<int, std::string, std::string>, OwnedTerm> attributes;
};

}  // namespace owlpost::rdf
