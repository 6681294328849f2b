#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/notification/notification.h"

namespace owlpost::client {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7400";

struct ClientOptions {
  std::string address{kDefaultAddress};

  // How long Connect() tries, and how long a server that was there may be away before a call fails.
  absl::Duration connect_timeout = absl::Seconds(2);
  absl::Duration reconnect_timeout = absl::Seconds(30);

  // Hears, on any thread, what a person might want to know: that the server has gone or is back,
  // that a consumer is standing by, that a stream may have missed events.
  std::function<void(std::string_view message)> on_notice;
};

using notification::Notification;

// What a notification carries, besides the rows and the event's id.
enum class Payload { kEvent = 1, kExpanded = 2, kNone = 3 };

struct Subscription {
  std::string name;
  std::string query;  // A SPARQL 1.1 SELECT, ASK or CONSTRUCT.
  std::string inbox;  // By default, its own name.
  Payload payload = Payload::kEvent;
  std::string base;  // For relative IRIs in the query.
};

struct SubscriptionReport {
  std::string name;
  std::string indexing;  // How it is indexed, in a sentence.
  std::vector<std::string> warnings;
};

struct SubscriptionChanges {
  uint64_t revision = 0;
  uint64_t created = 0;
  uint64_t replaced = 0;
  uint64_t unchanged = 0;
  uint64_t warned = 0;  // How many have a warning.
  // For the first 100 subscriptions and for later ones with a warning, up to 1,000 in all.
  std::vector<SubscriptionReport> reports;
};

// RDF as text, for the server to parse.
struct Document {
  enum class Format { kTurtle = 1, kNTriples, kNQuads, kTriG, kRdfXml, kJsonLd };

  std::string id;  // Names it in errors. For an event, its id.
  Format format = Format::kTurtle;
  std::string content;
  std::string base;
  std::string context_url;  // For plain JSON: a registered context.
};

struct Contradiction {
  std::string rule;  // Its W3C name, such as "cax-dw".
  std::string message;
};

// Axioms of one kind that the reasoner does not use in full.
struct UnusedAxioms {
  std::string kind;
  uint64_t count = 0;
  std::string example;
};

struct TransactionOptions {
  std::string author;  // Stored with each statement that the transaction adds.

  // Unless the knowledge is at this revision, nothing changes and the call fails with ABORTED.
  std::optional<uint64_t> expected_revision;
};

// What a transaction did to the knowledge.
struct ChangeReport {
  uint64_t revision = 0;
  absl::Time time;
  uint64_t added = 0;  // Statements, net.
  uint64_t removed = 0;

  // Whether it changed the schema, and so dropped the hierarchy of `owlpost load --classify`.
  bool dropped_classification = false;

  // Whether the answer to an earlier try was lost. If so, the reasoner's part below is empty.
  bool was_repeat = false;
  uint64_t stated = 0;  // In all graphs, afterwards.
  uint64_t closure = 0;
  std::vector<UnusedAxioms> unused;
  std::vector<std::string> missing_imports;
  std::vector<Contradiction> contradictions;
};

struct LoadReport : ChangeReport {
  uint64_t statements = 0;  // In the load.
  uint64_t graphs = 0;      // That it replaced.
  std::vector<std::string> warnings;
};

// What the server has to say about one event.
struct EventReport {
  std::string id;
  absl::Status status;  // Unless it is OK, the event was not matched.
  std::vector<Contradiction> contradictions;
  std::vector<std::string> warnings;
};

struct Inbox {
  uint64_t backlog() const { return last_sequence - acknowledged; }

  std::string name;
  uint64_t uid = 0;  // Differs between an inbox and a later one of the same name.
  uint64_t last_sequence = 0;
  uint64_t acknowledged = 0;
  uint32_t consumers = 0;
};

// How much the server may send ahead of the acknowledgements. 0 leaves it to the server.
struct ConsumeOptions {
  uint32_t max_outstanding = 0;
  uint64_t max_outstanding_bytes = 0;
};

}  // namespace owlpost::client
