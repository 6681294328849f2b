#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "services/matcher/live/plan_pool.h"
#include "services/matcher/live/router.h"
#include "services/matcher/live/standing_query.h"

namespace owlpost::live {

// The live queries of one matcher. It has no thread of its own, and is not thread-safe.
class Engine {
 public:
  // Takes a query that is behind. Call WorkOff() on it, from any thread, until that returns false.
  using PutAside = std::function<void(std::shared_ptr<StandingQuery>)>;

  // `dictionary` must outlive it, and it must outlive the queries that it has put aside.
  Engine(rdf::Dictionary& dictionary, std::shared_ptr<const knowledge::Revision> revision,
         Limits limits, PutAside put_aside);

  // Starts a query from ParseLiveQuery() at the current revision. Ids are reused after Close().
  QueryId Open(const sparql::Query& query, std::shared_ptr<Outbox> outbox);

  // Needed for a query that has failed, too.
  void Close(QueryId id, absl::Status reason = absl::CancelledError());

  // `transaction` must lead on from the current revision.
  void Apply(const knowledge::Transaction& transaction);

  // Tells the query's client the current revision, unless it has yet to hear of an earlier one.
  void ReportProgress(QueryId id) { queries_[id].standing->ReportProgress(revision_->number()); }

  // Queries that differ only in their constants share one plan.
  size_t plan_count() const { return shapes_.size(); }

 private:
  struct Slot {
    std::shared_ptr<StandingQuery> standing;
    const Shape* shape = nullptr;
  };

  void Offer(QueryId id, Step step);

  rdf::Dictionary& dictionary_;
  std::shared_ptr<const knowledge::Revision> revision_;
  const Limits limits_;
  const PutAside put_aside_;

  PlanPool<Shape> shapes_;
  Router router_;
  std::vector<Slot> queries_;
  std::vector<QueryId> free_ids_;
  Workspace workspace_;
};

}  // namespace owlpost::live
