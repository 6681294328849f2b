#include "services/matcher/live/standing_query.h"

#include <algorithm>
#include <utility>

namespace owlpost::live {

StandingQuery::StandingQuery(std::shared_ptr<const Shape> shape, std::vector<rdf::TermId> constants,
                             const Limits& limits, std::shared_ptr<Outbox> outbox)
    : limits_(limits),
      outbox_(std::move(outbox)),
      view_(std::in_place, std::move(shape), std::move(constants), limits) {}

bool StandingQuery::Offer(Step step, Workspace& workspace) {
  {
    const std::lock_guard lock(mutex_);
    if (ended_) return false;
    if (std::ssize(backlog_) > std::max<int64_t>(limits_.backlog, 1)) {
      // A solution that differs across both steps changed in one of them.
      backlog_.back().after = std::move(step.after);
      backlog_.back().seeds.AddAll(step.seeds);
      return false;
    }
    if (!backlog_.empty()) {
      backlog_.push_back(std::move(step));
      return false;
    }
  }
  if (std::optional<absl::StatusOr<RowBag>> change = view_->TryQuickly(step, workspace)) {
    Send(step, *std::move(change));
    return false;
  }
  const std::lock_guard lock(mutex_);
  backlog_.push_back(std::move(step));
  return true;
}

bool StandingQuery::WorkOff(Workspace& workspace) {
  std::unique_lock lock(mutex_);
  if (!ended_) {
    const Step& step = backlog_.front();
    lock.unlock();
    Send(step, view_->Take(step, workspace, ended_));
    lock.lock();
    backlog_.pop_front();
  }
  if (ended_) backlog_.clear();
  return !backlog_.empty();
}

void StandingQuery::Send(const Step& step, absl::StatusOr<RowBag> change) {
  if (!change.ok()) {
    End(change.status());
    view_.reset();
  } else if (!change->empty() || step.before == nullptr) {
    outbox_->Push(step.after->number(), *std::move(change), limits_.unread_bytes);
  }
}

void StandingQuery::ReportProgress(uint64_t revision) {
  {
    const std::lock_guard lock(mutex_);
    if (ended_ || !backlog_.empty()) return;
  }
  outbox_->PushProgress(revision);
}

void StandingQuery::End(absl::Status reason) {
  outbox_->Fail(std::move(reason));  // First, lest the work that this stops give another reason.
  ended_ = true;
}

}  // namespace owlpost::live
