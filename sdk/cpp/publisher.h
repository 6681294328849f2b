#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "absl/types/span.h"
#include "common/rdf/batch.h"
#include "sdk/cpp/types.h"

namespace owlpost::client {

struct Connection;

// One ordered sender of events. It sends in the background, gathers events into batches while the
// server is busy, and after a lost connection sends again what was not acknowledged, which the
// server delivers only once.
//
// Publish() returns as soon as the event is queued, and waits only if the queue is full. Its error,
// like that of Flush(), means that the publisher has failed for good. A bad event fails alone, and
// is reported to `on_report`. Thread-safe.
class Publisher {
 public:
  struct Totals {
    uint64_t events = 0;  // That were acknowledged and matched.
    uint64_t failed = 0;
    uint64_t notifications = 0;
  };

  Publisher(Publisher&&) noexcept;
  Publisher& operator=(Publisher&&) noexcept;

  // Flushes. Call Flush() first to learn how that went.
  ~Publisher();

  // `triples` has three terms for each triple.
  absl::Status Publish(std::string_view id, absl::Span<const rdf::Term> triples);
  absl::Status Publish(Document document);

  // The fastest way. Some hundred events make a good batch.
  absl::Status Publish(const rdf::EventBatch& batch);

  // Waits until every event published so far has been acknowledged or has failed alone.
  absl::Status Flush();

  Totals totals() const;

 private:
  friend class Client;
  class State;

  Publisher(std::shared_ptr<const Connection> connection,
            std::function<void(const EventReport&)> on_report);

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::client
