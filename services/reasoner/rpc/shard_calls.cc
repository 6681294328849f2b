#include "services/reasoner/rpc/shard_calls.h"

#include "common/base/status.h"
#include "common/rpc/status.h"

namespace owlpost::reasoner {

ShardCalls::~ShardCalls() { Finish().IgnoreError(); }

void ShardCalls::Start(const ShardStubs& shards, cluster::v1::MatchRequest& request) {
  shards_ = &shards;
  request_ = &request;
  answers_.resize(shards.size());
  for (uint32_t shard = 0; shard < shards.size(); ++shard) Ask(shard);
}

absl::Status ShardCalls::AskAgain(uint32_t shard, uint32_t first_event) {
  request_->set_first_event(first_event);
  Ask(shard);
  return Finish();
}

void ShardCalls::Ask(uint32_t shard) {
  request_->set_shard(shard);  // The request is serialised before AsyncMatch() returns.
  Call& call = calls_.emplace_back();
  call.reader = (*shards_)[shard]->AsyncMatch(&call.context, *request_, &finished_);
  call.reader->Finish(&answers_[shard], &call.status, &call);
}

absl::Status ShardCalls::Finish() {
  absl::Status status;
  for (size_t left = calls_.size(); left > 0; --left) {
    void* call = nullptr;
    bool ok = false;
    CHECK_INVARIANT(finished_.Next(&call, &ok));
    status.Update(rpc::FromGrpc(static_cast<Call*>(call)->status));
  }
  calls_.clear();
  return status.ok() ? status : absl::UnavailableError(Cat("matching failed: ", status.message()));
}

}  // namespace owlpost::reasoner
