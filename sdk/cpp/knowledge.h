#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/rdf/batch.h"
#include "sdk/cpp/types.h"

namespace owlpost::client {

struct Connection;

// For a SPARQL query or update.
struct SparqlOptions {
  std::string base;  // For relative IRIs.

  // Makes the default graph come from the unnamed graph alone, not from the union of all graphs.
  bool no_union = false;

  // Past it the call fails with DEADLINE_EXCEEDED. Zero leaves it to the server: one minute.
  absl::Duration timeout;
};

// A part of a query's answer. For ASK, `rows` is 1 if it is true; DESCRIBE counts as CONSTRUCT.
struct QueryPart : notification::Result {
  uint64_t revision = 0;
};

// Which stated statements to export. An empty term matches any.
struct Selection {
  rdf::OwnedTerm subject;
  rdf::OwnedTerm predicate;
  rdf::OwnedTerm object;
  std::vector<rdf::OwnedTerm> graphs;  // None means all. An empty term is the unnamed graph.
  bool with_authors = false;
};

struct ExportPart {
  uint64_t revision = 0;
  rdf::QuadBatch statements;
  std::vector<std::string> authors;  // If they were asked for, one for each statement.
};

struct GraphList {
  struct Graph {
    rdf::OwnedTerm name;  // Empty for the unnamed graph.
    uint64_t statements = 0;
  };

  uint64_t revision = 0;
  std::vector<Graph> graphs;
};

// Reads and changes a server's knowledge; Client::knowledge() makes one. Thread-safe and cheap to
// copy.
//
// A change is one transaction. It returns once it is synced and in force, and it rides out a
// restart of the server without being made twice.
//
// A read sees one revision, which has every change that had returned. It hands over at least one
// part, whose views last until `visit` returns. An error from `visit` ends it and is returned. If
// the server goes away after the first part, it fails with UNAVAILABLE.
class KnowledgeClient {
 public:
  // Runs a SPARQL 1.1 Update request.
  absl::StatusOr<ChangeReport> Update(const std::string& update,
                                      const TransactionOptions& transaction = {},
                                      const SparqlOptions& options = {}) const;

  // Removes `remove`, and then adds `add`. A blank node with a label that the store gave is that
  // stored node, and any other is a new one.
  absl::StatusOr<ChangeReport> Patch(const rdf::QuadBatch& remove, const rdf::QuadBatch& add,
                                     const TransactionOptions& transaction = {}) const;

  // Runs a SPARQL 1.1 query over the knowledge with its inferences.
  absl::Status Query(const std::string& query,
                     absl::FunctionRef<absl::Status(const QueryPart&)> visit,
                     const SparqlOptions& options = {}) const;

  absl::Status Export(const Selection& selection,
                      absl::FunctionRef<absl::Status(const ExportPart&)> visit) const;

  // The graphs that have a statement, by name.
  absl::StatusOr<GraphList> ListGraphs() const;

 private:
  friend class Client;

  explicit KnowledgeClient(std::shared_ptr<const Connection> connection)
      : connection_(std::move(connection)) {}

  std::shared_ptr<const Connection> connection_;
};

}  // namespace owlpost::client
