#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "common/knowledge/feed.h"
#include "common/rpc/channel.h"
#include "services/reasoner/state/version.h"

namespace owlpost::reasoner {

// Serves owlpost.v1.PublishService and QueryService, and follows the store to keep the closure
// current.
class ReasonerServer {
 public:
  struct Channels {
    std::shared_ptr<grpc::Channel> store;
    std::vector<std::shared_ptr<grpc::Channel>> shards;  // By number.
    std::shared_ptr<grpc::Channel> notifier;
  };

  // It publishes each revision to `feed`. That and `dictionary` must outlive it.
  ReasonerServer(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed);

  // Shut down the gRPC server first.
  ~ReasonerServer();

  grpc::Service* service();
  grpc::Service* query_service();

  // Returns once it has the closure of the store's knowledge, and the shards are prepared for it.
  absl::Status FollowKnowledge(const Channels& channels);

  // Returns once it takes events. Call it when the shards have their subscriptions.
  absl::Status WatchRevisions();

  // Stops following the store. Publishing fails from then on.
  void Stop();

  // For the shards of this process. Null unless the revision is in use or is yet to be.
  std::shared_ptr<const rdf::Knowledge> KnowledgeAt(uint64_t revision) const;

  // What an event that is published now would be read and expanded with.
  absl::StatusOr<std::shared_ptr<const Version>> VersionInForce() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::reasoner
