#include <grpcpp/channel.h>

#include "common/base/status.h"
#include "owlpost/cluster/v1/store.grpc.pb.h"
#include "owlpost/v1/notifier.pb.h"
#include "services/notifier/rpc/sink_reactor.h"
#include "services/notifier/rpc/streams.h"

namespace owlpost::notifier {
namespace {

// A session of the subscription store with one subscription in it, which lasts until Cancel().
class Session final : public grpc::ClientBidiReactor<cluster::v1::OpenSessionRequest,
                                                     cluster::v1::OpenSessionResponse> {
 public:
  using InForce = std::function<void(const v1::SubscriptionReport&)>;

  // `ended` may be called twice, and is always given an error.
  static std::shared_ptr<Session> Open(const std::shared_ptr<grpc::Channel>& store,
                                       v1::Subscription subscription, InForce in_force,
                                       Done ended) {
    auto session = std::make_shared<Session>();
    session->self_ = session;
    session->stub_ = cluster::v1::StoreService::NewStub(store);
    *session->put_.mutable_subscription() = std::move(subscription);
    session->in_force_ = std::move(in_force);
    session->ended_ = std::move(ended);
    session->stub_->async()->OpenSession(&session->context_, session.get());
    session->StartRead(&session->opened_);
    session->StartCall();
    return session;
  }

  void Cancel() {
    put_context_.TryCancel();
    context_.TryCancel();
  }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) return;
    put_.set_session(opened_.session());
    stub_->async()->PutTransient(&put_context_, &put_, &put_response_,
                                 [self = self_](const grpc::Status& status) {
                                   if (!status.ok()) return self->ended_(rpc::FromGrpc(status));
                                   self->in_force_(self->put_response_.report());
                                 });
  }

  void OnDone(const grpc::Status&) override {
    const std::shared_ptr<Session> self = std::move(self_);
    ended_(absl::UnavailableError("the subscription store has stopped"));
  }

  std::shared_ptr<Session> self_;
  std::unique_ptr<cluster::v1::StoreService::Stub> stub_;
  InForce in_force_;
  Done ended_;
  grpc::ClientContext context_;
  cluster::v1::OpenSessionResponse opened_;
  grpc::ClientContext put_context_;
  cluster::v1::PutTransientRequest put_;
  cluster::v1::PutTransientResponse put_response_;
};

class SubscribeStream final : public SinkReactor<SubscribeReactor> {
 public:
  void Begin(const std::shared_ptr<SubscribeStream>& self, Notifier& notifier,
             const std::shared_ptr<grpc::Channel>& store, const grpc::ByteBuffer& bytes) {
    v1::SubscribeRequest request;
    if (!rpc::Parse(bytes, request)) return End(InvalidArgument("the request is malformed"));
    if (store == nullptr) return End(absl::UnavailableError("the server is starting"));
    v1::Subscription subscription;
    subscription.set_name(request.name().empty() ? "query" : request.name());
    subscription.set_query(request.query());
    subscription.set_payload(request.payload());
    subscription.set_base(request.base());
    WithConsumer([&](Consumer& consumer) {
      consumer = notifier.ConsumeTemporary(self, *subscription.mutable_inbox());
    });
    session_ = Session::Open(
        store, std::move(subscription),
        [self](const v1::SubscriptionReport& report) { self->AnnounceInForce(report); },
        [self](const absl::Status& status) { self->End(status); });
  }

  bool HasRoom() override { return in_force_ && SinkReactor::HasRoom(); }
  void Report(absl::Span<const InboxState>) override {}

 private:
  void AnnounceInForce(const v1::SubscriptionReport& report) {
    v1::SubscribeResponse response;
    *response.mutable_in_force() = report;
    Write(rpc::ToBuffer(response.SerializeAsString()));
    in_force_ = true;
    Wake();
  }

  void OnOver() override {
    if (session_) std::exchange(session_, nullptr)->Cancel();
    SinkReactor::OnOver();
  }

  std::shared_ptr<Session> session_;
  std::atomic<bool> in_force_ = false;
};

}  // namespace

SubscribeReactor* BeginSubscribe(Notifier& notifier, const std::shared_ptr<grpc::Channel>& store,
                                 const grpc::ByteBuffer& request) {
  return rpc::BeginStream<SubscribeStream>(notifier, store, request);
}

}  // namespace owlpost::notifier
