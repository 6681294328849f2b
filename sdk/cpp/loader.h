#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/rdf/batch.h"
#include "sdk/cpp/types.h"

namespace owlpost::v1 {
class TransactionOptions;
}

namespace owlpost::client {

struct Connection;

// Streams a load of any size. It replaces each graph that it has a statement for, in one
// transaction; nothing changes unless Commit() is called.
//
// It keeps no copy, so it cannot ride out a restart: after UNAVAILABLE the load was made whole or
// not at all, and may be repeated. Not thread-safe.
class Loader {
 public:
  Loader(Loader&&) noexcept;
  Loader& operator=(Loader&&) noexcept;
  ~Loader();

  // Statements that name no graph go to the one whose IRI is `graph`; if that is empty, to the
  // unnamed graph. Batches with the same `blank_scope` share their blank nodes.
  absl::Status Add(const rdf::QuadBatch& quads, const std::string& graph, uint32_t blank_scope = 0);
  absl::Status Add(Document document, const std::string& graph);

  // Replaces `graph` even if the load has no statement for it, which drops it.
  absl::Status Replace(const std::string& graph);

  // Returns once the change is synced and in force.
  absl::StatusOr<LoadReport> Commit(const TransactionOptions& options = {});

 private:
  friend class Client;
  struct State;

  explicit Loader(const Connection& connection);
  absl::StatusOr<LoadReport> CommitAs(const v1::TransactionOptions& options);

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::client
