#pragma once

// Events and results are encoded once, where they are made, as the messages of
// proto/owlpost/v1/notification.proto. From there to the consumer they are only copied.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/notification/notification.h"

namespace owlpost::notification {

// Appends an owlpost.v1.Event.
void Encode(const Event& event, std::string& out);

// Appends the fields of an owlpost.v1.Notification that do not depend on its inbox.
void Encode(const Result& result, std::string& out);

// Builds an owlpost.v1.NotificationBatch from encoded parts.
class BatchEncoder {
 public:
  // Returns the event's index in the batch.
  uint32_t AddEvent(std::string_view event);
  void AddNotification(uint32_t inbox, uint64_t sequence, uint32_t event, std::string_view result);

  const std::string& bytes() const { return bytes_; }
  void Clear();

 private:
  std::string bytes_;
  uint32_t events_ = 0;
};

// Reads an owlpost.v1.NotificationBatch. It keeps its memory from one batch to the next.
class BatchDecoder {
 public:
  // The notifications point into `batch` and into this object, until the next call.
  absl::Status Decode(std::string_view batch);

  std::vector<Notification>& notifications() { return notifications_; }

 private:
  bool DecodeEvent(std::string_view bytes);
  bool DecodeNotification(std::string_view bytes);
  bool AddTripleTerm(std::string_view bytes, std::vector<rdf::Term>& terms, size_t first);
  bool LinkSpans();

  // Where each message's terms and variables end in the arrays below.
  struct Ends {
    size_t variables;
    size_t cells;
    size_t graph;
    uint64_t event;
  };

  std::vector<Notification> notifications_;
  std::vector<Ends> ends_;
  std::vector<Event> events_;
  std::vector<size_t> payload_ends_;
  std::vector<std::string_view> variables_;
  std::vector<rdf::Term> cells_;
  std::vector<rdf::Term> graphs_;
  std::vector<rdf::Term> payloads_;
};

}  // namespace owlpost::notification
