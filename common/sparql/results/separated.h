#pragma once

// The SPARQL 1.1 CSV and TSV results formats (https://www.w3.org/TR/sparql11-results-csv-tsv/).

#include <string>

#include "common/sparql/results/results.h"

namespace owlpost::sparql {

// Text that a spreadsheet would run as a formula gets a ' in front. Numbers do not.
void AppendCsv(const ResultRows& rows, std::string& out);

// In text that a spreadsheet would run as a formula, the first sign is written as a \u escape.
void AppendTsv(const ResultRows& rows, std::string& out);

}  // namespace owlpost::sparql
