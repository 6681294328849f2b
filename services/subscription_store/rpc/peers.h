#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "owlpost/cluster/v1/delivery.grpc.pb.h"
#include "owlpost/cluster/v1/matcher.grpc.pb.h"
#include "services/subscription_store/core/subscription_table.h"

namespace owlpost::store {

// What the store asks of the other services. Errors are UNAVAILABLE. Thread-safe once connected.
class Peers {
 public:
  using Subscriptions = std::deque<v1::Subscription>;

  void Connect(const std::vector<std::shared_ptr<grpc::Channel>>& shards,
               const std::shared_ptr<grpc::Channel>& notifier);

  absl::Status CreateInboxes(const Subscriptions& subscriptions) const;

  // Fills in the reports on subscriptions that are in force, and the count of those warned.
  absl::Status Describe(const Subscriptions& subscriptions, Session session,
                        v1::SubscriptionChanges& changes) const;

  absl::StatusOr<v1::SubscriptionReport> Describe(const v1::Subscription& subscription,
                                                  Session session) const;

 private:
  std::vector<std::unique_ptr<cluster::v1::MatcherService::Stub>> shards_;
  std::unique_ptr<cluster::v1::DeliveryService::Stub> notifier_;
};

}  // namespace owlpost::store
