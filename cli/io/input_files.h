#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/rdf/formats/reader.h"
#include "common/rdf/jsonld/context_resolver.h"

namespace owlpost::cli {

// The flags that all commands which read RDF share, as they were typed.
struct InputFlags {
  std::string format;                 // --format
  std::string base;                   // --base
  std::vector<std::string> contexts;  // --context FILE and --context URL=FILE

  // A command that also reads events leaves this off. Then --format is for the events, and for
  // knowledge only where the extension gives no format.
  bool format_overrides_knowledge = false;
};

// Reads users' RDF and JSON files. A path may be "-", for standard input. Errors start with the
// path. Warnings, and progress if it is a terminal, go to standard error.
//
// Not thread-safe. An error from a consumer stops the reading and is returned as it is.
class InputFiles {
 public:
  // Checks the flags and loads the contexts. A remote context that no flag stands in for is asked
  // of `registered`, if there is one.
  static absl::StatusOr<InputFiles> Create(
      const InputFlags& flags,
      std::shared_ptr<const rdf::jsonld::ContextResolver> registered = nullptr);

  // Hands over a file in parts. Its blank nodes are labelled as stored ones, apart from those of
  // every other file read through this object. Parts arrive before a later error.
  absl::Status ReadKnowledge(const std::string& path, rdf::QuadConsumer consume);

  // Hands over a file's events in order, in batches of up to 256. A bad line of JSON or a bad
  // graph is reported on standard error and counted, and the reading goes on.
  absl::Status ReadEvents(const std::string& path, rdf::EventConsumer consume);

  // The same for several files, where small ones share a batch, and a bad document fails alone.
  absl::Status ReadEvents(const std::vector<std::string>& paths, rdf::EventConsumer consume);

  // Hands over a batch for each event, with the warnings about it, which are not printed.
  using LoneEventConsumer =
      absl::FunctionRef<absl::Status(rdf::EventBatch&, const std::vector<std::string>& warnings)>;
  absl::Status ReadEachEvent(const std::string& path, LoneEventConsumer consume);

  // An error if any event was left out. A command returns it once its other work is done.
  absl::Status BadEventsStatus() const;

  // The base IRI of a file: --base, or else its own IRI.
  std::string BaseOf(const std::string& path) const;

 private:
  struct State;

  explicit InputFiles(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace owlpost::cli
