#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/tracking/tracker.h"
#include "sdk/cpp/client.h"
#include "sdk/cpp/model/statement.h"

namespace owlpost::client {

using tracking::Tracker;
using tracking::Trackers;

// An empty term matches any.
struct Pattern {
  Term subject;
  Term predicate;
  Term object;

  // With none: every graph, and what is inferred. The empty term is the unnamed graph.
  std::optional<Term> graph;
};

// Removals are made first.
struct Patch {
  std::vector<Statement> remove;
  std::vector<Statement> add;
};

// How a model changed in one step. No statement is both removed and added.
struct Change {
  enum class Cause {
    kTransaction,  // `author` and `time` are set.
    kTrackers,     // Trackers were added, replaced or removed.
    kTransient,    // Transient statements were.
    kRecovery,     // The server's history was lost. This is the sum of all that was missed.
    kGap,          // The same for a ServerModel, which has no copy to tell what was missed by.
  };

  Cause cause = Cause::kTransaction;
  uint64_t revision = 0;
  std::string author;
  absl::Time time;
  Statements removed;
  Statements added;
};

using ChangeListener = std::function<void(const Change&)>;

// Keeps a listener in force until it is destroyed, which waits for a call that is under way on
// another thread. It may outlive the model.
class [[nodiscard]] Listening {
 public:
  Listening() = default;
  explicit Listening(std::shared_ptr<void> registration) : registration_(std::move(registration)) {}
  Listening(Listening&&) = default;
  Listening& operator=(Listening&&) = default;

 private:
  std::shared_ptr<void> registration_;
};

struct QueryResult {
  struct Row {
    // By the variable's name, without the '?'. Empty if it is unbound.
    const Term& operator[](std::string_view variable) const;

    std::shared_ptr<const std::vector<std::string>> variables;
    std::vector<Term> terms;
  };

  uint64_t revision = 0;
  std::vector<std::string> variables;  // SELECT
  std::vector<Row> rows;               // SELECT
  bool boolean = false;                // ASK
  std::vector<Statement> graph;        // CONSTRUCT and DESCRIBE
};

// Some knowledge to read, hear of and change: the server's whole, in a ServerModel, or the part
// that a LocalModel tracks. Each read sees one revision. Thread-safe.
class Model {
 public:
  virtual ~Model() = default;

  // A triple that two graphs state is two statements.
  virtual absl::StatusOr<Statements> Find(const Pattern& pattern) const = 0;

  // Runs a SPARQL 1.1 query. Its default graph has every triple, and GRAPH matches stated ones.
  absl::StatusOr<QueryResult> Query(const std::string& query,
                                    absl::Duration timeout = absl::Minutes(1)) const {
    return RunQuery(query, timeout);
  }

  // `listener` hears of every later change, in order and one at a time, mostly on a thread of the
  // model's. It may call the model.
  virtual absl::StatusOr<Listening> Listen(ChangeListener listener) = 0;

  // Each of these is one transaction on the server, and a read that follows sees it.
  absl::StatusOr<ChangeReport> Add(std::vector<Statement> statements,
                                   const TransactionOptions& options = {});
  absl::StatusOr<ChangeReport> Remove(std::vector<Statement> statements,
                                      const TransactionOptions& options = {});
  absl::StatusOr<ChangeReport> Apply(const Patch& patch, const TransactionOptions& options = {});

  // The same for a SPARQL 1.1 Update, whose WHERE clauses read the server's stated statements.
  absl::StatusOr<ChangeReport> Update(const std::string& update,
                                      const TransactionOptions& options = {});

 protected:
  explicit Model(Client client) : client_(std::move(client)) {}

  const Client& client() const { return client_; }

 private:
  virtual absl::StatusOr<QueryResult> RunQuery(const std::string& query,
                                               absl::Duration timeout) const = 0;

  // Returns once reads see a transaction that the server has made.
  virtual void CatchUpWith(uint64_t revision) = 0;

  const Client client_;
};

}  // namespace owlpost::client
