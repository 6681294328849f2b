#pragma once

// The SPARQL 1.1 Query Results JSON Format (https://www.w3.org/TR/sparql11-results-json/).

#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "common/rdf/term.h"

namespace owlpost::sparql {

// `text`, which is UTF-8, in quotes.
void AppendJsonString(std::string_view text, std::string& out);

// {"type": "literal", "value": "31.5", "datatype": "..."}
void AppendJsonTerm(rdf::Term term, std::string& out);

// "v": {...}, in the open object that `out` ends in. Appends nothing for an empty Term.
void AppendJsonBinding(std::string_view name, rdf::Term term, std::string& out);

// {"v": {...}, "w": {...}}. `row` has a term for each name; an empty one is unbound and left out.
void AppendJsonRow(absl::Span<const std::string> names, absl::Span<const rdf::Term> row,
                   std::string& out);

}  // namespace owlpost::sparql
