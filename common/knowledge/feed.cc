#include "common/knowledge/feed.h"

#include <utility>

#include "common/base/status.h"

namespace owlpost::knowledge {

void Feed::Follow(Follower& follower) {
  const std::lock_guard lock(calling_);
  follower.Start(Latest());
  followers_.push_back(&follower);
}

void Feed::Unfollow(Follower& follower) {
  const std::lock_guard lock(calling_);
  std::erase(followers_, &follower);
}

std::shared_ptr<const Revision> Feed::Latest() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

void Feed::StartAt(std::shared_ptr<const Revision> revision) {
  const std::lock_guard lock(calling_);
  CHECK_INVARIANT(followers_.empty());
  SetLatest(std::move(revision));
}

void Feed::Publish(const std::shared_ptr<const Transaction>& transaction) {
  const std::lock_guard lock(calling_);
  SetLatest(transaction->after());
  for (Follower* follower : followers_) follower->Apply(transaction);
}

void Feed::SetLatest(std::shared_ptr<const Revision> revision) {
  const std::lock_guard lock(latest_mutex_);
  latest_.swap(revision);  // The old one is freed after the lock is released.
}

}  // namespace owlpost::knowledge
