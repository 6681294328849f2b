#pragma once

// The SPARQL 1.1 CSV and TSV results formats (https://www.w3.org/TR/sparql11-results-csv-tsv/).

#include <string>

#include "absl/types/span.h"
#include "common/rdf/term.h"

namespace owlpost::sparql {

void AppendCsvHeader(absl::Span<const std::string> names, std::string& out);
void AppendTsvHeader(absl::Span<const std::string> names, std::string& out);

// Text that a spreadsheet would run as a formula gets a ' in front. Numbers do not.
void AppendCsvRow(absl::Span<const rdf::Term> row, std::string& out);

// In text that a spreadsheet would run as a formula, the first sign is written as a \u escape.
void AppendTsvRow(absl::Span<const rdf::Term> row, std::string& out);

}  // namespace owlpost::sparql
