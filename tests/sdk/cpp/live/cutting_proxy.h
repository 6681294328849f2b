#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/base/strings.h"
#include "common/rpc/channel.h"
#include "owlpost/v1/live_query.grpc.pb.h"

namespace owlpost::test {

// Stands between a client and a server's live queries. It passes on each row as a part of its own,
// and ends each stream with UNAVAILABLE after as many messages as `allowance` gives for it.
class CuttingProxy final : public v1::LiveQueryService::Service {
 public:
  CuttingProxy(const std::string& server, std::function<int()> allowance)
      : stub_(rpc::Connect(server)), allowance_(std::move(allowance)) {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    builder.RegisterService(this);
    server_ = builder.BuildAndStart();
  }
  ~CuttingProxy() override { server_->Shutdown(std::chrono::system_clock::now()); }

  std::string address() const { return Cat("127.0.0.1:", port_); }

  // By where they fell.
  std::atomic<int> cuts_in_snapshots = 0, cuts_in_changes = 0, cuts_between = 0;

 private:
  using Response = v1::WatchResponse;

  static std::vector<Response> Split(const Response& whole) {
    Response frame = whole;
    frame.clear_added();
    frame.clear_removed();
    frame.set_last(false);
    std::vector<Response> parts;
    for (const bool added : {true, false}) {
      const Response::Rows& rows = added ? whole.added() : whole.removed();
      for (uint32_t n = 0; n < rows.count(); ++n) {
        Response& part = parts.emplace_back(frame);
        Response::Rows& one = added ? *part.mutable_added() : *part.mutable_removed();
        const size_t width = rows.cells_size() / rows.count();
        one.set_count(1);
        for (size_t cell = 0; cell < width; ++cell) one.add_cells(rows.cells(n * width + cell));
      }
    }
    parts.emplace_back(frame).set_last(whole.last());
    return parts;
  }

  grpc::Status Watch(grpc::ServerContext* call, const v1::WatchRequest* request,
                     grpc::ServerWriter<Response>* writer) override {
    const auto context = grpc::ClientContext::FromServerContext(*call);
    const auto reader = stub_.Watch(context.get(), *request);
    int left = allowance_();
    bool between = true;
    for (Response response; reader->Read(&response);) {
      for (const Response& part : Split(response)) {
        if (left-- == 0) {
          ++(between ? cuts_between : part.snapshot() ? cuts_in_snapshots : cuts_in_changes);
          context->TryCancel();
          reader->Finish();
          return {grpc::StatusCode::UNAVAILABLE, "cut"};
        }
        writer->Write(part);
        between = part.last();
      }
    }
    return reader->Finish();
  }

  v1::LiveQueryService::Stub stub_;
  const std::function<int()> allowance_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace owlpost::test
