#pragma once

#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/statement_sink.h"

// The ways in which statements become batches. Finish() hands over what is left.
namespace owlpost::rdf {

bool IsFull(const EventBatch& batch, const EventOptions& options);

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

  const size_t part_size_;
  const QuadConsumer consume_;
  QuadBatch part_;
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

// One event for each graph, wherever its statements are, in the order of the graphs' first ones.
class GroupingEventSink : public StatementSink {
 public:
  GroupingEventSink(const EventOptions& options, EventConsumer consume)
      : options_(options), consume_(consume) {}

  absl::Status SetGraph(Term graph) override;
  absl::Status Finish();

 private:
  struct HeldBatch {
    void MergeLateTriples();

    EventBatch batch;
    size_t first_event = 0;
    std::vector<std::pair<size_t, Triple>> late;  // By event: those met after it was left.
  };

  absl::Status Store(const Triple& triple) override;
  void Select(HeldBatch& held);

  const EventOptions& options_;
  const EventConsumer consume_;
  TermTable graphs_;  // The graph with the id n + 1 is event n.
  std::deque<HeldBatch> held_;
  HeldBatch* current_ = nullptr;
  size_t event_ = 0;  // Within the current batch.
};

// One event for each run of statements in the same graph.
class StreamingEventSink : public StatementSink {
 public:
  StreamingEventSink(const EventOptions& options, EventConsumer consume)
      : options_(options), consume_(consume) {
    UseTable(batch_.terms);
  }

  absl::Status SetGraph(Term graph) override;
  absl::Status Reject(const absl::Status& error, bool spoils_graph) override;
  absl::Status Pause(bool graph_closed) override;
  absl::Status Finish() { return Pause(true); }

 private:
  enum class State { kBetweenEvents, kInEvent, kInSpoiledEvent };

  absl::Status Store(const Triple& triple) override;
  void EndEvent();
  absl::Status HandOverEndedEvents();
  uint32_t EventBegin() const { return batch_.events.empty() ? 0 : batch_.events.back().end; }

  const EventOptions& options_;
  const EventConsumer consume_;
  EventBatch batch_;
  OwnedTerm graph_;
  State state_ = State::kBetweenEvents;
};

}  // namespace owlpost::rdf
