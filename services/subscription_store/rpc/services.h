#pragma once

#include <memory>

#include "common/rpc/channel.h"
#include "services/subscription_store/core/subscription_table.h"
#include "services/subscription_store/knowledge/knowledge_table.h"

namespace owlpost::store {

class Peers;

// What the store's services work on. It must outlive them.
struct Tables {
  Rollout rollout;
  std::unique_ptr<SubscriptionTable> subscriptions;
  std::unique_ptr<KnowledgeTable> knowledge;
};

std::unique_ptr<grpc::Service> MakeSubscriptionService(Tables& tables, const Peers& peers);
std::unique_ptr<grpc::Service> MakeKnowledgeService(Tables& tables);
std::unique_ptr<grpc::Service> MakeContextService(Tables& tables);
std::unique_ptr<grpc::Service> MakeBackupService(const storage::Store& storage);
std::unique_ptr<grpc::Service> MakeStoreService(Tables& tables, const Peers& peers);

}  // namespace owlpost::store
