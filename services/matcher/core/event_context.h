#pragma once

#include "absl/time/time.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/evaluate/evaluator.h"
#include "services/matcher/core/linked_nodes.h"
#include "services/matcher/core/matcher.h"

namespace owlpost::matcher {

// What the six stages share while they work on one event.
struct EventContext {
  sparql::Evaluation EvaluationOf(const sparql::Plan& plan, const rdf::TermId* constants,
                                  sparql::Budget& budget) const {
    return {.plan = &plan,
            .constants = constants,
            .dataset = world,
            .terms = terms,
            .now = now,
            .budget = &budget};
  }

  const rdf::World* world = nullptr;
  rdf::TermScope* terms = nullptr;
  absl::Time now;
  Methods methods;
  LinkedNodes nodes;
  sparql::Evaluator evaluator;
};

}  // namespace owlpost::matcher
