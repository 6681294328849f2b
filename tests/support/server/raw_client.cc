#include "tests/support/server/raw_client.h"

#include <grpcpp/channel.h>
#include <gtest/gtest.h>

#include "common/base/status.h"
#include "common/rpc/status.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "owlpost/v1/notifier.grpc.pb.h"
#include "owlpost/v1/publish.grpc.pb.h"
#include "owlpost/v1/subscription.grpc.pb.h"

namespace owlpost::test {
namespace {

// Waits for a server that is restarting, but never hangs a test.
struct PatientCall : grpc::ClientContext {
  PatientCall() {
    set_wait_for_ready(true);
    set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(120));
  }
};

void AppendTerms(const google::protobuf::RepeatedPtrField<std::string>& terms, std::string& line) {
  for (const std::string& term : terms) Append(line, " ", term);
}

std::string LineOf(const v1::Event& event, const v1::Notification& notification, bool payloads) {
  std::string line = Cat(event.id(), " ", notification.subscription());
  AppendTerms(notification.cells(), line);
  AppendTerms(notification.graph(), line);
  if (notification.cut() != v1::CUT_UNSPECIFIED) line += " cut";
  if (payloads) AppendTerms(event.payload(), line += " |");
  return line;
}

}  // namespace

std::string WithPrefixes(const std::string& text) {
  return "PREFIX : <http://example.org/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
         "PREFIX owl: <http://www.w3.org/2002/07/owl#> "
         "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> " +
         text;
}

v1::Subscription MakeSubscription(const std::string& name, const std::string& query,
                                  const std::string& inbox) {
  v1::Subscription subscription;
  subscription.set_name(name);
  subscription.set_query(WithPrefixes(query));
  subscription.set_inbox(inbox);
  return subscription;
}

v1::Publication MakePublication(const std::vector<std::string>& turtle_events) {
  v1::Publication publication;
  for (const std::string& turtle : turtle_events) {
    v1::Document& document = *publication.add_documents();
    document.set_id(Cat("e", publication.documents_size()));
    document.set_format(v1::FORMAT_TURTLE);
    document.set_content(WithPrefixes(turtle));
  }
  return publication;
}

absl::StatusOr<v1::LoadResponse> RawClient::Load(const std::string& turtle,
                                                 const std::string& graph) {
  v1::LoadRequest request;
  *request.mutable_document() = MakePublication({turtle}).documents(0);
  request.set_graph(graph);
  request.add_replace_graphs(graph);
  request.set_last(true);
  PatientCall call;
  v1::LoadResponse response;
  const auto writer = v1::KnowledgeService::NewStub(channel_)->Load(&call, &response);
  writer->WriteLast(request, {});
  RETURN_IF_ERROR(rpc::FromGrpc(writer->Finish()));
  return response;
}

absl::StatusOr<v1::SubscriptionChanges> RawClient::Put(
    const std::vector<v1::Subscription>& subscriptions) {
  v1::PutSubscriptionsRequest request;
  request.mutable_subscriptions()->Add(subscriptions.begin(), subscriptions.end());
  PatientCall call;
  v1::PutSubscriptionsResponse response;
  RETURN_IF_ERROR(rpc::FromGrpc(
      v1::SubscriptionService::NewStub(channel_)->PutSubscriptions(&call, request, &response)));
  return response.changes();
}

absl::Status RawClient::Subscribe(const std::string& name, const std::string& query) {
  return Put({MakeSubscription(name, query)}).status();
}

absl::Status RawClient::Unsubscribe(const std::string& name) {
  v1::DeleteSubscriptionsRequest request;
  request.add_names(name);
  PatientCall call;
  v1::DeleteSubscriptionsResponse response;
  return rpc::FromGrpc(
      v1::SubscriptionService::NewStub(channel_)->DeleteSubscriptions(&call, request, &response));
}

absl::StatusOr<v1::Receipt> RawClient::Publish(const v1::Publication& publication) {
  v1::PublishRequest request;
  *request.mutable_publication() = publication;
  PatientCall call;
  v1::PublishResponse response;
  RETURN_IF_ERROR(
      rpc::FromGrpc(v1::PublishService::NewStub(channel_)->Publish(&call, request, &response)));
  return response.receipt();
}

std::vector<std::string> RawClient::Drain(const std::string& inbox, bool payloads) {
  const auto notifier = v1::NotifierService::NewStub(channel_);
  PatientCall listing;
  v1::ListInboxesRequest query;
  query.set_prefix(inbox);
  v1::ListInboxesResponse listed;
  if (!notifier->ListInboxes(&listing, query, &listed).ok() || listed.inboxes().empty()) {
    return {"there is no such inbox"};
  }
  const uint64_t last = listed.inboxes(0).last_sequence();
  const uint64_t backlog = last - listed.inboxes(0).acknowledged();

  PatientCall call;
  const auto stream = notifier->Consume(&call);
  v1::ConsumeRequest request;
  request.mutable_start()->add_inboxes()->set_name(inbox);
  stream->Write(request);
  std::vector<std::string> lines;
  v1::ConsumeResponse response;
  while (lines.size() < backlog && stream->Read(&response)) {
    const v1::NotificationBatch& batch = response.batch();
    request.Clear();
    v1::ConsumeRequest::Acknowledgement& acknowledgement = *request.add_acknowledgements();
    for (const v1::Notification& notification : batch.notifications()) {
      if (notification.sequence() > last) break;
      lines.push_back(LineOf(batch.events(notification.event()), notification, payloads));
      acknowledgement.set_sequence(notification.sequence());
    }
    if (acknowledgement.sequence() != 0) stream->Write(request);
  }
  stream->WritesDone();
  while (stream->Read(&response)) continue;
  EXPECT_EQ(rpc::FromGrpc(stream->Finish()), absl::OkStatus());
  return lines;
}

}  // namespace owlpost::test
