#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/rpc/channel.h"
#include "owlpost/v1/knowledge.pb.h"
#include "owlpost/v1/publish.pb.h"
#include "owlpost/v1/subscription.pb.h"

namespace owlpost::test {

// Declares the prefixes ":" (http://example.org/), rdfs:, owl: and xsd:, on one line.
std::string WithPrefixes(const std::string& text);

// Both add those prefixes. The events' ids are "e1", "e2" and so on.
v1::Subscription MakeSubscription(const std::string& name, const std::string& query,
                                  const std::string& inbox = "box");
v1::Publication MakePublication(const std::vector<std::string>& turtle_events);

// Calls a server through the generated stubs alone, with no batching and no retries. Thread-safe.
class RawClient {
 public:
  explicit RawClient(const std::string& address) : channel_(rpc::Connect(address)) {}

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  absl::StatusOr<v1::LoadResponse> Load(const std::string& turtle,
                                        const std::string& graph = "urn:graph");
  absl::StatusOr<v1::SubscriptionChanges> Put(const std::vector<v1::Subscription>& subscriptions);
  absl::Status Subscribe(const std::string& name, const std::string& query);
  absl::Status Unsubscribe(const std::string& name);
  absl::StatusOr<v1::Receipt> Publish(const v1::Publication& publication);

  // Reads and acknowledges all that the inbox holds. Each notification is a line such as
  // "e1 hot Iurn:a d31.5": the event, the subscription, the cells or triples, and "cut" if it was.
  // With `payloads`, the terms of the payload follow a "|".
  std::vector<std::string> Drain(const std::string& inbox = "box", bool payloads = false);

 private:
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace owlpost::test
