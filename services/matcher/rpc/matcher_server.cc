#include "services/matcher/rpc/matcher_server.h"

#include <grpcpp/channel.h>

#include <chrono>
#include <condition_variable>
#include <thread>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/follower_thread.h"
#include "common/rpc/status.h"
#include "owlpost/cluster/v1/matcher.grpc.pb.h"
#include "owlpost/cluster/v1/store.grpc.pb.h"
#include "services/matcher/shard/shard.h"

namespace owlpost::matcher {
namespace {

namespace api = cluster::v1;

// Orders a shard's chains after changes, at full speed while no events come, and else now and then.
class ChainOrderer {
 public:
  explicit ChainOrderer(Shard& shard)
      : shard_(shard), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  void NoteChange() {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(changed_, true)) wake_.notify_one();
  }

 private:
  void Run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return changed_; }) && !stop.stop_requested()) {
      for (bool ordered = false; !ordered && !stop.stop_requested();) {
        // More changes or events are likely to follow the last ones.
        const uint64_t requests = shard_.requests();
        if (std::exchange(changed_, false) || std::exchange(requests_, requests) != requests) {
          wake_.wait_for(lock, stop, std::chrono::milliseconds(20), [] { return false; });
        }
        lock.unlock();
        ordered = shard_.OrderChains();
        lock.lock();
      }
    }
  }

  Shard& shard_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool changed_ = false;
  uint64_t requests_ = 0;
  std::jthread thread_;
};

// A shard, with the threads that keep it current.
struct RunningShard {
  RunningShard(rdf::Dictionary& dictionary, const KnowledgeSource& knowledge, Limits limits)
      : shard(dictionary, knowledge, limits), orderer(shard) {}

  absl::Status Follow(api::StoreService::Stub& store, api::FollowSubscriptionsRequest request) {
    const auto feed = store.FollowSubscriptions(follower.call());
    feed->Write(request);
    for (api::FollowSubscriptionsResponse part; feed->Read(&part);) {
      shard.Apply(part);
      orderer.NoteChange();
      if (!part.last()) continue;
      request.set_applied(part.revision());
      if (feed->Write(request)) follower.CaughtUp();
    }
    return follower.Finish(*feed);
  }

  Shard shard;
  ChainOrderer orderer;
  rpc::FollowerThread follower;
};

}  // namespace

class MatcherServer::Service final : public api::MatcherService::Service {
 public:
  grpc::Status Match(grpc::ServerContext*, const api::MatchRequest* request,
                     api::MatchResponse* response) override {
    return With(request->shard(),
                [&](RunningShard& running) { return running.shard.Match(*request, *response); });
  }

  grpc::Status Prepare(grpc::ServerContext*, const api::PrepareRequest* request,
                       api::PrepareResponse*) override {
    return With(request->shard(), [&](RunningShard& running) {
      absl::Status prepared = running.shard.Prepare(request->knowledge_revision());
      running.orderer.NoteChange();
      return prepared;
    });
  }

  grpc::Status Describe(grpc::ServerContext*, const api::DescribeRequest* request,
                        api::DescribeResponse* response) override {
    return With(request->shard(), [&](RunningShard& running) {
      running.shard.Describe(*request, *response);
      return absl::OkStatus();
    });
  }

  std::unique_ptr<api::StoreService::Stub> store;
  std::vector<std::unique_ptr<RunningShard>> shards;

 private:
  grpc::Status With(uint32_t shard, absl::FunctionRef<absl::Status(RunningShard&)> call) {
    if (shard >= shards.size()) return {grpc::NOT_FOUND, Cat("there is no shard ", shard, " here")};
    return rpc::ToGrpc(call(*shards[shard]));
  }
};

MatcherServer::MatcherServer(rdf::Dictionary& dictionary, const KnowledgeSource& knowledge,
                             uint32_t shards, Limits limits)
    : service_(std::make_unique<Service>()) {
  for (uint32_t shard = 0; shard < shards; ++shard) {
    service_->shards.push_back(std::make_unique<RunningShard>(dictionary, knowledge, limits));
  }
}

MatcherServer::~MatcherServer() = default;

grpc::Service* MatcherServer::service() { return service_.get(); }

absl::Status MatcherServer::Start(const std::shared_ptr<grpc::Channel>& store) {
  service_->store = api::StoreService::NewStub(store);
  api::FollowSubscriptionsRequest request;
  request.set_shards(service_->shards.size());
  for (const std::unique_ptr<RunningShard>& running : service_->shards) {
    running->follower.Start([&shard = *running, &stub = *service_->store, request] {
      return shard.Follow(stub, request);
    });
    request.set_shard(request.shard() + 1);
  }
  absl::Status status;
  for (const auto& running : service_->shards) status.Update(running->follower.AwaitCaughtUp());
  return At("cannot read the subscriptions", status);
}

void MatcherServer::Stop() {
  for (const std::unique_ptr<RunningShard>& running : service_->shards) running->follower.Stop();
}

}  // namespace owlpost::matcher
