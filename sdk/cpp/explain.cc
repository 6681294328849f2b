#include <grpcpp/channel.h>

#include "common/explanation/wire/wire.h"
#include "common/rpc/wire/encode.h"
#include "owlpost/v1/explain.grpc.pb.h"
#include "sdk/cpp/client.h"
#include "sdk/cpp/internal/calls.h"
#include "sdk/cpp/internal/convert.h"

namespace owlpost::client {
namespace {

absl::StatusOr<Explanation> AskWhy(const Connection& connection, const Subscription& subscription,
                                   const ExplainOptions& options, v1::ExplainRequest& request) {
  RETURN_IF_ERROR(CheckText({subscription.name, subscription.query, subscription.base}));
  request.set_subscription(subscription.name);
  request.set_query(subscription.query);
  request.set_base(subscription.base);
  request.set_solutions(options.solutions);
  for (const std::string& warning : options.dropped) {
    RETURN_IF_ERROR(CheckText({warning}));
    request.add_dropped(warning);
  }
  ASSIGN_OR_RETURN(const v1::ExplainResponse response,
                   Call(connection, &v1::ExplainService::Stub::Explain, request));
  return explanation::FromProto(response.explanation());
}

}  // namespace

absl::StatusOr<Explanation> Client::Explain(const Subscription& subscription, const Document& event,
                                            const ExplainOptions& options) const {
  RETURN_IF_ERROR(CheckText({event.id, event.base, event.context_url}));
  v1::ExplainRequest request;
  ToProto(event, *request.mutable_document());
  return AskWhy(*connection_, subscription, options, request);
}

absl::StatusOr<Explanation> Client::Explain(const Subscription& subscription,
                                            const rdf::EventBatch& event,
                                            const ExplainOptions& options) const {
  for (const rdf::EventBatch::Event& one : event.events) RETURN_IF_ERROR(CheckText({one.id}));
  v1::ExplainRequest request;
  wire::Encode(event, *request.mutable_batch());
  return AskWhy(*connection_, subscription, options, request);
}

}  // namespace owlpost::client
