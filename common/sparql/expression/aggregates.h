#pragma once

#include <cstdint>
#include <string>

#include "common/base/arena.h"
#include "common/rdf/term_scope.h"
#include "common/rdf/xsd/value.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Folds the values of one group into one aggregate. DISTINCT is left to the caller, who adds each
// term once. MIN, MAX and SAMPLE give the same term in whatever order the values come.
class Accumulator {
 public:
  // Both must outlive it, and `terms` must not be reset meanwhile.
  Accumulator(const Aggregate& aggregate, rdf::TermScope& terms)
      : aggregate_(&aggregate), terms_(&terms) {}

  // kNoTerm stands for an error or an unbound variable. For COUNT(*), add any other id.
  void Add(rdf::TermId id);

  // Returns kNoTerm for an error.
  rdf::TermId Finish();

 private:
  void Keep(rdf::TermId id, int direction);
  void Concatenate(rdf::Term term);

  const Aggregate* aggregate_;
  rdf::TermScope* terms_;
  bool failed_ = false;
  int64_t count_ = 0;
  rdf::TermId best_ = rdf::kNoTerm;
  xsd::Value value_ = xsd::Value::Integer(0);  // The sum, or the value of `best_`.
  std::string text_;
  Arena arena_;
};

}  // namespace owlpost::sparql
