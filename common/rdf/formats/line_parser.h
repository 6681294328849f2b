#pragma once

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/statement_sink.h"

namespace owlpost::rdf {

// Parses N-Triples or N-Quads. A line of valid terms with no escapes, as nearly all are, is split
// here at several times serd's speed. serd reads every other line, and so finds all the errors.
absl::Status ParseLines(Input& input, const ReadOptions& options, StatementSink& sink);

}  // namespace owlpost::rdf
