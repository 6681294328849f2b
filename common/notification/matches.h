#pragma once

// The matches of one published batch, as the reasoner hands them to the notifier. They are a run of
// records in varints and length-prefixed bytes:
//
//   an event:  0, its number in the publisher's sequence, the encoded Event
//   a match:   1, the inbox's name, the encoded Result; it belongs to the event before it

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace owlpost::notification {

// Call it in the publisher's order, and only for an event that matched. If its subscriptions want
// different payloads, append it once for each payload, followed by the matches that want that one.
void AppendMatchedEvent(uint64_t sequence, std::string_view encoded_event, std::string& matches);
void AppendMatch(std::string_view inbox, std::string_view encoded_result, std::string& matches);

struct Match {
  uint64_t sequence;
  std::string_view event;  // Matches that share an event share this very view.
  std::string_view inbox;
  std::string_view result;
};

absl::Status ReadMatches(std::string_view matches, absl::FunctionRef<void(const Match&)> visit);

}  // namespace owlpost::notification
