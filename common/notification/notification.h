#pragma once

// What a subscriber is told, as plain views. proto/owlpost/v1/notification.proto is its wire form.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/types/span.h"
#include "common/rdf/term.h"

namespace owlpost::notification {

// The values of these two are stored and sent, so they never change.
enum class Form { kSelect = 1, kAsk = 2, kConstruct = 3 };
enum class Cut { kNo = 0, kAtRowLimit = 1, kAtWorkLimit = 2 };

// What one subscription found in one event.
struct Result {
  absl::Span<const rdf::Term> Row(size_t row) const {
    return cells.subspan(row * variables.size(), variables.size());
  }

  std::string_view subscription;
  Form form = Form::kSelect;
  absl::Span<const std::string_view> variables;  // SELECT only, without the '?'.
  size_t rows = 0;                               // SELECT only.
  absl::Span<const rdf::Term> cells;             // Row after row. An empty term is unbound.
  absl::Span<const rdf::Term> graph;             // CONSTRUCT only: three terms for each triple.
  Cut cut = Cut::kNo;
};

struct Event {
  std::string_view id;
  uint64_t knowledge_revision = 0;  // The revisions that it was matched at.
  uint64_t subscription_revision = 0;
  int64_t accepted_micros = 0;          // Since the Unix epoch.
  absl::Span<const rdf::Term> payload;  // Three terms for each triple.
};

struct Notification {
  uint32_t inbox = 0;     // The inbox's position among those that the consumer asked for.
  uint64_t sequence = 0;  // From 1, with no gaps, in its inbox.
  Event event;
  Result result;
};

}  // namespace owlpost::notification
