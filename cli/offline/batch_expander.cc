#include "cli/offline/batch_expander.h"

#include "cli/output/report_printer.h"

namespace owlpost::cli {

EventProblems BatchExpander::ForEachWorld(const rdf::EventBatch& batch, WorldVisitor visit) {
  terms_.Reset();
  terms_.AddEventTerms(batch.terms, ids_);
  reasoner::PrefetchFacts(snapshot_, ids_);
  EventProblems problems;
  std::vector<reasoner::Contradiction> contradictions;
  for (const rdf::EventBatch::Event& event : batch.events) {
    stated_.clear();
    for (const rdf::Triple& triple : batch.TriplesOf(event))
      stated_.push_back(rdf::Renumber(triple, ids_));
    contradictions.clear();
    const absl::Status status =
        expander_.Expand(snapshot_, terms_, stated_, expanded_, contradictions);
    for (const reasoner::Contradiction& contradiction : contradictions) {
      problems.messages.push_back(Cat("event ", event.id, ": ", Describe(contradiction)));
    }
    if (status.ok()) {
      visit(event, rdf::World(snapshot_.knowledge, expanded_, terms_));
    } else {
      problems.messages.push_back(Cat("event ", event.id, ": ", status.message()));
      ++problems.failed_events;
    }
  }
  return problems;
}

absl::Status FailedEventsStatus(size_t failed_events) {
  if (failed_events == 0) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      Cat(failed_events, failed_events == 1 ? " event" : " events", " could not be expanded"));
}

}  // namespace owlpost::cli
