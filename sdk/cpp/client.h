#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "sdk/cpp/consumer.h"
#include "sdk/cpp/explain.h"
#include "sdk/cpp/knowledge.h"
#include "sdk/cpp/live_query.h"
#include "sdk/cpp/loader.h"
#include "sdk/cpp/publisher.h"
#include "sdk/cpp/types.h"

namespace owlpost::client {

struct Connection;

// A connection to an owlpost server. Calls block, and ride out a restart of the server: they fail
// with UNAVAILABLE only once it has been away for `reconnect_timeout`.
//
// Thread-safe and cheap to copy. What it makes may outlive it.
class Client {
 public:
  // Fails with INVALID_ARGUMENT unless the address is HOST:PORT, and with UNAVAILABLE if no server
  // answers within `connect_timeout`.
  static absl::StatusOr<Client> Connect(ClientOptions options = {});

  // Creates or replaces durable subscriptions, all or none, and returns once they are in force and
  // their inboxes exist. It is safe to repeat.
  absl::StatusOr<SubscriptionChanges> PutSubscriptions(
      absl::Span<const Subscription> subscriptions) const;

  absl::StatusOr<Subscription> GetSubscription(const std::string& name,
                                               SubscriptionReport* report = nullptr) const;

  // Visits by name. An error from `visit` stops the listing and is returned.
  absl::Status ListSubscriptions(const std::string& prefix,
                                 absl::FunctionRef<absl::Status(const Subscription&)> visit) const;

  // Deletes all or, with NOT_FOUND, none. Their inboxes keep what they hold.
  absl::Status DeleteSubscriptions(absl::Span<const std::string> names) const;

  // `on_report` hears of each event that failed, contradicts the knowledge or has a warning, on a
  // thread of the publisher's, and must not call it.
  Publisher NewPublisher(std::function<void(const EventReport&)> on_report = nullptr) const;

  // Says why a subscription would fire on one event, or why it would not, and delivers nothing.
  // With no `query`, it is the durable subscription of that name.
  absl::StatusOr<Explanation> Explain(const Subscription& subscription, const Document& event,
                                      const ExplainOptions& options = {}) const;
  absl::StatusOr<Explanation> Explain(const Subscription& subscription,
                                      const rdf::EventBatch& event,
                                      const ExplainOptions& options = {}) const;

  // Starts reading durable inboxes. NOT_FOUND if one does not exist.
  absl::StatusOr<Consumer> Consume(std::vector<std::string> inboxes,
                                   ConsumeOptions options = {}) const;

  // Subscribes for as long as the Listener lasts, and returns once that is in force. The
  // subscription's `inbox` is not used, and its name need not be unique.
  absl::StatusOr<Listener> Subscribe(const Subscription& subscription) const;

  absl::Status ListInboxes(const std::string& prefix,
                           absl::FunctionRef<absl::Status(const Inbox&)> visit) const;

  // Deletes an inbox with all that it holds.
  absl::Status DeleteInbox(const std::string& name) const;

  Loader NewLoader() const;

  // Replaces the graph named `graph`, and any that `document` names, with its statements.
  absl::StatusOr<LoadReport> Load(const Document& document, const std::string& graph,
                                  const TransactionOptions& options = {}) const;

  // Updates, queries and exports of the knowledge.
  KnowledgeClient knowledge() const { return KnowledgeClient(connection_); }

  // Starts a live query, and returns once its first rows have come. They have every change that had
  // returned. INVALID_ARGUMENT if it is wrong, is not a SELECT, or calls NOW(), RAND() or the like.
  absl::StatusOr<LiveQuery> Watch(const std::string& query, const WatchOptions& options = {}) const;

  // Hands over, piece by piece, a backup file of all that the server holds at one moment. It is
  // whole only if the result is OK.
  absl::Status Backup(absl::FunctionRef<absl::Status(std::string_view)> write) const;

  // JSON-LD contexts, by the URL that they stand in for.
  absl::Status PutContext(const std::string& url, const std::string& document) const;
  absl::StatusOr<std::string> GetContext(const std::string& url) const;
  absl::StatusOr<std::vector<std::string>> ListContexts() const;
  absl::Status DeleteContext(const std::string& url) const;

 private:
  friend class TrackingCall;

  explicit Client(std::shared_ptr<const Connection> connection)
      : connection_(std::move(connection)) {}

  std::shared_ptr<const Connection> connection_;
};

}  // namespace owlpost::client
