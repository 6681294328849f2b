#pragma once

#include <vector>

#include "services/explainer/core/inquiry.h"
#include "services/explainer/core/outline.h"

namespace owlpost::explainer {

// Where the search for a partial match starts.
struct Start {
  Row row;              // What is bound already.
  bool within = false;  // Whether the pattern's filters see that, as in an EXISTS.
  bool needs_news = false;
};

// The most parts of an outline that hold together.
struct Furthest {
  using State = explanation::Step::State;

  bool Holds(size_t part) const { return states[part] == State::kHolds; }
  size_t Count(State state) const { return std::ranges::count(states, state); }
  std::vector<bool> Kept() const;

  Start start;
  std::vector<State> states;  // By part.
  std::vector<Row> rows;      // A few solutions of the parts that hold, or else the start's row.
};

// A few solutions of `pattern`, from `start`. They bind its variables too.
Solutions SolveFrom(Inquiry& inquiry, const Start& start, sparql::Pattern pattern);

// Adds the parts one at a time, each next to those that hold, and sets aside each one that leaves
// no solution. A part that only such a one leads to is not reached.
Furthest Advance(Inquiry& inquiry, const Outline& outline, const Start& start);

// The same from the best place in the event: its news if a part matches any, or else its terms.
Furthest AdvanceFromEvent(Inquiry& inquiry, const Outline& outline);

}  // namespace owlpost::explainer
