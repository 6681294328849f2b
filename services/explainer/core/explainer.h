#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/explanation/explanation.h"
#include "common/rdf/batch.h"
#include "common/sparql/algebra/algebra.h"
#include "services/matcher/core/matcher.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::explainer {

inline constexpr size_t kDefaultSolutions = 3;
inline constexpr size_t kMostSolutions = 1000;

struct Question {
  std::string subscription;  // Its name, to be shown.
  sparql::Query query;       // From ParseSubscription().
  const rdf::EventBatch& batch;
  const rdf::EventBatch::Event& event;         // One of the batch's.
  std::vector<std::string> dropped;            // The warnings that reading the event gave.
  reasoner::Mode mode = reasoner::Mode::kOwl;  // That of the snapshot's reasoner.
  matcher::Limits limits;
  absl::Time now;
  size_t solutions = kDefaultSolutions;  // How many to trace, up to kMostSolutions.
  std::function<bool()> is_cancelled = [] { return false; };
};

// Says why a subscription fires on an event, or why it does not. The verdict and the rows are those
// of a real Matcher that holds this one subscription. The rest takes a bounded amount of work, and
// says in a note where it had to stop.
//
// It changes nothing but `dictionary`, which gains the query's constants as it does by subscribing.
// Thread-safe. Fails with RESOURCE_EXHAUSTED if the event implies too much to be published,
// and with CANCELLED soon after the question is.
absl::StatusOr<explanation::Explanation> Explain(const reasoner::Snapshot& snapshot,
                                                 rdf::Dictionary& dictionary,
                                                 const Question& question);

}  // namespace owlpost::explainer
