#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common/rdf/batch.h"
#include "common/rdf/formats/format.h"
#include "common/rdf/formats/input.h"

// Turns documents into batches. Every term that comes out is valid, by the rules of validate.h.
// Bad input gives INVALID_ARGUMENT, as in "line 3, column 9: unknown prefix 'ex:'; ...", and the
// caller adds the document's name. Blank node labels are unique within a document only.
//
// All functions are thread-safe. An error from a consumer stops the reading and is returned as is.
namespace owlpost::rdf {

namespace jsonld {
class ContextCache;
}

struct ReadOptions {
  Format format = Format::kTurtle;

  // With none, a relative IRI is an error.
  std::string base;

  // Reads CRLF inside Turtle's long strings as LF, for files whose line ends an editor chose.
  bool crlf_as_lf = false;

  // JSON: resolves remote contexts, and keeps compiled ones. With none, all are unknown.
  jsonld::ContextCache* context_cache = nullptr;

  // JSON: contexts that apply, in order, before the document's own. Each is a URL or JSON text.
  std::vector<std::string> contexts;

  // JSON: hears of each key or value that is dropped, every time.
  std::function<void(std::string_view message)> warn;

  // JSON: as in the standard, a document that yields no triple is no error.
  bool allow_no_triples = false;
};

// A consumer may move from the batch that it is given.
using QuadConsumer = absl::FunctionRef<absl::Status(QuadBatch&)>;
using EventConsumer = absl::FunctionRef<absl::Status(EventBatch&)>;

// Reads a whole document as one batch.
absl::StatusOr<QuadBatch> ReadQuads(Input input, const ReadOptions& options);

// Reads a document in parts of some thousand quads, each with its own table. Parts arrive before a
// later error, so commit only on success.
absl::Status ReadQuadParts(Input input, const ReadOptions& options, QuadConsumer consume);

// Adds a whole document to `batch` as one event, whatever graphs it has. An error leaves the batch
// with the events and triples that it had.
absl::Status AppendEvent(Input input, const ReadOptions& options, std::string id,
                         EventBatch& batch);

struct EventOptions {
  // The id of a document of triples and of the default graph, and the NAME of NAME:LINE.
  std::string name;

  // If set, an event ends where the graph changes, and is handed over before any wait for input.
  // If not, a graph's statements need not be adjacent, so N-Quads and TriG are read to the end
  // before any event is handed over.
  bool streaming = false;

  // Hears of a bad JSON line or graph, which is then left out whole. With none, that error ends
  // the reading. So does one whose graph is in doubt, unless `streaming` is set.
  std::function<void(const absl::Status&)> on_bad_event;

  size_t batch_size = 256;
};

// Reads events, in order: each graph of N-Quads and TriG, each line of JSON Lines, or else the
// whole document.
absl::Status ReadEvents(Input input, const ReadOptions& options, const EventOptions& events,
                        EventConsumer consume);

}  // namespace owlpost::rdf
