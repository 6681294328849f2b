#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/notification/notification.h"

namespace owlpost::cli {

// Turns notifications into text, for both `match` and `listen`. Thread-safe.
class NotificationPrinter {
 public:
  enum class Style {
    kJson,   // A line of JSON for each notification.
    kTable,  // A heading and aligned rows for each, with prefixed names.
  };

  // (prefix, namespace), as in sparql::Query::prefixes.
  using Prefixes = absl::Span<const std::pair<std::string, std::string>>;

  // Reads the value of --output: "json", "table", or nothing, which is JSON.
  static absl::StatusOr<Style> ParseStyle(std::string_view name);

  explicit NotificationPrinter(Style style) : style_(style) {}

  // Appends whole lines. Only a table uses `prefixes`.
  void Append(std::string_view event_id, const notification::Result& result, Prefixes prefixes,
              std::string& out) const;

  // The same, with all else that a server tells: the inbox, sequence, revisions, time and payload.
  void AppendInFull(const notification::Notification& notification, std::string_view inbox,
                    Prefixes prefixes, std::string& out) const;

  Style style() const { return style_; }

 private:
  Style style_;
};

}  // namespace owlpost::cli
