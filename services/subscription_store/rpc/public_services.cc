#include <utility>

#include "common/base/status.h"
#include "common/rpc/status.h"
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

}  // namespace

std::unique_ptr<grpc::Service> MakeSubscriptionService(Tables& tables, const Peers& peers) {
  return std::make_unique<SubscriptionService>(*tables.subscriptions, peers);
}

}  // namespace owlpost::store
