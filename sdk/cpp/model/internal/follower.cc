#include "sdk/cpp/model/internal/follower.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/tracking/wire/edit_codec.h"

namespace owlpost::client {

Follower::Follower(const Client& client, Bookmark bookmark, Taker take)
    : call_(client, std::move(bookmark)),
      take_(std::move(take)),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Follower::Stop() {
  thread_.request_stop();
  thread_.join();
}

absl::Status Follower::Edit(tracking::TrackerEdit edit, bool wait) {
  if (edit.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(tracking::CheckEncodable(edit));
  const auto pending = std::make_shared<PendingEdit>(PendingEdit{std::move(edit), wait});
  std::unique_lock lock(mutex_);
  edits_.push_back(pending);
  call_.Interrupt();
  if (!wait) return absl::OkStatus();
  changed_.wait(lock, [&] { return pending->outcome.has_value(); });
  return *pending->outcome;
}

absl::Status Follower::WaitFor(uint64_t revision, absl::Duration timeout, bool connected) {
  std::unique_lock lock(mutex_);
  const auto reached = [&] { return revision_ >= revision && (connected_ || !connected); };
  if (reached()) return absl::OkStatus();
  const auto wish = awaited_.insert(revision);
  call_.Interrupt();
  // A failure from before does not count, as the server may just have come back.
  const auto failed = [&, before = failures_] { return failures_ > before && !status_.ok(); };
  changed_.wait_for(lock, absl::ToChronoNanoseconds(std::min(timeout, absl::Hours(1'000'000))),
                    [&] { return reached() || failed(); });
  awaited_.erase(wish);
  if (reached()) return absl::OkStatus();
  if (failed()) return status_;
  return absl::DeadlineExceededError(Cat("the model is at revision ", revision_, ", not ", revision,
                                         ", after ", absl::FormatDuration(timeout)));
}

bool Follower::connected() const {
  const std::lock_guard lock(mutex_);
  return connected_;
}

absl::Status Follower::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void Follower::Run(const std::stop_token& stop) {
  const std::stop_callback interrupt(stop, [&] { call_.Interrupt(); });
  while (!stop.stop_requested()) {
    SendRequests();
    if (const absl::Status status = TakeNextUpdate(); !status.ok()) Fail(status);
  }
}

void Follower::SendRequests() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const PendingEdit> next = edits_.empty() ? nullptr : edits_.front();
  const auto wish = awaited_.upper_bound(revision_);
  const uint64_t revision = wish == awaited_.end() ? 0 : *wish;
  lock.unlock();
  if (next != nullptr && call_.can_edit()) call_.Edit(next->edit);
  if (revision != 0) call_.Await(revision);
}

absl::Status Follower::TakeNextUpdate() {
  ASSIGN_OR_RETURN(const std::optional<TrackedUpdate> update, call_.Next());
  const absl::Status taken = update ? take_(*update, call_.bookmark()) : absl::OkStatus();
  if (!taken.ok()) call_.StartAnew();
  const std::lock_guard lock(mutex_);
  if (update && taken.ok()) {
    status_ = absl::OkStatus();
    revision_ = update->last().revision();
    if (!update->edit.empty()) {
      edits_.front()->outcome = absl::OkStatus();
      edits_.pop_front();
    }
  }
  connected_ = call_.caught_up();
  changed_.notify_all();
  return taken;
}

void Follower::Fail(const absl::Status& failure) {
  std::unique_lock lock(mutex_);
  connected_ = false;
  changed_.notify_all();
  if (call_.RefusesEdit(failure)) {
    const std::shared_ptr<PendingEdit> refused = std::move(edits_.front());
    edits_.pop_front();
    refused->outcome = failure;
    lock.unlock();
    if (!refused->is_awaited) call_.connection().Notify(FromAbsl(failure.message()));
    return;
  }
  status_ = failure;
  ++failures_;
  std::erase_if(edits_, [&](const std::shared_ptr<PendingEdit>& pending) {
    if (pending->is_awaited) pending->outcome = failure;
    return pending->is_awaited;
  });
  lock.unlock();
  call_.Recover(failure);
}

}  // namespace owlpost::client
