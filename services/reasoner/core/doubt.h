#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "services/reasoner/core/fact_store.h"
#include "services/reasoner/core/rules/runner.h"

namespace owlpost::reasoner {

class Materializer;

// All that may no longer follow. Whatever else the store holds still does.
struct Doubts {
  std::vector<Triple> triples;
  std::vector<TermId> groups;  // By their representatives.
};

// Follows the consequences of `suspects`, which were given and are no longer. Unlike plain
// delete-and-rederive, it stops at a triple that a short search proves from what is still given. So
// removing one of a sensor's readings does not doubt all that follows from its being a sensor.
Doubts FindDoubts(const Materializer& materializer, absl::Span<const Triple> suspects);

// Visits the premises of each way that one rule gives `triple`, until `visit` returns false.
bool ForEachSupport(const FactStore& store, const Runner<FactStore>& runner, const Triple& triple,
                    absl::FunctionRef<bool(absl::Span<const Triple>)> visit);

// Visits the listed triples that have `name` as their predicate or their class.
void ForEachUseAsVocabulary(const Facts& facts, TermId name,
                            absl::FunctionRef<void(const Triple&)> visit);

}  // namespace owlpost::reasoner
