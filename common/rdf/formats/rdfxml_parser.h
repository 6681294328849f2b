#pragma once

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/statement_sink.h"

namespace owlpost::rdf {

// Parses RDF/XML. Raptor is not safe against hostile input, so it runs in a child process with
// limits on memory and time, and what comes back is checked as a client's terms would be.
absl::Status ParseRdfXml(Input& input, const ReadOptions& options, StatementSink& sink);

}  // namespace owlpost::rdf
