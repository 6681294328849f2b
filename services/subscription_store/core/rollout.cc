#include "services/subscription_store/core/rollout.h"

#include <algorithm>
#include <utility>

namespace owlpost::store {

Rollout::Follower::Follower(Rollout& rollout, Topic topic) : rollout_(rollout), topic_(topic) {
  const std::lock_guard lock(rollout_.mutex_);
  applied_ = rollout_.applied_[topic];
  rollout_.followers_.push_back(this);
}

Rollout::Follower::~Follower() {
  const std::lock_guard lock(rollout_.mutex_);
  std::erase(rollout_.followers_, this);
  rollout_.Advance();
}

void Rollout::Follower::Applied(uint64_t revision) {
  const std::lock_guard lock(rollout_.mutex_);
  applied_ = std::max(applied_, revision);
  rollout_.Advance();
}

Rollout::Watcher::Watcher(Rollout& rollout) : rollout_(rollout) {
  const std::lock_guard lock(rollout_.mutex_);
  pinned_ = rollout_.in_force_;
  oldest_ = rollout_.oldest_;
  rollout_.watchers_.push_back(this);
}

Rollout::Watcher::~Watcher() {
  const std::lock_guard lock(rollout_.mutex_);
  std::erase(rollout_.watchers_, this);
  rollout_.Advance();
}

std::optional<Revisions> Rollout::Watcher::Next() {
  std::unique_lock lock(rollout_.mutex_);
  const auto ended = [&] { return closed_ || rollout_.stopped_; };
  rollout_.applied_moved_.wait(lock, [&] { return ended() || told_ != rollout_.applied_; });
  if (ended()) return std::nullopt;
  told_ = rollout_.applied_;
  return told_;
}

void Rollout::Watcher::Close() {
  const std::lock_guard lock(rollout_.mutex_);
  closed_ = true;
  rollout_.applied_moved_.notify_all();
}

void Rollout::Watcher::Pinned(const Revisions& pinned, uint64_t oldest) {
  const std::lock_guard lock(rollout_.mutex_);
  pinned_ = pinned;
  oldest_ = oldest;
  rollout_.Advance();
}

void Rollout::Committed(Topic topic, uint64_t revision) {
  const std::lock_guard lock(mutex_);
  committed_[topic] = revision;
  Advance();
}

absl::Status Rollout::AwaitInForce(Topic topic, uint64_t revision) {
  std::unique_lock lock(mutex_);
  in_force_moved_.wait(lock, [&] { return stopped_ || in_force_[topic] >= revision; });
  if (in_force_[topic] >= revision) return absl::OkStatus();
  return absl::UnavailableError("the server is stopping; repeat the call when it is back");
}

void Rollout::OnDrained(std::function<void(uint64_t)> listener) {
  const std::lock_guard lock(mutex_);
  on_drained_ = std::move(listener);
}

void Rollout::Stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  applied_moved_.notify_all();
  in_force_moved_.notify_all();
}

void Rollout::Advance() {
  if (stopped_) return;
  Revisions applied = committed_;
  for (const Follower* follower : followers_) {
    applied[follower->topic_] = std::min(applied[follower->topic_], follower->applied_);
  }
  Revisions in_force = applied;
  uint64_t oldest = applied[kSubscriptions];
  for (const Watcher* watcher : watchers_) {
    for (const Topic topic : {kKnowledge, kSubscriptions}) {
      in_force[topic] = std::min(in_force[topic], watcher->pinned_[topic]);
    }
    oldest = std::min(oldest, watcher->oldest_);
  }
  if (std::exchange(applied_, applied) != applied) applied_moved_.notify_all();
  if (std::exchange(in_force_, in_force) != in_force) in_force_moved_.notify_all();
  if (std::exchange(oldest_, oldest) != oldest && on_drained_) on_drained_(oldest);
}

}  // namespace owlpost::store
