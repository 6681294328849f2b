#include "sdk/cpp/client.h"

#include <grpcpp/channel.h>

#include "common/base/status.h"
#include "common/rpc/address.h"
#include "common/rpc/channel.h"
#include "common/rpc/status.h"
#include "owlpost/v1/backup.grpc.pb.h"
#include "owlpost/v1/context.grpc.pb.h"
#include "owlpost/v1/notifier.grpc.pb.h"
#include "owlpost/v1/subscription.grpc.pb.h"
#include "sdk/cpp/internal/calls.h"
#include "sdk/cpp/internal/convert.h"
#include "sdk/cpp/internal/transaction.h"

namespace owlpost::client {
namespace {

using Contexts = v1::ContextService::Stub;
using Inboxes = v1::NotifierService::Stub;
using Subscriptions = v1::SubscriptionService::Stub;

// If a repeat finds nothing to delete, the first try may have been what deleted it.
template <typename Stub, typename Request, typename Response>
absl::Status CallToDelete(const Connection& connection, Method<Stub, Request, Response> method,
                          const Request& request) {
  return Retry(connection, [&](bool repeated) {
    Response response;
    const absl::Status status = CallOnce(connection, method, request, response);
    return repeated && absl::IsNotFound(status) ? absl::OkStatus() : status;
  });
}

template <typename Stub, typename Request, typename Response, typename VisitPage>
absl::Status CallForPages(const Connection& connection, Method<Stub, Request, Response> method,
                          const std::string& prefix, VisitPage visit_page) {
  RETURN_IF_ERROR(CheckText({prefix}));
  Request request;
  request.set_prefix(prefix);
  do {
    ASSIGN_OR_RETURN(const Response page, Call(connection, method, request));
    RETURN_IF_ERROR(visit_page(page));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

absl::Status CheckSubscription(const Subscription& subscription) {
  return CheckText({subscription.name, subscription.query, subscription.inbox, subscription.base});
}

Subscription SubscriptionFromProto(const v1::Subscription& subscription) {
  return {subscription.name(), subscription.query(), subscription.inbox(),
          subscription.payload() == v1::PAYLOAD_UNSPECIFIED
              ? Payload::kEvent
              : static_cast<Payload>(subscription.payload()),
          subscription.base()};
}

absl::Status Import(const Connection& connection, absl::Span<const Subscription> subscriptions,
                    v1::ImportSubscriptionsResponse& response) {
  constexpr size_t kRequestBytes = 1 << 20;
  Subscriptions stub(connection.channel);
  grpc::ClientContext context;
  const auto writer = stub.ImportSubscriptions(&context, &response);
  v1::ImportSubscriptionsRequest request;
  size_t bytes = 0;
  for (const Subscription& subscription : subscriptions) {
    v1::Subscription& added = *request.add_subscriptions();
    added.set_name(subscription.name);
    added.set_query(subscription.query);
    added.set_inbox(subscription.inbox);
    added.set_payload(static_cast<v1::Payload>(subscription.payload));
    added.set_base(subscription.base);
    bytes += added.ByteSizeLong();
    if (bytes < kRequestBytes) continue;
    if (!writer->Write(request)) return rpc::FromGrpc(writer->Finish());
    request.Clear();
    bytes = 0;
  }
  request.set_last(true);
  if (writer->Write(request)) writer->WritesDone();
  return rpc::FromGrpc(writer->Finish());
}

}  // namespace

absl::StatusOr<Client> Client::Connect(ClientOptions options) {
  // Given no port, or too high a one, gRPC would call some other port.
  RETURN_IF_ERROR(rpc::Address::Parse(options.address).status());
  std::shared_ptr<grpc::Channel> channel = rpc::Connect(options.address);
  if (!channel->WaitForConnected(absl::ToChronoTime(absl::Now() + options.connect_timeout))) {
    return absl::UnavailableError(Cat("cannot reach a server at ", options.address));
  }
  return Client(std::make_shared<Connection>(Connection{std::move(options), std::move(channel)}));
}

absl::StatusOr<SubscriptionChanges> Client::PutSubscriptions(
    absl::Span<const Subscription> subscriptions) const {
  for (const Subscription& one : subscriptions) RETURN_IF_ERROR(CheckSubscription(one));
  v1::ImportSubscriptionsResponse response;
  RETURN_IF_ERROR(
      Retry(*connection_, [&](bool) { return Import(*connection_, subscriptions, response); }));
  const v1::SubscriptionChanges& made = response.changes();
  SubscriptionChanges changes{made.revision(), made.created(), made.replaced(), made.unchanged(),
                              made.warned()};
  for (const auto& report : made.reports()) changes.reports.push_back(FromProto(report));
  return changes;
}

absl::StatusOr<Subscription> Client::GetSubscription(const std::string& name,
                                                     SubscriptionReport* report) const {
  RETURN_IF_ERROR(CheckText({name}));
  v1::GetSubscriptionRequest request;
  request.set_name(name);
  ASSIGN_OR_RETURN(const auto response,
                   Call(*connection_, &Subscriptions::GetSubscription, request));
  if (report != nullptr) *report = FromProto(response.report());
  return SubscriptionFromProto(response.subscription());
}

absl::Status Client::ListSubscriptions(
    const std::string& prefix, absl::FunctionRef<absl::Status(const Subscription&)> visit) const {
  const auto visit_page = [&](const v1::ListSubscriptionsResponse& page) {
    for (const auto& one : page.subscriptions()) RETURN_IF_ERROR(visit(SubscriptionFromProto(one)));
    return absl::OkStatus();
  };
  return CallForPages(*connection_, &Subscriptions::ListSubscriptions, prefix, visit_page);
}

absl::Status Client::DeleteSubscriptions(absl::Span<const std::string> names) const {
  v1::DeleteSubscriptionsRequest request;
  for (const std::string& name : names) {
    RETURN_IF_ERROR(CheckText({name}));
    request.add_names(name);
  }
  return Retry(*connection_, [&](bool repeated) {
    request.set_allow_missing(repeated);
    v1::DeleteSubscriptionsResponse response;
    return CallOnce(*connection_, &Subscriptions::DeleteSubscriptions, request, response);
  });
}

Publisher Client::NewPublisher(std::function<void(const EventReport&)> on_report) const {
  return {connection_, std::move(on_report)};
}

absl::StatusOr<Consumer> Client::Consume(std::vector<std::string> inboxes,
                                         ConsumeOptions options) const {
  for (const std::string& inbox : inboxes) RETURN_IF_ERROR(CheckText({inbox}));
  return Consumer::Open(connection_, std::move(inboxes), options);
}

absl::StatusOr<Listener> Client::Subscribe(const Subscription& subscription) const {
  RETURN_IF_ERROR(CheckSubscription(subscription));
  return Listener::Open(connection_, subscription);
}

absl::Status Client::ListInboxes(const std::string& prefix,
                                 absl::FunctionRef<absl::Status(const Inbox&)> visit) const {
  const auto visit_page = [&](const v1::ListInboxesResponse& page) {
    for (const v1::Inbox& inbox : page.inboxes()) {
      RETURN_IF_ERROR(visit({inbox.name(), inbox.uid(), inbox.last_sequence(), inbox.acknowledged(),
                             inbox.consumers()}));
    }
    return absl::OkStatus();
  };
  return CallForPages(*connection_, &Inboxes::ListInboxes, prefix, visit_page);
}

absl::Status Client::DeleteInbox(const std::string& name) const {
  RETURN_IF_ERROR(CheckText({name}));
  v1::DeleteInboxRequest request;
  request.set_name(name);
  return CallToDelete(*connection_, &Inboxes::DeleteInbox, request);
}

Loader Client::NewLoader() const { return Loader(*connection_); }

absl::StatusOr<LoadReport> Client::Load(const Document& document, const std::string& graph,
                                        const TransactionOptions& options) const {
  RETURN_IF_ERROR(CheckText({document.id, document.base, document.context_url, graph}));
  v1::TransactionOptions numbered;
  ASSIGN_OR_RETURN(const auto writer, BeginTransaction(options, numbered));
  LoadReport report;
  RETURN_IF_ERROR(Retry(*connection_, [&](bool) -> absl::Status {
    Loader loader = NewLoader();
    RETURN_IF_ERROR(loader.Replace(graph));
    RETURN_IF_ERROR(loader.Add(document, graph));
    ASSIGN_OR_RETURN(report, loader.CommitAs(numbered));
    return absl::OkStatus();
  }));
  return report;
}

absl::Status Client::Backup(absl::FunctionRef<absl::Status(std::string_view)> write) const {
  return CallForStream(*connection_, &v1::BackupService::Stub::Backup, v1::BackupRequest(),
                       [&](const v1::BackupResponse& piece) { return write(piece.data()); });
}

absl::Status Client::PutContext(const std::string& url, const std::string& document) const {
  RETURN_IF_ERROR(CheckText({url, document}));
  v1::PutContextRequest request;
  request.mutable_context()->set_url(url);
  request.mutable_context()->set_document(document);
  return Call(*connection_, &Contexts::PutContext, request).status();
}

absl::StatusOr<std::string> Client::GetContext(const std::string& url) const {
  RETURN_IF_ERROR(CheckText({url}));
  v1::GetContextRequest request;
  request.set_url(url);
  ASSIGN_OR_RETURN(const auto response, Call(*connection_, &Contexts::GetContext, request));
  return response.context().document();
}

absl::StatusOr<std::vector<std::string>> Client::ListContexts() const {
  ASSIGN_OR_RETURN(const auto response,
                   Call(*connection_, &Contexts::ListContexts, v1::ListContextsRequest()));
  return FromProto(response.urls());
}

absl::Status Client::DeleteContext(const std::string& url) const {
  RETURN_IF_ERROR(CheckText({url}));
  v1::DeleteContextRequest request;
  request.set_url(url);
  return CallToDelete(*connection_, &Contexts::DeleteContext, request);
}

}  // namespace owlpost::client
