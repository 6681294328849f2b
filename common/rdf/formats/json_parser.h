#pragma once

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/statement_sink.h"

// Joins the JSON-LD converter to the readers.
namespace owlpost::rdf {

// Parses JSON-LD, or JSON Lines as one document whose lines share no blank node.
absl::Status ParseJson(Input& input, const ReadOptions& options, StatementSink& sink);

// Adds the triples of all the graphs of a JSON-LD document to `batch`, with no copy in between.
absl::Status AppendJsonTriples(Input& input, const ReadOptions& options, EventBatch& batch);

// Reads each line as one event.
absl::Status ReadJsonLines(Input& input, const ReadOptions& options, const EventOptions& events,
                           EventConsumer consume);

}  // namespace owlpost::rdf
