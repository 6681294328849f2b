#include <utility>

#include "common/base/status.h"
#include "common/rpc/status.h"
#include "owlpost/v1/context.grpc.pb.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "owlpost/v1/subscription.grpc.pb.h"
#include "services/subscription_store/rpc/peers.h"
#include "services/subscription_store/rpc/read_parts.h"
#include "services/subscription_store/rpc/services.h"

namespace owlpost::store {
namespace {

class SubscriptionService final : public v1::SubscriptionService::Service {
 public:
  SubscriptionService(SubscriptionTable& table, const Peers& peers)
      : table_(table), peers_(peers) {}

  grpc::Status PutSubscriptions(grpc::ServerContext*, const v1::PutSubscriptionsRequest* request,
                                v1::PutSubscriptionsResponse* response) override {
    return rpc::Handle([&] {
      SubscriptionDraft draft;
      for (const v1::Subscription& each : request->subscriptions())
        RETURN_IF_ERROR(draft.Add(each));
      return Put(draft, *response->mutable_changes());
    });
  }

  grpc::Status ImportSubscriptions(grpc::ServerContext*,
                                   grpc::ServerReader<v1::ImportSubscriptionsRequest>* reader,
                                   v1::ImportSubscriptionsResponse* response) override {
    return rpc::Handle([&] {
      SubscriptionDraft draft;
      RETURN_IF_ERROR(ReadParts(*reader, [&](v1::ImportSubscriptionsRequest& part) {
        for (v1::Subscription& each : *part.mutable_subscriptions()) {
          RETURN_IF_ERROR(draft.Add(std::move(each)));
        }
        return absl::OkStatus();
      }));
      return Put(draft, *response->mutable_changes());
    });
  }

  grpc::Status GetSubscription(grpc::ServerContext*, const v1::GetSubscriptionRequest* request,
                               v1::GetSubscriptionResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(*response->mutable_subscription(), table_.Get(request->name()));
      ASSIGN_OR_RETURN(*response->mutable_report(),
                       peers_.Describe(response->subscription(), kDurable));
      return absl::OkStatus();
    });
  }

  grpc::Status ListSubscriptions(grpc::ServerContext*, const v1::ListSubscriptionsRequest* request,
                                 v1::ListSubscriptionsResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(*response, table_.List(*request));
      return absl::OkStatus();
    });
  }

  grpc::Status DeleteSubscriptions(grpc::ServerContext*,
                                   const v1::DeleteSubscriptionsRequest* request,
                                   v1::DeleteSubscriptionsResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(const SubscriptionTable::Outcome outcome,
                       table_.Delete({request->names().begin(), request->names().end()},
                                     request->allow_missing()));
      response->set_revision(outcome.revision);
      response->set_deleted(outcome.deleted);
      return absl::OkStatus();
    });
  }

 private:
  absl::Status Put(const SubscriptionDraft& draft, v1::SubscriptionChanges& changes) {
    // First, so that no crash can leave a subscription whose inbox cannot be consumed.
    RETURN_IF_ERROR(peers_.CreateInboxes(draft.subscriptions()));
    ASSIGN_OR_RETURN(const SubscriptionTable::Outcome outcome, table_.Put(draft));
    changes.set_revision(outcome.revision);
    changes.set_created(outcome.created);
    changes.set_replaced(outcome.replaced);
    changes.set_unchanged(outcome.unchanged);
    return peers_.Describe(draft.subscriptions(), kDurable, changes);
  }

  SubscriptionTable& table_;
  const Peers& peers_;
};

class KnowledgeService final : public v1::KnowledgeService::Service {
 public:
  explicit KnowledgeService(KnowledgeTable& table) : table_(table) {}

  grpc::Status Load(grpc::ServerContext*, grpc::ServerReader<v1::LoadRequest>* reader,
                    v1::LoadResponse* response) override {
    return rpc::Handle([&] {
      LoadDraft draft(table_.ContextResolver());
      RETURN_IF_ERROR(
          ReadParts(*reader, [&](const v1::LoadRequest& part) { return draft.Add(part); }));
      ASSIGN_OR_RETURN(*response, table_.Load(draft));
      return absl::OkStatus();
    });
  }

 private:
  KnowledgeTable& table_;
};

class ContextService final : public v1::ContextService::Service {
 public:
  explicit ContextService(KnowledgeTable& table) : table_(table) {}

  grpc::Status PutContext(grpc::ServerContext*, const v1::PutContextRequest* request,
                          v1::PutContextResponse*) override {
    return rpc::ToGrpc(table_.PutContext(request->context()));
  }

  grpc::Status GetContext(grpc::ServerContext*, const v1::GetContextRequest* request,
                          v1::GetContextResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(*response->mutable_context(), table_.GetContext(request->url()));
      return absl::OkStatus();
    });
  }

  grpc::Status ListContexts(grpc::ServerContext*, const v1::ListContextsRequest*,
                            v1::ListContextsResponse* response) override {
    for (std::string& url : table_.ListContexts()) response->add_urls(std::move(url));
    return grpc::Status::OK;
  }

  grpc::Status DeleteContext(grpc::ServerContext*, const v1::DeleteContextRequest* request,
                             v1::DeleteContextResponse*) override {
    return rpc::ToGrpc(table_.DeleteContext(request->url()));
  }

 private:
  KnowledgeTable& table_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSubscriptionService(Tables& tables, const Peers& peers) {
  return std::make_unique<SubscriptionService>(*tables.subscriptions, peers);
}

std::unique_ptr<grpc::Service> MakeKnowledgeService(Tables& tables) {
  return std::make_unique<KnowledgeService>(*tables.knowledge);
}

std::unique_ptr<grpc::Service> MakeContextService(Tables& tables) {
  return std::make_unique<ContextService>(*tables.knowledge);
}

}  // namespace owlpost::store
