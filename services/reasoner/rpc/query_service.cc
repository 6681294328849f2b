#include "services/reasoner/rpc/query_service.h"

#include "common/rpc/call_deadline.h"
#include "common/rpc/status.h"
#include "owlpost/v1/query.grpc.pb.h"
#include "services/reasoner/reads/export.h"
#include "services/reasoner/reads/query.h"

namespace owlpost::reasoner {
namespace {

class QueryService final : public v1::QueryService::Service {
 public:
  QueryService(rdf::Dictionary& dictionary, Mode mode, const knowledge::Feed& feed)
      : dictionary_(dictionary), mode_(mode), feed_(feed) {}

  grpc::Status Query(grpc::ServerContext* call, const v1::QueryRequest* request,
                     grpc::ServerWriter<v1::QueryResponse>* writer) override {
    sparql::Allowance allowance(request->timeout_millis(), [call] { return call->IsCancelled(); });
    // A client that stops reading must not keep the revision alive for ever.
    const rpc::CallDeadline deadline(*call, allowance.deadline(), allowance.TimedOut());
    return rpc::ToGrpc(
        AnswerQuery(*request, feed_.Latest()->knowledge, dictionary_, mode_, allowance,
                    [&](const v1::QueryResponse& part) { return writer->Write(part); }));
  }

  grpc::Status ListGraphs(grpc::ServerContext*, const v1::ListGraphsRequest*,
                          grpc::ServerWriter<v1::ListGraphsResponse>* writer) override {
    return rpc::ToGrpc(reasoner::ListGraphs(
        dictionary_, feed_,
        [&](const v1::ListGraphsResponse& part) { return writer->Write(part); }));
  }

  grpc::Status Export(grpc::ServerContext*, const v1::ExportRequest* request,
                      grpc::ServerWriter<v1::ExportResponse>* writer) override {
    return rpc::ToGrpc(
        reasoner::Export(*request, dictionary_, feed_,
                         [&](const v1::ExportResponse& part) { return writer->Write(part); }));
  }

 private:
  rdf::Dictionary& dictionary_;
  const Mode mode_;
  const knowledge::Feed& feed_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeQueryService(rdf::Dictionary& dictionary, Mode mode,
                                                const knowledge::Feed& feed) {
  return std::make_unique<QueryService>(dictionary, mode, feed);
}

}  // namespace owlpost::reasoner
