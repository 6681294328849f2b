#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/statement_sink.h"

// The ways in which statements become batches. Finish() hands over what is left.
namespace owlpost::rdf {

bool IsFull(const EventBatch& batch, const EventOptions& options);

// Makes an event of the triples that follow the batch's last one.
void EndEventIn(EventBatch& batch, std::string id);

// Appends `triples`, which are in the ids of `from`, to `copies`, in the ids of `to`.
void CopyTriples(const TermTable& from, absl::Span<const Triple> triples, TermTable& to,
                 std::vector<Triple>& copies);

// Gives `batch` to `consume` unless it has no event, and leaves it empty.
absl::Status HandOver(EventBatch& batch, EventConsumer consume);

// Quads, in parts of `part_size`.
class QuadSink : public StatementSink {
 public:
  QuadSink(size_t part_size, QuadConsumer consume) : part_size_(part_size), consume_(consume) {
    UseTable(part_.terms);
  }

  absl::Status SetGraph(Term graph) override;
  absl::Status Finish();

 private:
  absl::Status Store(const Triple& triple) override;

  // Long terms end a part early, so that it always fits in a request.
  static constexpr size_t kTermBytesForAQuad = 512;

  const size_t part_size_;
  const QuadConsumer consume_;
  QuadBatch part_;
  TermId measured_ = 0;  // The last term that `term_bytes_` counts.
  size_t term_bytes_ = 0;
  OwnedTerm graph_;
  TermId graph_id_ = kNoTerm;
};

// The triples of all graphs, added to a batch.
class TripleSink : public StatementSink {
 public:
  explicit TripleSink(EventBatch& batch) : triples_(batch.triples) { UseTable(batch.terms); }

  absl::Status SetGraph(Term) override { return absl::OkStatus(); }

 private:
  absl::Status Store(const Triple& triple) override {
    triples_.push_back(triple);
    return absl::OkStatus();
  }

  std::vector<Triple>& triples_;
};

// One event for each run of statements in the same graph.
class StreamingEventSink : public StatementSink {
 public:
  StreamingEventSink(const EventOptions& options, EventConsumer consume)
      : options_(options), consume_(consume) {
    UseTable(batch_.terms);
  }

  absl::Status SetGraph(Term graph) override;
  absl::Status Reject(const absl::Status& error, Blame blame) override;
  absl::Status Pause(bool graph_closed) override;
  absl::Status Finish() { return Pause(true); }

  // For input in which a graph may have several runs: `drop` hears the id of each bad one. Bad
  // input that could belong to any graph then ends the reading.
  void OnBadRun(std::function<void(std::string id)> drop) { drop_ = std::move(drop); }

 private:
  enum class State { kBetweenEvents, kInEvent, kInSpoiledEvent };

  absl::Status Store(const Triple& triple) override;
  void EndEvent();
  absl::Status HandOverEndedEvents();
  uint32_t EventBegin() const { return batch_.events.empty() ? 0 : batch_.events.back().end; }

  const EventOptions& options_;
  const EventConsumer consume_;
  std::function<void(std::string id)> drop_;
  EventBatch batch_;
  OwnedTerm graph_;
  State state_ = State::kBetweenEvents;
};

}  // namespace owlpost::rdf
