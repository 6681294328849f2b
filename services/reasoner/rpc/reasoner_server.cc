#include "services/reasoner/rpc/reasoner_server.h"

#include <grpcpp/channel.h>

#include <thread>

#include "common/base/blocking_queue.h"
#include "common/base/status.h"
#include "common/rpc/follower_thread.h"
#include "common/rpc/status.h"
#include "owlpost/cluster/v1/store.grpc.pb.h"
#include "services/reasoner/rpc/publish_service.h"
#include "services/reasoner/rpc/query_service.h"
#include "services/reasoner/state/version_builder.h"

namespace owlpost::reasoner {

namespace api = cluster::v1;

struct ReasonerServer::State {
  State(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed)
      : builder(dictionary, mode, feed),
        pins([this](const api::WatchRevisionsRequest& news) { in_use.Push(news); }),
        service(dictionary, pins, peers),
        queries(MakeQueryService(dictionary, mode, feed)) {}

  absl::Status Apply(const api::FollowKnowledgeResponse& part,
                     api::FollowKnowledgeRequest& answer) {
    RETURN_IF_ERROR(builder.Add(part));
    if (!part.last()) return absl::OkStatus();
    pins.Add(builder.Finish(part, *answer.mutable_report()));
    answer.set_applied(part.revision());
    api::PrepareRequest request;
    request.set_knowledge_revision(part.revision());
    for (uint32_t shard = 0; shard < peers.shards.size(); ++shard) {
      grpc::ClientContext call;
      api::PrepareResponse response;
      request.set_shard(shard);
      RETURN_IF_ERROR(rpc::FromGrpc(peers.shards[shard]->Prepare(&call, request, &response)));
    }
    return absl::OkStatus();
  }

  absl::Status Follow(rpc::FollowerThread& thread) {
    const auto feed = store->FollowKnowledge(thread.call());
    api::FollowKnowledgeRequest answer;
    feed->Write(answer);
    absl::Status status;
    for (api::FollowKnowledgeResponse part; status.ok() && feed->Read(&part);) {
      status = Apply(part, answer);
      if (status.ok() && part.last() && feed->Write(answer)) thread.CaughtUp();
    }
    return LoseStore(thread.Finish(*feed, status));
  }

  absl::Status Watch(rpc::FollowerThread& thread) {
    const auto stream = store->WatchRevisions(thread.call());
    std::jthread telling([&] {
      while (const auto news = in_use.Pop()) stream->Write(*news);
    });
    absl::Status status;
    for (api::WatchRevisionsResponse response; status.ok() && stream->Read(&response);) {
      status = pins.MoveTo(response.applied());
      if (status.ok()) thread.CaughtUp();
    }
    in_use.Close();
    telling.join();
    return LoseStore(thread.Finish(*stream, status));
  }

  // The store no longer waits for this reasoner, so its revisions cannot be trusted.
  absl::Status LoseStore(absl::Status cause) {
    pins.Fail(absl::UnavailableError(Cat("the reasoner has lost the store: ", cause.message())));
    return cause;
  }

  VersionBuilder builder;
  BlockingQueue<api::WatchRevisionsRequest> in_use;  // Two at most for each revision.
  Pins pins;
  Peers peers;
  PublishService service;
  std::unique_ptr<grpc::Service> queries;
  std::unique_ptr<api::StoreService::Stub> store;
  rpc::FollowerThread following;
  rpc::FollowerThread watching;
};

ReasonerServer::ReasonerServer(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed)
    : state_(std::make_unique<State>(dictionary, mode, feed)) {}

ReasonerServer::~ReasonerServer() = default;

grpc::Service* ReasonerServer::service() { return &state_->service; }
grpc::Service* ReasonerServer::query_service() { return state_->queries.get(); }

absl::Status ReasonerServer::FollowKnowledge(const Channels& channels) {
  state_->store = api::StoreService::NewStub(channels.store);
  state_->peers.notifier = api::DeliveryService::NewStub(channels.notifier);
  for (const std::shared_ptr<grpc::Channel>& shard : channels.shards) {
    state_->peers.shards.push_back(api::MatcherService::NewStub(shard));
  }
  state_->following.Start([this] { return state_->Follow(state_->following); });
  return At("cannot read the knowledge", state_->following.AwaitCaughtUp());
}

absl::Status ReasonerServer::WatchRevisions() {
  state_->watching.Start([this] { return state_->Watch(state_->watching); });
  return state_->watching.AwaitCaughtUp();
}

void ReasonerServer::Stop() {
  state_->pins.Fail(absl::UnavailableError("the server is stopping"));
  state_->watching.Stop();
  state_->following.Stop();
}

std::shared_ptr<const rdf::Knowledge> ReasonerServer::KnowledgeAt(uint64_t revision) const {
  const std::shared_ptr<const Version> version = state_->pins.Find(revision);
  if (version == nullptr) return nullptr;
  return {version, &version->snapshot->knowledge};
}

absl::StatusOr<std::shared_ptr<const Version>> ReasonerServer::VersionInForce() const {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Pin> pin, state_->pins.Current());
  return pin->knowledge;
}

}  // namespace owlpost::reasoner
