#include "sdk/cpp/loader.h"

#include <grpcpp/channel.h>

#include "common/base/status.h"
#include "common/rpc/status.h"
#include "common/rpc/wire/encode.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "sdk/cpp/internal/connection.h"
#include "sdk/cpp/internal/convert.h"
#include "sdk/cpp/internal/transaction.h"

namespace owlpost::client {

struct Loader::State {
  ~State() {
    if (outcome) return;
    context.TryCancel();
    End().IgnoreError();
  }

  // Sends `request`, and clears it.
  absl::Status Send() {
    if (outcome)
      return outcome->ok() ? absl::FailedPreconditionError("the load is over") : *outcome;
    const bool sent = writer->Write(request);
    request.Clear();
    return sent ? absl::OkStatus() : End();
  }

  absl::Status End() {
    if (!outcome) outcome = rpc::FromGrpc(writer->Finish());
    return *outcome;
  }

  std::unique_ptr<v1::KnowledgeService::Stub> stub;
  grpc::ClientContext context;
  v1::LoadRequest request;
  v1::LoadResponse response;
  std::unique_ptr<grpc::ClientWriter<v1::LoadRequest>> writer;
  std::optional<absl::Status> outcome;
};

Loader::Loader(const Connection& connection) : state_(std::make_unique<State>()) {
  state_->stub = v1::KnowledgeService::NewStub(connection.channel);
  state_->writer = state_->stub->Load(&state_->context, &state_->response);
}

Loader::Loader(Loader&&) noexcept = default;
Loader& Loader::operator=(Loader&&) noexcept = default;
Loader::~Loader() = default;

absl::Status Loader::Add(const rdf::QuadBatch& quads, const std::string& graph,
                         uint32_t blank_scope) {
  wire::Encode(quads, *state_->request.mutable_quads());
  state_->request.set_graph(graph);
  state_->request.set_blank_scope(blank_scope);
  return state_->Send();
}

absl::Status Loader::Add(Document document, const std::string& graph) {
  ToProto(std::move(document), *state_->request.mutable_document());
  state_->request.set_graph(graph);
  return state_->Send();
}

absl::Status Loader::Replace(const std::string& graph) {
  state_->request.add_replace_graphs(graph);
  state_->request.set_graph(graph);
  return state_->Send();
}

absl::StatusOr<LoadReport> Loader::Commit(const TransactionOptions& options) {
  v1::TransactionOptions sent;
  RETURN_IF_ERROR(ToProto(options, sent));
  return CommitAs(sent);
}

absl::StatusOr<LoadReport> Loader::CommitAs(const v1::TransactionOptions& options) {
  *state_->request.mutable_options() = options;
  state_->request.set_last(true);
  if (!state_->outcome && state_->Send().ok()) state_->writer->WritesDone();
  RETURN_IF_ERROR(state_->End());
  const v1::LoadResponse& response = state_->response;
  return LoadReport{FromProto(response.outcome(), response.report()), response.statements(),
                    response.graphs(), FromProto(response.warnings())};
}

}  // namespace owlpost::client
