#include "common/rdf/formats/sinks.h"

#include <algorithm>
#include <string>

#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

std::string EventId(Term graph, const EventOptions& options) {
  if (graph.empty()) return options.name;
  return graph.is_blank() ? Cat("_:", graph.text()) : std::string(graph.text());
}

}  // namespace

bool IsFull(const EventBatch& batch, const EventOptions& options) {
  constexpr size_t kManyTriples = size_t{1} << 15;
  return batch.events.size() >= options.batch_size || batch.triples.size() >= kManyTriples;
}

absl::Status HandOver(EventBatch& batch, EventConsumer consume) {
  absl::Status status = batch.events.empty() ? absl::OkStatus() : consume(batch);
  batch.terms.Clear();
  batch.triples.clear();
  batch.events.clear();
  return status;
}

absl::Status QuadSink::SetGraph(Term graph) {
  graph_ = OwnedTerm(graph);
  graph_id_ = kNoTerm;
  return absl::OkStatus();
}

absl::Status QuadSink::Store(const Triple& triple) {
  if (graph_id_ == kNoTerm && !graph_.term().empty()) graph_id_ = part_.terms.Intern(graph_);
  part_.quads.push_back({triple, graph_id_});
  return part_.quads.size() < part_size_ ? absl::OkStatus() : Finish();
}

absl::Status QuadSink::Finish() {
  if (!part_.quads.empty()) RETURN_IF_ERROR(consume_(part_));
  part_.terms.Clear();
  part_.quads.clear();
  graph_id_ = kNoTerm;
  UseTable(part_.terms);
  return absl::OkStatus();
}

absl::Status GroupingEventSink::SetGraph(Term graph) {
  const size_t known = graphs_.size();
  const size_t event = graphs_.Intern(graph) - 1;
  if (event == known) {
    if (held_.empty() || IsFull(held_.back().batch, options_)) {
      held_.emplace_back().first_event = event;
    }
    Select(held_.back());
    const auto end = static_cast<uint32_t>(current_->batch.triples.size());
    current_->batch.events.push_back({EventId(graph, options_), end, end});
  } else {
    Select(*std::prev(std::ranges::upper_bound(held_, event, {}, &HeldBatch::first_event)));
  }
  event_ = event - current_->first_event;
  return absl::OkStatus();
}

void GroupingEventSink::Select(HeldBatch& held) {
  if (std::exchange(current_, &held) != &held) UseTable(held.batch.terms);
}

absl::Status GroupingEventSink::Store(const Triple& triple) {
  EventBatch& batch = current_->batch;
  if (event_ + 1 == batch.events.size()) {
    batch.triples.push_back(triple);
    ++batch.events.back().end;
  } else {
    current_->late.emplace_back(event_, triple);
  }
  return absl::OkStatus();
}

void GroupingEventSink::HeldBatch::MergeLateTriples() {
  if (late.empty()) return;
  std::ranges::stable_sort(late, {}, &std::pair<size_t, Triple>::first);
  std::vector<Triple> merged;
  auto next = late.begin();
  for (size_t n = 0; n < batch.events.size(); ++n) {
    EventBatch::Event& event = batch.events[n];
    const absl::Span<const Triple> early = batch.TriplesOf(event);
    event.begin = merged.size();
    merged.insert(merged.end(), early.begin(), early.end());
    for (; next != late.end() && next->first == n; ++next) merged.push_back(next->second);
    event.end = merged.size();
  }
  batch.triples = std::move(merged);
}

absl::Status GroupingEventSink::Finish() {
  graphs_ = TermTable();
  for (; !held_.empty(); held_.pop_front()) {
    held_.front().MergeLateTriples();
    RETURN_IF_ERROR(consume_(held_.front().batch));
  }
  return absl::OkStatus();
}

absl::Status StreamingEventSink::SetGraph(Term graph) {
  if (state_ != State::kBetweenEvents && graph == graph_.term()) return absl::OkStatus();
  EndEvent();
  if (IsFull(batch_, options_)) RETURN_IF_ERROR(HandOverEndedEvents());
  graph_ = OwnedTerm(graph);
  state_ = State::kInEvent;
  return absl::OkStatus();
}

absl::Status StreamingEventSink::Store(const Triple& triple) {
  if (state_ == State::kInEvent) batch_.triples.push_back(triple);
  return absl::OkStatus();
}

absl::Status StreamingEventSink::Reject(const absl::Status& error, bool spoils_graph) {
  if (!options_.on_bad_event) return error;
  if (!spoils_graph || state_ == State::kBetweenEvents) {
    options_.on_bad_event(error);
  } else if (std::exchange(state_, State::kInSpoiledEvent) == State::kInEvent) {
    batch_.triples.resize(EventBegin());
    options_.on_bad_event(At(Cat("event ", Excerpt(EventId(graph_, options_))), error));
  }
  return absl::OkStatus();
}

absl::Status StreamingEventSink::Pause(bool graph_closed) {
  if (graph_closed) EndEvent();
  return batch_.events.empty() ? absl::OkStatus() : HandOverEndedEvents();
}

void StreamingEventSink::EndEvent() {
  if (std::exchange(state_, State::kBetweenEvents) != State::kInEvent) return;
  const auto end = static_cast<uint32_t>(batch_.triples.size());
  batch_.events.push_back({EventId(graph_, options_), EventBegin(), end});
}

absl::Status StreamingEventSink::HandOverEndedEvents() {
  // An event that is still open moves to the next batch.
  EventBatch next;
  const auto move = [&](TermId id) { return next.terms.Intern(batch_.terms[id]); };
  for (size_t n = EventBegin(); n < batch_.triples.size(); ++n) {
    const auto [s, p, o] = batch_.triples[n];
    next.triples.push_back({move(s), move(p), move(o)});
  }
  batch_.triples.resize(EventBegin());
  RETURN_IF_ERROR(HandOver(batch_, consume_));
  if (!next.triples.empty()) batch_ = std::move(next);
  UseTable(batch_.terms);
  return absl::OkStatus();
}

}  // namespace owlpost::rdf
