#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "common/storage/storage.h"
#include "services/notifier/core/types.h"

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace owlpost::notifier {

// The notifier with its gRPC services. No stream of theirs has a thread of its own.
//
// To end it: Stop(), shut the gRPC servers down with a deadline (a consumer may have stopped
// reading), and only then destroy it.
class NotifierServer {
 public:
  // `store` must outlive it.
  static absl::StatusOr<std::unique_ptr<NotifierServer>> Open(storage::Store& store,
                                                              Options options = {});
  ~NotifierServer();

  grpc::Service* public_service();    // owlpost.v1.NotifierService
  grpc::Service* internal_service();  // owlpost.cluster.v1.DeliveryService

  // Until it has a channel to the subscription store, Subscribe is UNAVAILABLE.
  void Start(const std::shared_ptr<grpc::Channel>& subscription_store);

  // Syncs, and ends every consumer's stream with UNAVAILABLE.
  void Stop();

 private:
  struct State;
  explicit NotifierServer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::notifier
