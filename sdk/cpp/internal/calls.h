#pragma once

#include <grpcpp/client_context.h>
#include <grpcpp/support/sync_stream.h>

#include "common/base/status.h"
#include "common/rdf/lexical/text.h"
#include "common/rpc/status.h"
#include "sdk/cpp/internal/connection.h"

namespace owlpost::client {

template <typename Stub, typename Request, typename Response>
using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

// Protobuf would log a complaint, and the server would refuse the request without saying why.
inline absl::Status CheckText(std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) {
    if (!rdf::IsUtf8(text)) return InvalidArgument("'", rdf::Excerpt(text), "' is not UTF-8");
  }
  return absl::OkStatus();
}

template <typename Stub, typename Request, typename Response>
absl::Status CallOnce(const Connection& connection, Method<Stub, Request, Response> method,
                      const Request& request, Response& response) {
  Stub stub(connection.channel);
  grpc::ClientContext context;
  return rpc::FromGrpc((stub.*method)(&context, request, &response));
}

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Call(const Connection& connection, Method<Stub, Request, Response> method,
                              const Request& request) {
  Response response;
  RETURN_IF_ERROR(
      Retry(connection, [&](bool) { return CallOnce(connection, method, request, response); }));
  return response;
}

// Hands each response to `visit`, whose error ends the call and is returned. The call is repeated
// only while nothing has been handed over.
template <typename Stub, typename Request, typename Response, typename Visit>
absl::Status CallForStream(const Connection& connection,
                           std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                               grpc::ClientContext*, const Request&),
                           const Request& request, Visit visit) {
  absl::Status outcome;
  RETURN_IF_ERROR(Retry(connection, [&](bool) {
    Stub stub(connection.channel);
    grpc::ClientContext context;
    const auto reader = (stub.*method)(&context, request);
    bool begun = false;
    for (Response response; outcome.ok() && reader->Read(&response); begun = true) {
      outcome = visit(response);
    }
    if (!outcome.ok()) context.TryCancel();
    absl::Status ended = rpc::FromGrpc(reader->Finish());
    if (!begun) return ended;
    outcome.Update(ended);
    return absl::OkStatus();
  }));
  return outcome;
}

}  // namespace owlpost::client
