#include "tests/sdk/cpp/model/cutting_proxy.h"

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <thread>

#include "common/base/blocking_queue.h"
#include "common/rpc/channel.h"
#include "common/rpc/queued_reactor.h"
#include "owlpost/v1/tracker.grpc.pb.h"

namespace owlpost::test {
namespace {

std::vector<v1::TrackResponse> OneStatementEach(v1::TrackResponse whole) {
  using Response = v1::TrackResponse;
  const std::pair<decltype(&Response::mutable_added), int> kLists[] = {
      {&Response::mutable_removed, 4},
      {&Response::mutable_removed_inferred, 3},
      {&Response::mutable_added, 4},
      {&Response::mutable_added_inferred, 3}};
  Response empty = whole;
  empty.clear_resume_token();
  for (const auto& [list, width] : kLists) (empty.*list)()->Clear();
  std::vector<Response> parts;
  for (const auto& [list, width] : kLists) {
    const auto& numbers = *(whole.*list)();
    for (auto at = numbers.begin(); at != numbers.end(); at += width) {
      (parts.emplace_back(empty).*list)()->Add(at, at + width);
    }
  }
  if (parts.empty()) parts.push_back(empty);
  parts.back().set_resume_token(whole.resume_token());
  return parts;
}

}  // namespace

class CuttingProxy::Service final : public v1::TrackerService::CallbackService {
 public:
  explicit Service(const std::string& target) : stub_(rpc::Connect(target)) {
    int port = 0;
    server_ = grpc::ServerBuilder()
                  .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                  .RegisterService(this)
                  .BuildAndStart();
    address = "127.0.0.1:" + std::to_string(port);
  }

  ~Service() override { server_->Shutdown(std::chrono::system_clock::now()); }

  std::string address;
  std::atomic<bool> open = true;
  std::atomic<bool> cutting = false;
  std::atomic<int> cuts = 0;

 private:
  using Reactor = grpc::ServerBidiReactor<v1::TrackRequest, v1::TrackResponse>;

  class Call final : public rpc::QueuedReactor<Reactor, v1::TrackResponse> {
   public:
    void Begin(const std::shared_ptr<Call>& self, Service& proxy) {
      if (!proxy.open) return End(absl::UnavailableError("the proxy is closed"));
      const std::lock_guard lock(proxy.mutex_);
      proxy.threads_.emplace_back([self, &proxy] { self->Relay(proxy); });
      Read(request_);
    }

   private:
    void OnReadDone(bool ok) override {
      if (ok && requests_.Push(request_)) Read(request_);
    }
    void OnWritten() override {}
    void OnOver() override {
      requests_.Close();
      upstream_.TryCancel();
    }

    void Relay(Service& proxy) {
      const std::optional<v1::TrackRequest> first = requests_.Pop();
      if (!first) return;
      const auto server = proxy.stub_.Track(&upstream_);
      server->Write(*first);
      std::jthread writer([&] {
        while (const auto request = requests_.Pop()) server->Write(*request);
      });
      int parts_left = proxy.cutting ? proxy.allowance_++ : -1;
      for (v1::TrackResponse response; server->Read(&response);) {
        for (const v1::TrackResponse& part : OneStatementEach(response)) {
          if (parts_left == 0) break;
          Write(part);
          --parts_left;
          const std::string& token = part.resume_token();
          if (!token.empty() && token != first->resume_token()) proxy.allowance_ = 0;
        }
        if (parts_left != 0) continue;
        ++proxy.cuts;
        End(absl::UnavailableError("the proxy cut the stream"));
        break;
      }
      requests_.Close();
      writer.join();
      if (parts_left == 0) upstream_.TryCancel();
      End(rpc::FromGrpc(server->Finish()));
    }

    v1::TrackRequest request_;
    BlockingQueue<v1::TrackRequest> requests_;
    grpc::ClientContext upstream_;
  };

  Reactor* Track(grpc::CallbackServerContext*) override { return rpc::BeginStream<Call>(*this); }

  v1::TrackerService::Stub stub_;
  std::atomic<int> allowance_ = 0;
  std::unique_ptr<grpc::Server> server_;
  std::mutex mutex_;
  std::vector<std::jthread> threads_;
};

CuttingProxy::CuttingProxy(const std::string& server)
    : service_(std::make_unique<Service>(server)) {}
CuttingProxy::~CuttingProxy() = default;

const std::string& CuttingProxy::address() const { return service_->address; }
void CuttingProxy::CutEverywhere() { service_->cutting = true; }
int CuttingProxy::cuts() const { return service_->cuts; }
void CuttingProxy::SetOpen(bool open) { service_->open = open; }

}  // namespace owlpost::test
