#include "services/subscription_store/rpc/store_server.h"

#include "common/base/status.h"
#include "services/subscription_store/rpc/peers.h"
#include "services/subscription_store/rpc/services.h"

namespace owlpost::store {

struct StoreServer::State {
  Tables tables;
  Peers peers;
  std::unique_ptr<grpc::Service> subscriptions;
  std::unique_ptr<grpc::Service> knowledge;
  std::unique_ptr<grpc::Service> contexts;
  std::unique_ptr<grpc::Service> backups;
  std::unique_ptr<grpc::Service> internal;
};

StoreServer::StoreServer() : state_(std::make_unique<State>()) {}
StoreServer::~StoreServer() = default;

absl::StatusOr<std::unique_ptr<StoreServer>> StoreServer::Open(storage::Store& storage,
                                                               rdf::Dictionary& dictionary,
                                                               const knowledge::Feed& copy) {
  std::unique_ptr<StoreServer> server(new StoreServer());
  State& state = *server->state_;
  Tables& tables = state.tables;
  ASSIGN_OR_RETURN(tables.subscriptions, SubscriptionTable::Open(storage, tables.rollout));
  ASSIGN_OR_RETURN(tables.knowledge,
                   KnowledgeTable::Open(storage, tables.rollout, dictionary, copy));
  state.subscriptions = MakeSubscriptionService(tables, state.peers);
  state.knowledge = MakeKnowledgeService(tables);
  state.contexts = MakeContextService(tables);
  state.backups = MakeBackupService(storage);
  state.internal = MakeStoreService(tables, state.peers);
  return server;
}

std::vector<grpc::Service*> StoreServer::public_services() {
  return {state_->subscriptions.get(), state_->knowledge.get(), state_->contexts.get(),
          state_->backups.get()};
}

grpc::Service* StoreServer::internal_service() { return state_->internal.get(); }

absl::Status StoreServer::GetSubscription(const std::string& name,
                                          v1::Subscription& subscription) const {
  ASSIGN_OR_RETURN(subscription, state_->tables.subscriptions->Get(name));
  return absl::OkStatus();
}

void StoreServer::Connect(const std::vector<std::shared_ptr<grpc::Channel>>& shards,
                          const std::shared_ptr<grpc::Channel>& notifier) {
  state_->peers.Connect(shards, notifier);
}

void StoreServer::Stop() { state_->tables.rollout.Stop(); }

}  // namespace owlpost::store
