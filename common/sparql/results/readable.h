#pragma once

#include <string>
#include <string_view>

#include "common/rdf/term.h"
#include "common/sparql/results/results.h"

namespace owlpost::sparql {

// `text` with escapes in place of the characters that would steer a terminal or reorder a line.
void AppendPrintable(std::string_view text, std::string& out);

// Whether Turtle can write the term as its text alone, as it does 7, 7.5, 7e3 and true.
bool HasShortForm(rdf::Term term);

// The term as one would write it in Turtle, printable. Besides `prefixes`, it knows rdf:, rdfs:,
// owl: and xsd:. An empty Term appends nothing.
void AppendReadableTerm(rdf::Term term, PrefixList prefixes, std::string& out);

// A heading, a rule, and a line for each row, in aligned columns.
void AppendReadableTable(const ResultRows& rows, PrefixList prefixes, std::string& out);

}  // namespace owlpost::sparql
