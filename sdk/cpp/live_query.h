#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/rdf/term.h"

namespace owlpost::client {

struct Connection;

struct WatchOptions {
  std::string base;  // For relative IRIs.

  // How often revision() moves on while the rows stay the same. Zero is every 10 seconds.
  absl::Duration progress_interval;
};

// The rows of a SELECT over the knowledge, kept current; Client::Watch() makes one. If the
// connection is lost it takes a new snapshot by itself, and reports only how that differs.
//
//   ASSIGN_OR_RETURN(LiveQuery vans, client.Watch("SELECT ?v { ?v a <http://example.org/Van> }"));
//   for (;;) {
//     ASSIGN_OR_RETURN(const auto change, vans.Next());
//     if (change) Show(change->added, change->removed);
//   }
//
// It has no thread, and moves on only inside Next(). Only Interrupt() is thread-safe.
class LiveQuery {
 public:
  // A term for each of variables(). An empty one is unbound.
  using Row = std::vector<rdf::OwnedTerm>;

  // A net change, in no order. Rows are a bag: one that occurs twice is listed twice.
  struct Change {
    uint64_t revision = 0;
    std::vector<Row> added;
    std::vector<Row> removed;
  };

  LiveQuery(LiveQuery&&) noexcept;
  LiveQuery& operator=(LiveQuery&&) noexcept;
  ~LiveQuery();

  // The first change adds the first rows, and is the only one that may be empty. It gives nothing
  // after `timeout`, and sooner if revision() or connected() has changed, or on Interrupt().
  // It fails with RESOURCE_EXHAUSTED if the query has become too costly for the server.
  absl::StatusOr<std::optional<Change>> Next(absl::Duration timeout = absl::InfiniteDuration());

  // Ends the wait of the Next() that is under way, or else of the next.
  void Interrupt();

  // Without the '?'.
  const std::vector<std::string>& variables() const;

  // The sum of the changes so far, and the latest revision at which that is known to hold.
  std::vector<Row> rows() const;
  uint64_t revision() const;

  // False from when the server is lost until a new snapshot has come.
  bool connected() const;

 private:
  friend class Client;
  class State;

  explicit LiveQuery(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::client
