#include "services/reasoner/batch/match_merger.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/notification/codec.h"
#include "common/notification/matches.h"

namespace owlpost::reasoner {
namespace {

constexpr size_t kDeliveryBytes = size_t{4} << 20;

// `first_event` is what the answer should start with.
absl::Status CheckAnswer(const cluster::v1::MatchResponse& answer, uint32_t first_event) {
  if (answer.end_event() > first_event && answer.payloads_size() == answer.events_size() &&
      answer.ends_size() == answer.events_size() && std::ranges::is_sorted(answer.ends()) &&
      (answer.ends().empty() || *answer.ends().rbegin() == answer.records().size())) {
    return absl::OkStatus();
  }
  return absl::InternalError("a shard's answer is malformed");
}

}  // namespace

absl::StatusOr<uint64_t> MatchMerger::Merge(const Batch& batch,
                                            absl::Span<const cluster::v1::MatchResponse> answers,
                                            AskAgain ask_again, Send send) {
  for (const auto& answer : answers) RETURN_IF_ERROR(CheckAnswer(answer, 0));
  ranges_.assign(answers.size(), {});
  has_expanded_terms_ = false;
  matches_.clear();
  uint64_t count = 0;
  for (uint32_t event = 0; event < batch.events.size(); ++event) {
    uint32_t wanted = 0;  // A bit for each kind of payload.
    for (uint32_t shard = 0; shard < answers.size(); ++shard) {
      const cluster::v1::MatchResponse& answer = answers[shard];
      auto& [begin, end] = ranges_[shard];
      if (event == answer.end_event()) {
        RETURN_IF_ERROR(ask_again(shard, event));
        RETURN_IF_ERROR(CheckAnswer(answer, event));
        end = 0;
      }
      for (begin = end; end < answer.events_size() && answer.events(end) == event; ++end) {
        wanted |= 1U << (answer.payloads(end) & 31);
      }
      count += end - begin;
    }
    for (const v1::Payload payload : {v1::PAYLOAD_EVENT, v1::PAYLOAD_EXPANDED, v1::PAYLOAD_NONE}) {
      if ((wanted >> payload & 1) == 0) continue;
      RETURN_IF_ERROR(AppendEvent(batch, event, payload));
      for (uint32_t shard = 0; shard < answers.size(); ++shard) {
        AppendMatches(answers[shard], ranges_[shard], payload);
      }
    }
    if (matches_.size() >= (event + 1 < batch.events.size() ? kDeliveryBytes : 1)) {
      RETURN_IF_ERROR(send(matches_));
      matches_.clear();
    }
  }
  return count;
}

absl::Status MatchMerger::AppendEvent(const Batch& batch, uint32_t position, v1::Payload payload) {
  const Batch::Event before = position == 0 ? Batch::Event() : batch.events[position - 1];
  const Batch::Event& event = batch.events[position];
  payload_.clear();
  if (payload == v1::PAYLOAD_EVENT) {
    for (uint32_t at = before.stated_end; at < event.stated_end; ++at) {
      const auto& [s, p, o] = batch.stated[at];
      for (const rdf::TermId id : {s, p, o}) payload_.push_back(batch.terms[id]);
    }
  } else if (payload == v1::PAYLOAD_EXPANDED) {
    if (!std::exchange(has_expanded_terms_, true)) {
      RETURN_IF_ERROR(expanded_terms_.Read(batch.request.terms()));
    }
    for (uint32_t at = 3 * before.expanded_end; at < 3 * event.expanded_end; at += 3) {
      const auto term = [&](uint32_t n) { return expanded_terms_[batch.request.triples(at + n)]; };
      // Only vocab::kInternalType is a blank predicate, and X does not list its triples.
      if (!term(1).is_blank()) payload_.insert(payload_.end(), {term(0), term(1), term(2)});
    }
  }
  event_.clear();
  notification::Encode(
      notification::Event{
          .id = std::string_view(batch.ids).substr(before.id_end, event.id_end - before.id_end),
          .knowledge_revision = batch.request.revisions().knowledge(),
          .subscription_revision = batch.request.revisions().subscriptions(),
          .accepted_micros = batch.request.accepted_micros(),
          .payload = payload_},
      event_);
  notification::AppendMatchedEvent(event.sequence, event_, matches_);
  return absl::OkStatus();
}

void MatchMerger::AppendMatches(const cluster::v1::MatchResponse& answer, Range range,
                                v1::Payload payload) {
  for (int at = range.begin; at < range.end; ++at) {
    if (answer.payloads(at) != payload) continue;
    const size_t begin = at == 0 ? 0 : answer.ends(at - 1);
    matches_.append(answer.records(), begin, answer.ends(at) - begin);
  }
}

}  // namespace owlpost::reasoner
