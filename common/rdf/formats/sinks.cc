#include "common/rdf/formats/sinks.h"

#include <algorithm>
#include <string>
#include <utility>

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

void EndEventIn(EventBatch& batch, std::string id) {
  const uint32_t begin = batch.events.empty() ? 0 : batch.events.back().end;
  batch.events.push_back({std::move(id), begin, static_cast<uint32_t>(batch.triples.size())});
}

void CopyTriples(const TermTable& from, absl::Span<const Triple> triples, TermTable& to,
                 std::vector<Triple>& copies) {
  const auto copy = [&](TermId id) { return to.Intern(from[id], from.hash(id)); };
  for (const auto& [s, p, o] : triples) copies.push_back({copy(s), copy(p), copy(o)});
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
  while (measured_ < part_.terms.size()) term_bytes_ += part_.terms[++measured_].bytes().size();
  const size_t size = std::max(part_.quads.size(), term_bytes_ / kTermBytesForAQuad);
  return size < part_size_ ? absl::OkStatus() : Finish();
}

absl::Status QuadSink::Finish() {
  if (!part_.quads.empty()) RETURN_IF_ERROR(consume_(part_));
  part_.terms.Clear();
  part_.quads.clear();
  measured_ = term_bytes_ = 0;
  graph_id_ = kNoTerm;
  UseTable(part_.terms);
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

absl::Status StreamingEventSink::Reject(const absl::Status& error, Blame blame) {
  if (!options_.on_bad_event) return error;
  if (drop_) {
    if (blame != Blame::kThisGraph || state_ == State::kBetweenEvents) return error;
    drop_(EventId(graph_, options_));
  }
  if (blame == Blame::kNoKnownGraph || state_ == State::kBetweenEvents) {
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
  EndEventIn(batch_, EventId(graph_, options_));
}

absl::Status StreamingEventSink::HandOverEndedEvents() {
  // An event that is still open moves to the next batch.
  EventBatch next;
  CopyTriples(batch_.terms, absl::MakeSpan(batch_.triples).subspan(EventBegin()), next.terms,
              next.triples);
  batch_.triples.resize(EventBegin());
  RETURN_IF_ERROR(HandOver(batch_, consume_));
  if (!next.triples.empty()) batch_ = std::move(next);
  UseTable(batch_.terms);
  return absl::OkStatus();
}

}  // namespace owlpost::rdf
