#include "sdk/cpp/loader.h"

#include <grpcpp/channel.h>

#include "common/base/status.h"
#include "common/rpc/status.h"
#include "common/rpc/wire/encode.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "sdk/cpp/internal/connection.h"
#include "sdk/cpp/internal/convert.h"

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

absl::StatusOr<LoadReport> Loader::Commit() {
  state_->request.set_last(true);
  if (!state_->outcome && state_->Send().ok()) state_->writer->WritesDone();
  RETURN_IF_ERROR(state_->End());
  const v1::LoadResponse& response = state_->response;
  const v1::ReasoningReport& reasoning = response.report();
  LoadReport report{.revision = response.revision(),
                    .statements = response.statements(),
                    .graphs = response.graphs(),
                    .stated = reasoning.stated(),
                    .closure = reasoning.closure(),
                    .missing_imports = FromProto(reasoning.missing_imports()),
                    .contradictions = FromProto(reasoning.contradictions()),
                    .warnings = FromProto(response.warnings())};
  for (const v1::UnusedAxioms& unused : reasoning.unused()) {
    report.unused.push_back({unused.kind(), unused.count(), unused.example()});
  }
  return report;
}

}  // namespace owlpost::client
