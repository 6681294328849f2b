#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/evaluate/evaluator.h"

namespace owlpost::matcher {

// Chosen by the Matcher. Ids are small, so they can index an array, and are reused after Remove().
using SubscriptionId = uint32_t;

// Switches for measuring what each method gives. None of them changes a result.
struct Methods {
  bool index = true;
  bool linking = true;
  bool selectivity_order = true;
  bool saturation = true;
  bool chain_ordering = true;
};

// What one subscription may cost on one event.
struct Limits {
  int64_t steps = 2'000'000;
  size_t rows = 100'000;
  size_t result_bytes = size_t{64} << 20;  // Of the rows' terms. Past it, rows are left out.
  int64_t working_bytes = int64_t{256} << 20;
};

// One subscription's result for one event. It is valid during the call that reports it.
struct Match {
  enum class Cut { kNo, kAtRowLimit, kAtWorkLimit };

  SubscriptionId subscription;
  const sparql::Plan& plan;
  const sparql::Answer& answer;  // In the ids of the event's scope. Empty only if it was cut.
  Cut cut;
};

// The standing subscriptions of one shard, linked and indexed.
//
// Const methods and MatchWorkers may run concurrently; the rest need exclusive access, and each is
// brief, so that a caller can let events through between them.
class Matcher {
 public:
  // `dictionary` must outlive it.
  explicit Matcher(rdf::Dictionary& dictionary, Methods methods = {});
  ~Matcher();

  // Links in a query from ParseSubscription(). Reset() a TermScope before matching with it again.
  SubscriptionId Add(sparql::Query query);
  void Remove(SubscriptionId id);
  size_t size() const;

  // Subscriptions that differ only in their constants share one plan.
  size_t plan_count() const;

  // The index leans on which predicates and classes have stored facts. Before events are matched
  // against a revision of the knowledge, call this until it returns true. Earlier revisions stay
  // usable throughout.
  bool PrepareFor(const rdf::Knowledge& knowledge);

  // Does a little of the chain ordering that recent changes left to do, which affects only speed.
  // Returns true when none is left.
  bool OrderChains();

  // How a subscription is indexed, in a sentence for its subscriber.
  std::string DescribeIndexing(SubscriptionId id) const;

  // Says so if it is in the slow lane.
  std::vector<std::string> Warnings(SubscriptionId id) const;

 private:
  friend class MatchWorker;
  struct State;
  std::unique_ptr<State> state_;
};

// Runs the six stages on events. It keeps scratch memory, so keep one for each thread.
class MatchWorker {
 public:
  explicit MatchWorker(Limits limits = {});
  ~MatchWorker();

  // Reports each subscription that fires, once. `now` is when the event was accepted.
  void Run(const Matcher& matcher, const rdf::World& world, rdf::TermScope& terms, absl::Time now,
           absl::FunctionRef<void(const Match&)> emit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::matcher
