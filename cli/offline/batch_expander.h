#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "cli/offline/offline_knowledge.h"
#include "common/rdf/batch.h"
#include "common/rdf/graph/world.h"

namespace owlpost::cli {

// What the events of one batch gave rise to, apart from results.
struct EventProblems {
  std::vector<std::string> messages;  // Contradictions and failures, each naming its event.
  size_t failed_events = 0;
};

// Expands a batch's events one after another. Keep one for each thread.
class BatchExpander {
 public:
  using WorldVisitor = absl::FunctionRef<void(const rdf::EventBatch::Event&, const rdf::World&)>;

  explicit BatchExpander(const OfflineKnowledge& knowledge)
      : snapshot_(*knowledge.snapshot), terms_(*knowledge.dictionary) {}

  // An event that cannot be expanded fails alone.
  EventProblems ForEachWorld(const rdf::EventBatch& batch, WorldVisitor visit);

  rdf::TermScope& terms() { return terms_; }

  // The triples of the event being visited, as it was published.
  const std::vector<rdf::Triple>& stated() const { return stated_; }

 private:
  const reasoner::Snapshot& snapshot_;
  rdf::TermScope terms_;
  reasoner::Expander expander_;
  std::vector<rdf::TermId> ids_;
  std::vector<rdf::Triple> stated_;
  rdf::EventGraph expanded_;
};

// The error that a command ends with if any event failed.
absl::Status FailedEventsStatus(size_t failed_events);

}  // namespace owlpost::cli
