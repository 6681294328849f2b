#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/explanation/explanation.h"
#include "common/rdf/graph/event_graph.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/results/results.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::explainer {

// Expands one event, and says where each triple of its world comes from. The reasoner keeps no
// record for this, so it costs nothing until it is asked. Not thread-safe.
class Prover {
 public:
  // The work that the search for one proof may do, and that all the searches together may.
  static constexpr int64_t kStepsPerProof = 3'000'000;
  static constexpr int64_t kStepsInAll = 12'000'000;

  // It appends to `statements`. The arguments must outlive it.
  Prover(const reasoner::Snapshot& snapshot, const rdf::TermScope& terms,
         sparql::PrefixList prefixes, std::vector<explanation::Statement>& statements);
  ~Prover();

  // As reasoner::Expander::Expand(). Call it once, first. `expanded` must outlive the Prover.
  absl::Status Expand(absl::Span<const rdf::Triple> event, rdf::EventGraph& expanded,
                      std::vector<reasoner::Contradiction>& contradictions);

  // The statement for a triple of the world, with its proof if it is inferred. What follows from
  // the event and the schema alone is traced to the event, even if the knowledge holds it too.
  explanation::StatementId Trace(const rdf::Triple& triple);

  // The same for a triple of the knowledge's closure, by the knowledge alone.
  explanation::StatementId TraceInKnowledge(const rdf::Triple& triple);

  // As a user would write them.
  std::string Name(rdf::Term term) const;
  std::string Sentence(const rdf::Triple& triple) const;

  // What the likeliest of `individuals` lacks to be a `type`, by the definitions that lead to it.
  std::vector<explanation::Cause> WhyNotMember(absl::Span<const rdf::TermId> individuals,
                                               rdf::TermId type) const;

  // Whether one of them has a value of `property` that is only said to exist.
  std::vector<explanation::Cause> WhyNoValue(absl::Span<const rdf::TermId> individuals,
                                             rdf::TermId property);

  // Once `should_stop` says yes, which it is asked before each proof, nothing more is proved.
  void StopWhen(std::function<bool()> should_stop);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::explainer
