#include "services/standalone/server.h"

#include <grpcpp/server.h>

#include <chrono>
#include <vector>

#include "common/base/status.h"
#include "common/storage/rocksdb_store.h"
#include "services/explainer/rpc/explain_service.h"
#include "services/gateway/gateway.h"
#include "services/matcher/live/rpc/live_server.h"
#include "services/matcher/rpc/matcher_server.h"
#include "services/notifier/live/live_relay.h"
#include "services/notifier/rpc/notifier_server.h"
#include "services/notifier/trackers/rpc/tracker_server.h"
#include "services/reasoner/rpc/reasoner_server.h"
#include "services/subscription_store/core/slots.h"
#include "services/subscription_store/rpc/store_server.h"

namespace owlpost::standalone {
namespace {

// Lets the shards read the reasoner's own copy of the closure.
class SharedClosure final : public matcher::KnowledgeSource {
 public:
  explicit SharedClosure(const reasoner::ReasonerServer& reasoner) : reasoner_(reasoner) {}

  std::shared_ptr<const rdf::Knowledge> At(uint64_t revision) const override {
    return reasoner_.KnowledgeAt(revision);
  }

 private:
  const reasoner::ReasonerServer& reasoner_;
};

}  // namespace

struct Server::State {
  explicit State(const Options& options)
      : reasoner(dictionary, options.reasoning, knowledge_feed),
        closure(reasoner),
        matcher(dictionary, closure, options.shards, options.limits),
        live_queries(dictionary, knowledge_feed, options.live_limits),
        explainer(explainer::MakeExplainService(
            {dictionary, options.reasoning, options.limits,
             [this] { return reasoner.VersionInForce(); },
             [this](const auto& name, auto& out) { return store->GetSubscription(name, out); }})) {}

  absl::Status OpenStorage(const Options& options) {
    if (options.storage == nullptr) {
      ASSIGN_OR_RETURN(embedded, storage::OpenRocksDbStore(options.data));
    }
    storage::Store& storage = options.storage != nullptr ? *options.storage : *embedded;
    ASSIGN_OR_RETURN(store, store::StoreServer::Open(storage, dictionary, knowledge_feed));
    ASSIGN_OR_RETURN(notifier, notifier::NotifierServer::Open(storage));
    return absl::OkStatus();
  }

  absl::Status ConnectServices(uint32_t shards) {
    internal = rpc::StartInProcessServer({store->internal_service(), matcher.service(),
                                          live_queries.service(), notifier->internal_service()});
    const std::shared_ptr<grpc::Channel> channel = rpc::ConnectInProcess(*internal);
    const std::vector<std::shared_ptr<grpc::Channel>> shard_channels(shards, channel);
    store->Connect(shard_channels, channel);
    notifier->Start(channel);
    // The knowledge comes first, so that each subscription is planned only once.
    RETURN_IF_ERROR(reasoner.FollowKnowledge({channel, shard_channels, channel}));
    RETURN_IF_ERROR(matcher.Start(channel));
    live_queries.Start();
    live_relay = std::make_unique<notifier::LiveRelay>(channel);
    return reasoner.WatchRevisions();
  }

  absl::Status Listen(const gateway::ListenAddress& address) {
    std::vector<grpc::Service*> services = store->public_services();
    services.push_back(reasoner.service());
    services.push_back(reasoner.query_service());
    services.push_back(explainer.get());
    services.push_back(notifier->public_service());
    services.push_back(live_relay->service());
    trackers = std::make_unique<trackers::TrackerServer>(dictionary, knowledge_feed);
    services.push_back(trackers->service());
    ASSIGN_OR_RETURN(gateway, gateway::Gateway::Start(address, services));
    return absl::OkStatus();
  }

  ~State() {
    if (internal == nullptr) return;
    if (gateway != nullptr) gateway->AnnounceStop();
    store->Stop();
    reasoner.Stop();
    notifier->Stop();
    live_queries.Stop();
    if (trackers != nullptr) trackers->Stop();
    gateway = nullptr;
    matcher.Stop();
    internal->Shutdown(std::chrono::system_clock::now());
  }

  rdf::Dictionary dictionary;
  knowledge::Feed knowledge_feed;  // May be followed once the reasoner has the knowledge.
  std::unique_ptr<storage::Store> embedded;
  std::unique_ptr<store::StoreServer> store;
  std::unique_ptr<notifier::NotifierServer> notifier;
  reasoner::ReasonerServer reasoner;
  SharedClosure closure;
  matcher::MatcherServer matcher;
  live::LiveServer live_queries;
  std::unique_ptr<notifier::LiveRelay> live_relay;
  std::unique_ptr<trackers::TrackerServer> trackers;
  std::shared_ptr<grpc::Service> explainer;
  std::unique_ptr<grpc::Server> internal;
  std::unique_ptr<gateway::Gateway> gateway;
};

Server::Server(const Options& options) : state_(std::make_unique<State>(options)) {}
Server::~Server() = default;

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const Options& options) {
  if (options.shards == 0 || options.shards > store::kSlots) {
    return InvalidArgument("there can be 1 to ", store::kSlots, " shards");
  }
  ASSIGN_OR_RETURN(const auto address, gateway::ListenAddress::Parse(options.listen));
  RETURN_IF_ERROR(address.CheckExposure(options.insecure));
  RETURN_IF_ERROR(address.CheckFree());  // Before the recovery, which may take a while.
  std::unique_ptr<Server> server(new Server(options));
  RETURN_IF_ERROR(server->state_->OpenStorage(options));
  RETURN_IF_ERROR(server->state_->ConnectServices(options.shards));
  RETURN_IF_ERROR(server->state_->Listen(address));
  return server;
}

const std::string& Server::address() const { return state_->gateway->address(); }

}  // namespace owlpost::standalone
