#include "services/notifier/live/live_relay.h"

#include <grpcpp/channel.h>

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/rpc/queued_reactor.h"
#include "owlpost/cluster/v1/live_matcher.grpc.pb.h"
#include "owlpost/v1/live_query.grpc.pb.h"

namespace owlpost::notifier {
namespace {

using Request = cluster::v1::RunLiveQueriesRequest;
using Response = cluster::v1::RunLiveQueriesResponse;
using WatchReactor = grpc::ServerWriteReactor<v1::WatchResponse>;
using ClientStream = rpc::QueuedReactor<WatchReactor, v1::WatchResponse>;

absl::Status MatcherLost() { return absl::UnavailableError("the matcher has stopped"); }

// The one call to the matcher, which carries every client's query. Thread-safe.
class MatcherCall final : public grpc::ClientBidiReactor<Request, Response> {
 public:
  static std::shared_ptr<MatcherCall> Start(const std::shared_ptr<grpc::Channel>& matcher) {
    auto call = std::make_shared<MatcherCall>();
    call->self_ = call;
    call->stub_ = cluster::v1::LiveMatcherService::NewStub(matcher);
    call->stub_->async()->RunLiveQueries(&call->context_, call.get());
    call->AddHold();  // For writes, until the reading ends.
    call->StartRead(&call->response_);
    call->StartCall();
    return call;
  }

  // Sets `id` before it writes to `client`.
  void Open(const v1::WatchRequest& watch, std::shared_ptr<ClientStream> client, uint64_t& id) {
    const std::lock_guard lock(mutex_);
    if (lost_) return client->End(MatcherLost());
    id = ++last_id_;
    clients_[id] = std::move(client);
    Request::Open& open = *requests_.emplace_back().mutable_open();
    open.set_id(id);
    *open.mutable_watch() = watch;
    WriteIfIdle();
  }

  void Ready(uint64_t id) {
    const std::lock_guard lock(mutex_);
    if (!clients_.contains(id)) return;
    NextRequest().add_ready(id);
    WriteIfIdle();
  }

  void Close(uint64_t id) {
    const std::lock_guard lock(mutex_);
    if (clients_.erase(id) == 0) return;
    NextRequest().add_close(id);
    WriteIfIdle();
  }

  bool lost() {
    const std::lock_guard lock(mutex_);
    return lost_;
  }

  void Cancel() { context_.TryCancel(); }

 private:
  Request& NextRequest() { return requests_.empty() ? requests_.emplace_back() : requests_.back(); }

  void WriteIfIdle() {
    if (writing_ || lost_ || requests_.empty()) return;
    writing_ = std::move(requests_.front());
    requests_.pop_front();
    StartWrite(&*writing_);
  }

  void OnWriteDone(bool ok) override {
    if (!ok) return;  // The reading ends too.
    const std::lock_guard lock(mutex_);
    writing_.reset();
    WriteIfIdle();
  }

  void OnReadDone(bool ok) override {
    std::unique_lock lock(mutex_);
    if (!ok) {
      lost_ = true;
      for (const auto& [id, client] : std::exchange(clients_, {})) client->End(MatcherLost());
      lock.unlock();
      return RemoveHold();
    }
    for (Response::Item& item : *response_.mutable_items()) {
      const auto client = clients_.find(item.id());
      if (client == clients_.end()) continue;
      if (item.error_code() == 0) {
        client->second->Write(std::move(*item.mutable_part()));
      } else {
        client->second->End(
            {static_cast<absl::StatusCode>(item.error_code()), item.error_message()});
      }
    }
    StartRead(&response_);
  }

  void OnDone(const grpc::Status&) override { const auto self = std::move(self_); }

  std::shared_ptr<MatcherCall> self_;
  std::unique_ptr<cluster::v1::LiveMatcherService::Stub> stub_;
  grpc::ClientContext context_;
  Response response_;

  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<ClientStream>> clients_;
  uint64_t last_id_ = 0;
  std::deque<Request> requests_;
  std::optional<Request> writing_;
  bool lost_ = false;
};

class WatchStream final : public ClientStream {
 public:
  void Begin(const std::shared_ptr<WatchStream>& self, std::shared_ptr<MatcherCall> call,
             const v1::WatchRequest& request) {
    call_ = std::move(call);
    call_->Open(request, self, id_);
  }

 private:
  void OnWritten() override { call_->Ready(id_); }
  void OnOver() override { call_->Close(id_); }

  std::shared_ptr<MatcherCall> call_;
  uint64_t id_ = 0;
};

}  // namespace

class LiveRelay::Service final : public v1::LiveQueryService::CallbackService {
 public:
  explicit Service(std::shared_ptr<grpc::Channel> matcher) : matcher_(std::move(matcher)) {}
  ~Service() override {
    if (call_ != nullptr) call_->Cancel();
  }

  WatchReactor* Watch(grpc::CallbackServerContext*, const v1::WatchRequest* request) override {
    return rpc::BeginStream<WatchStream>(CurrentCall(), *request);
  }

 private:
  std::shared_ptr<MatcherCall> CurrentCall() {
    const std::lock_guard lock(mutex_);
    if (call_ == nullptr || call_->lost()) call_ = MatcherCall::Start(matcher_);
    return call_;
  }

  const std::shared_ptr<grpc::Channel> matcher_;
  std::mutex mutex_;
  std::shared_ptr<MatcherCall> call_;
};

LiveRelay::LiveRelay(const std::shared_ptr<grpc::Channel>& matcher)
    : service_(std::make_unique<Service>(matcher)) {}

LiveRelay::~LiveRelay() = default;

grpc::Service* LiveRelay::service() { return service_.get(); }

}  // namespace owlpost::notifier
