#include "services/notifier/rpc/notifier_server.h"

#include <algorithm>
#include <atomic>

#include "common/base/status.h"
#include "common/rpc/status.h"
#include "owlpost/cluster/v1/delivery.grpc.pb.h"
#include "owlpost/v1/notifier.grpc.pb.h"
#include "services/notifier/rpc/streams.h"

namespace owlpost::notifier {
namespace {

Done FinishWith(grpc::ServerUnaryReactor* reactor) {
  return [reactor](const absl::Status& status) { reactor->Finish(rpc::ToGrpc(status)); };
}

void ToProto(const InboxSummary& summary, v1::Inbox& inbox) {
  inbox.set_name(summary.name);
  inbox.set_uid(summary.uid);
  inbox.set_last_sequence(summary.last_sequence);
  inbox.set_acknowledged(summary.acknowledged);
  inbox.set_consumers(summary.consumers);
}

using Generated = v1::NotifierService;
using PublicBase = Generated::WithRawCallbackMethod_Subscribe<
    Generated::WithRawCallbackMethod_Consume<Generated::WithCallbackMethod_ListInboxes<
        Generated::WithCallbackMethod_DeleteInbox<Generated::Service>>>>;

class PublicService final : public PublicBase {
 public:
  explicit PublicService(Notifier& notifier) : notifier_(notifier) {}

  void set_store(std::shared_ptr<grpc::Channel> store) { store_ = std::move(store); }

 private:
  SubscribeReactor* Subscribe(grpc::CallbackServerContext*,
                              const grpc::ByteBuffer* request) override {
    return BeginSubscribe(notifier_, store_.load(), *request);
  }

  ConsumeReactor* Consume(grpc::CallbackServerContext*) override { return BeginConsume(notifier_); }

  grpc::ServerUnaryReactor* ListInboxes(grpc::CallbackServerContext* context,
                                        const v1::ListInboxesRequest* request,
                                        v1::ListInboxesResponse* response) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    const size_t limit = request->page_size() == 0 ? 1000 : std::min(request->page_size(), 5000U);
    notifier_.ListInboxes(request->prefix(), request->page_token(), limit + 1,
                          [=](const absl::StatusOr<std::vector<InboxSummary>>& inboxes) {
                            for (size_t i = 0; inboxes.ok() && i < inboxes->size(); ++i) {
                              if (i < limit) {
                                ToProto((*inboxes)[i], *response->add_inboxes());
                              } else {
                                response->set_next_page_token((*inboxes)[i - 1].name);
                              }
                            }
                            reactor->Finish(rpc::ToGrpc(inboxes.status()));
                          });
    return reactor;
  }

  grpc::ServerUnaryReactor* DeleteInbox(grpc::CallbackServerContext* context,
                                        const v1::DeleteInboxRequest* request,
                                        v1::DeleteInboxResponse*) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    notifier_.DeleteInbox(request->name(), FinishWith(reactor));
    return reactor;
  }

  Notifier& notifier_;
  std::atomic<std::shared_ptr<grpc::Channel>> store_;
};

class InternalService final : public cluster::v1::DeliveryService::CallbackService {
 public:
  explicit InternalService(Notifier& notifier) : notifier_(notifier) {}

 private:
  DeliverReactor* Deliver(grpc::CallbackServerContext*) override { return BeginDeliver(notifier_); }

  grpc::ServerUnaryReactor* CreateInboxes(grpc::CallbackServerContext* context,
                                          const cluster::v1::CreateInboxesRequest* request,
                                          cluster::v1::CreateInboxesResponse*) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    notifier_.CreateInboxes({request->names().begin(), request->names().end()},
                            FinishWith(reactor));
    return reactor;
  }

  Notifier& notifier_;
};

}  // namespace

struct NotifierServer::State {
  explicit State(std::unique_ptr<Notifier> core)
      : notifier(std::move(core)), public_service(*notifier), internal_service(*notifier) {}

  std::unique_ptr<Notifier> notifier;
  PublicService public_service;
  InternalService internal_service;
};

absl::StatusOr<std::unique_ptr<NotifierServer>> NotifierServer::Open(storage::Store& store,
                                                                     Options options) {
  ASSIGN_OR_RETURN(auto notifier, Notifier::Open(store, std::move(options)));
  return std::unique_ptr<NotifierServer>(
      new NotifierServer(std::make_unique<State>(std::move(notifier))));
}

NotifierServer::NotifierServer(std::unique_ptr<State> state) : state_(std::move(state)) {}
NotifierServer::~NotifierServer() = default;

grpc::Service* NotifierServer::public_service() { return &state_->public_service; }
grpc::Service* NotifierServer::internal_service() { return &state_->internal_service; }

void NotifierServer::Start(const std::shared_ptr<grpc::Channel>& subscription_store) {
  state_->public_service.set_store(subscription_store);
}

void NotifierServer::Stop() { state_->notifier->Stop(); }

}  // namespace owlpost::notifier
