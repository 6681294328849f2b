#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "common/rdf/dictionary.h"
#include "common/rpc/channel.h"
#include "services/matcher/core/matcher.h"
#include "services/matcher/shard/knowledge_source.h"

namespace owlpost::matcher {

// Serves owlpost.cluster.v1.MatcherService for every shard. Each shard follows the store.
class MatcherServer {
 public:
  // `dictionary` and `knowledge` must outlive it.
  MatcherServer(rdf::Dictionary& dictionary, const KnowledgeSource& knowledge, uint32_t shards,
                Limits limits);

  // Shut down the gRPC server first.
  ~MatcherServer();

  grpc::Service* service();

  // Returns once every shard has applied the store's snapshot.
  absl::Status Start(const std::shared_ptr<grpc::Channel>& store);

  // Stops following the store.
  void Stop();

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace owlpost::matcher
