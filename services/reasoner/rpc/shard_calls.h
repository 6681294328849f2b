#pragma once

#include <grpcpp/completion_queue.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "owlpost/cluster/v1/matcher.grpc.pb.h"

namespace owlpost::reasoner {

// How to reach each shard, by its number.
using ShardStubs = std::vector<std::unique_ptr<cluster::v1::MatcherService::Stub>>;

// One batch's calls to every shard, which run side by side. It can be used again once they are
// finished. Not thread-safe.
class ShardCalls {
 public:
  ShardCalls() = default;
  ~ShardCalls();

  // Does not wait. `shards` and `request` must outlive the calls that follow.
  void Start(const ShardStubs& shards, cluster::v1::MatchRequest& request);

  // Waits for every call that is under way, and returns the first failure.
  absl::Status Finish();

  // After Finish(). Waits for the shard to replace its answer.
  absl::Status AskAgain(uint32_t shard, uint32_t first_event);

  absl::Span<const cluster::v1::MatchResponse> answers() const { return answers_; }

 private:
  struct Call {
    grpc::ClientContext context;
    std::unique_ptr<grpc::ClientAsyncResponseReader<cluster::v1::MatchResponse>> reader;
    grpc::Status status;
  };

  void Ask(uint32_t shard);

  const ShardStubs* shards_ = nullptr;
  cluster::v1::MatchRequest* request_ = nullptr;
  grpc::CompletionQueue finished_;
  std::deque<Call> calls_;
  std::vector<cluster::v1::MatchResponse> answers_;
};

}  // namespace owlpost::reasoner
