#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "services/matcher/chains/chain.h"

namespace owlpost::matcher {

// One move of a chain's join: match a node, then test the filters that it makes decidable.
struct Step {
  const Node* node;
  uint32_t filters_end = 0;  // This step's filters follow the last one's, in Trigger::filters.
};

// A way from the head's statement to another end of a node, along which an index can look ahead.
struct Reach {
  // The first three reaches are the statement's own terms.
  enum : uint8_t { kSubject, kPredicate, kObject, kRoots };

  const Node* node = nullptr;
  Operand end;
  uint8_t from = 0;  // An earlier reach.
  uint8_t depth = 0;
  bool forward = true;
};

// A chain as it is run when a statement of the event matches one of its nodes, the head.
struct Trigger {
  const Node& head() const { return *steps[0].node; }

  const Chain* chain = nullptr;

  // The head, then the nodes in decreasing order of selectivity. Unless the join is the whole
  // query, it stops at the first step that binds a visible variable, to seed the evaluator with.
  std::vector<Step> steps;
  std::vector<const sparql::Expression*> filters;
  std::vector<Reach> reaches;
};

struct TriggerOptions {
  bool whole_query = false;
  std::span<const sparql::Expression> filters;  // Only with `whole_query`.
  bool selectivity_order = true;
};

// The result points into `chain`.
Trigger CompileTrigger(const Chain& chain, size_t head, const TriggerOptions& options);

}  // namespace owlpost::matcher
