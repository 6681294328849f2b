#pragma once

#include <chrono>
#include <memory>

#include "common/knowledge/feed.h"
#include "common/rdf/dictionary.h"
#include "common/sparql/algebra/algebra.h"
#include "services/matcher/live/limits.h"
#include "services/matcher/live/outbox.h"

namespace owlpost::live {

// Runs an Engine behind the knowledge feed, on threads of its own: one for the transactions and all
// quick work, and a few on which the queries that are behind take turns. A writer waits for it only
// if the first of those has fallen a thousand transactions behind.
//
// Thread-safe, and only Start() and Stop() wait.
class Runner {
 public:
  // `dictionary` and `feed` must outlive it.
  Runner(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits = {});
  ~Runner();

  // Starts to follow the feed. Queries that were opened earlier wait for it.
  void Start();

  // Starts a query from ParseLiveQuery(). Its snapshot has every transaction that is in force.
  void Open(sparql::Query query, std::chrono::milliseconds progress_interval,
            const std::shared_ptr<Outbox>& outbox);

  // Call it once for each Open(), even if the query has failed.
  void Close(std::shared_ptr<Outbox> outbox);

  // Ends every query, and each that is opened later, with UNAVAILABLE. Call it from one thread.
  void Stop();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::live
