#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/knowledge/feed.h"
#include "common/rpc/channel.h"
#include "common/storage/storage.h"

namespace owlpost::v1 {
class Subscription;
}

namespace owlpost::store {

// The subscription store's services: those of subscription.proto, knowledge.proto, context.proto
// and backup.proto for clients, and owlpost.cluster.v1.StoreService for the other services.
class StoreServer {
 public:
  // The arguments must outlive it. Transactions read `copy`, which is in the ids of `dictionary`,
  // and which a follower of this store must keep current.
  static absl::StatusOr<std::unique_ptr<StoreServer>> Open(storage::Store& storage,
                                                           rdf::Dictionary& dictionary,
                                                           const knowledge::Feed& copy);

  // Stop() it and shut down the gRPC servers first.
  ~StoreServer();

  std::vector<grpc::Service*> public_services();
  grpc::Service* internal_service();

  // A durable subscription, or NOT_FOUND.
  absl::Status GetSubscription(const std::string& name, v1::Subscription& subscription) const;

  // Call it before any subscription is made.
  void Connect(const std::vector<std::shared_ptr<grpc::Channel>>& shards,
               const std::shared_ptr<grpc::Channel>& notifier);

  // No revision comes into force after it, so the followers may then leave.
  void Stop();

 private:
  struct State;
  StoreServer();

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::store
