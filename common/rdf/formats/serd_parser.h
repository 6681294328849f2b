#pragma once

#include <cstddef>

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/statement_sink.h"

namespace owlpost::rdf {

// Parses Turtle or TriG. If the sink lets it, it goes on after an error with the next graph.
absl::Status ParseTurtle(Input& input, const ReadOptions& options, StatementSink& sink);

// Parses one line of N-Triples or N-Quads that holds a statement. Bad input is not given to the
// sink: it is put in `fault`.
absl::Status ParseStatementLine(std::string_view line, size_t number, const ReadOptions& options,
                                StatementSink& sink, absl::Status& fault);

}  // namespace owlpost::rdf
