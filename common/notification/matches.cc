#include "common/notification/matches.h"

#include "common/notification/wire.h"

namespace owlpost::notification {
namespace {

constexpr uint64_t kEventRecord = 0;
constexpr uint64_t kMatchRecord = 1;

}  // namespace

void AppendMatchedEvent(uint64_t sequence, std::string_view encoded_event, std::string& matches) {
  wire::AppendNumber(kEventRecord, matches);
  wire::AppendNumber(sequence, matches);
  wire::AppendBytes(encoded_event, matches);
}

void AppendMatch(std::string_view inbox, std::string_view encoded_result, std::string& matches) {
  wire::AppendNumber(kMatchRecord, matches);
  wire::AppendBytes(inbox, matches);
  wire::AppendBytes(encoded_result, matches);
}

absl::Status ReadMatches(std::string_view matches, absl::FunctionRef<void(const Match&)> visit) {
  Match match{};
  for (wire::Reader in(matches); !in.done();) {
    const uint64_t kind = in.Number();
    if (kind == kEventRecord) {
      match.sequence = in.Number();
      match.event = in.Bytes();
      if (in.ok()) continue;
    } else if (kind == kMatchRecord && match.event.data() != nullptr) {
      match.inbox = in.Bytes();
      match.result = in.Bytes();
      if (in.ok() && !match.inbox.empty()) {
        visit(match);
        continue;
      }
    }
    return absl::InvalidArgumentError("a batch of matches is malformed");
  }
  return absl::OkStatus();
}

}  // namespace owlpost::notification
