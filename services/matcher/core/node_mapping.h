#pragma once

#include <algorithm>
#include <vector>

#include "services/matcher/chains/trigger.h"
#include "services/matcher/core/event_context.h"

namespace owlpost::matcher {

// Stages 4 and 5: maps each variable of a chain to the terms that it could take, then keeps those
// that are saturated, meaning that every arc at the variable agrees with them.
//
// That spares a join its dead ends. It wrongly accepts some cyclic patterns, so the join still has
// the last word.
class NodeMapping {
 public:
  enum class Outcome { kSaturated, kNoSolution, kTooWide };

  explicit NodeMapping(EventContext& context) : context_(context) {}

  // `row` has the head's variables bound. The trigger's nodes must all be plain triple patterns.
  Outcome Saturate(const Trigger& trigger, const rdf::TermId* constants,
                   const std::vector<rdf::TermId>& row, sparql::Budget& budget);

  // After kSaturated.
  bool Allows(Variable variable, rdf::TermId term) const {
    return terms_[variable].empty() || std::ranges::binary_search(terms_[variable], term);
  }

 private:
  struct Arc {
    Variable from;
    Operand to;
    rdf::TermId predicate;
    bool forward;
  };

  Outcome MapNodes(const Trigger& trigger, sparql::Budget& budget);
  Outcome MapFarEnd(const Arc& arc, sparql::Budget& budget);
  bool KeepSupported(const Arc& arc, sparql::Budget& budget);

  EventContext& context_;
  const rdf::TermId* constants_ = nullptr;
  std::vector<std::vector<rdf::TermId>> terms_;  // By variable, sorted. Empty if not mapped.
  std::vector<Arc> arcs_;
};

}  // namespace owlpost::matcher
