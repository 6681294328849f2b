#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "services/matcher/live/outbox.h"
#include "services/matcher/live/view.h"

namespace owlpost::live {

// Takes one live query through its steps in order, and sends the changes to its outbox.
//
// One thread offers the steps, and does the quick ones itself. A step that is not quick starts a
// backlog, which later ones join, and which another thread works off.
class StandingQuery {
 public:
  // `limits` must outlive it.
  StandingQuery(std::shared_ptr<const Shape> shape, std::vector<rdf::TermId> constants,
                const Limits& limits, std::shared_ptr<Outbox> outbox);

  // Returns true if it has started a backlog.
  bool Offer(Step step, Workspace& workspace);

  // Takes the backlog's first step. Returns true if there is more.
  bool WorkOff(Workspace& workspace);

  // For the thread that offers steps. It says nothing while the query is behind.
  void ReportProgress(uint64_t revision);
  void End(absl::Status reason);

 private:
  void Send(const Step& step, absl::StatusOr<RowBag> change);

  const Limits& limits_;
  const std::shared_ptr<Outbox> outbox_;
  std::optional<View> view_;  // Belongs to the backlog's thread while there is a backlog.

  std::mutex mutex_;
  std::list<Step> backlog_;  // The first never changes, as it may be under way.
  std::atomic<bool> ended_ = false;
};

}  // namespace owlpost::live
