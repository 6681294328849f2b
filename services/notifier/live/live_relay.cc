#include "services/notifier/live/live_relay.h"

#include <grpcpp/channel.h>

#include <mutex>
#include <utility>

#include "common/rpc/queued_reactor.h"
#include "owlpost/cluster/v1/live_matcher.grpc.pb.h"
#include "owlpost/v1/live_query.grpc.pb.h"

namespace owlpost::notifier {
namespace {

using Matchers = cluster::v1::LiveMatcherService::Stub;
using WatchReactor = grpc::ServerWriteReactor<v1::WatchResponse>;

class WatchStream final : public rpc::QueuedReactor<WatchReactor, v1::WatchResponse> {
 public:
  void Begin(const std::shared_ptr<WatchStream>& self, std::shared_ptr<Matchers> matchers,
             const v1::WatchRequest& request) {
    upstream_.Open(self, std::move(matchers), request);
  }

 private:
  // The call to the matcher. Between reads only its hold keeps it open.
  class Upstream final : public grpc::ClientReadReactor<cluster::v1::RunLiveQueryResponse> {
   public:
    void Open(std::shared_ptr<WatchStream> client, std::shared_ptr<Matchers> matchers,
              const v1::WatchRequest& request) {
      client_ = std::move(client);
      matchers_ = std::move(matchers);
      *request_.mutable_watch() = request;
      matchers_->async()->RunLiveQuery(&context_, &request_, this);
      AddHold();
      StartRead(&response_);
      StartCall();
    }

    void ReadNext() {
      if (Resume()) StartRead(&response_);
    }

    void Cancel() {
      context_.TryCancel();
      std::unique_lock lock(mutex_);
      cancelled_ = true;
      lock.unlock();
      if (Resume()) RemoveHold();
    }

   private:
    bool Resume() {
      const std::lock_guard lock(mutex_);
      return std::exchange(paused_, false);
    }

    void OnReadDone(bool ok) override {
      v1::WatchResponse part = std::move(*response_.mutable_part());
      std::unique_lock lock(mutex_);
      const bool go_on = paused_ = ok && !cancelled_;
      lock.unlock();
      if (!go_on) return RemoveHold();
      client_->Write(std::move(part));
    }

    void OnDone(const grpc::Status& status) override {
      const std::shared_ptr<WatchStream> client = std::move(client_);
      const absl::Status ending = rpc::FromGrpc(status);
      client->End(ending.ok() || absl::IsCancelled(ending)
                      ? absl::UnavailableError("the matcher has stopped")
                      : ending);
    }

    std::shared_ptr<WatchStream> client_;  // Which owns this object.
    std::shared_ptr<Matchers> matchers_;
    grpc::ClientContext context_;
    cluster::v1::RunLiveQueryRequest request_;
    cluster::v1::RunLiveQueryResponse response_;

    std::mutex mutex_;
    bool paused_ = false;
    bool cancelled_ = false;
  };

  void OnWritten() override { upstream_.ReadNext(); }
  void OnOver() override { upstream_.Cancel(); }

  Upstream upstream_;
};

}  // namespace

class LiveRelay::Service final : public v1::LiveQueryService::CallbackService {
 public:
  explicit Service(const std::shared_ptr<grpc::Channel>& matcher)
      : matchers_(std::make_shared<Matchers>(matcher)) {}

  WatchReactor* Watch(grpc::CallbackServerContext*, const v1::WatchRequest* request) override {
    return rpc::BeginStream<WatchStream>(matchers_, *request);
  }

 private:
  const std::shared_ptr<Matchers> matchers_;
};

LiveRelay::LiveRelay(const std::shared_ptr<grpc::Channel>& matcher)
    : service_(std::make_unique<Service>(matcher)) {}

LiveRelay::~LiveRelay() = default;

grpc::Service* LiveRelay::service() { return service_.get(); }

}  // namespace owlpost::notifier
