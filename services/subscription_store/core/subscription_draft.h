#pragma once

#include <deque>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "owlpost/v1/subscription.pb.h"

namespace owlpost::store {

// The subscriptions of one transaction, checked as they arrive.
class SubscriptionDraft {
 public:
  // A transient subscription's inbox is the notifier's choice, so it may have any name.
  enum class Inboxes { kNamedByUsers, kPrivate };

  explicit SubscriptionDraft(Inboxes inboxes = Inboxes::kNamedByUsers) : inboxes_(inboxes) {}

  // Fills in the defaults. The error names the subscription, which is then left out.
  absl::Status Add(v1::Subscription subscription);

  const std::deque<v1::Subscription>& subscriptions() const { return subscriptions_; }

 private:
  absl::Status Check(const v1::Subscription& subscription) const;

  Inboxes inboxes_;
  std::deque<v1::Subscription> subscriptions_;
  absl::flat_hash_set<std::string_view> names_;
};

}  // namespace owlpost::store
