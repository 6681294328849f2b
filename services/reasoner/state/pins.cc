#include "services/reasoner/state/pins.h"

#include <utility>

#include "common/base/status.h"

namespace owlpost::reasoner {

Pins::~Pins() { current_ = nullptr; }

void Pins::Add(std::shared_ptr<const Version> version) {
  const std::lock_guard lock(mutex_);
  std::erase_if(versions_, [](const auto& entry) { return entry.second.expired(); });
  const uint64_t revision = version->revision();
  versions_[revision] = version;
  upcoming_[revision] = std::move(version);
}

std::shared_ptr<const Version> Pins::Find(uint64_t revision) const {
  const std::lock_guard lock(mutex_);
  const auto found = versions_.find(revision);
  return found == versions_.end() ? nullptr : found->second.lock();
}

absl::Status Pins::MoveTo(const cluster::v1::Revisions& revisions) {
  std::shared_ptr<const Version> version = Find(revisions.knowledge());
  if (version == nullptr) {
    return absl::UnavailableError(Cat("the reasoner lacks revision ", revisions.knowledge()));
  }
  // Declared before the lock: it comes to hold the old pin, whose release takes the lock.
  std::shared_ptr<const Pin> pin(new Pin{std::move(version), revisions.subscriptions()},
                                 [this](const Pin* released) { Release(released); });
  const std::lock_guard lock(mutex_);
  current_.swap(pin);
  upcoming_.erase(upcoming_.begin(), upcoming_.upper_bound(revisions.knowledge()));
  subscription_revisions_.insert(revisions.subscriptions());
  *in_use_.mutable_pinned() = revisions;
  // If no batch has the old pin, its release in a moment tells of both changes at once.
  if (pin.use_count() != 1) Tell();
  return absl::OkStatus();
}

void Pins::Fail(absl::Status failure) {
  const std::lock_guard lock(mutex_);
  refusal_.Update(std::move(failure));
}

absl::StatusOr<std::shared_ptr<const Pin>> Pins::Current() const {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(refusal_);
  if (current_ == nullptr) return absl::UnavailableError("the server is starting");
  return current_;
}

void Pins::Release(const Pin* pin) {
  const std::unique_ptr<const Pin> owned(pin);
  const std::lock_guard lock(mutex_);
  subscription_revisions_.erase(subscription_revisions_.find(pin->subscription_revision));
  if (!subscription_revisions_.empty()) Tell();
}

void Pins::Tell() {
  in_use_.set_oldest_in_use(*subscription_revisions_.begin());
  listener_(in_use_);
}

}  // namespace owlpost::reasoner
