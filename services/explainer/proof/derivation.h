#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/reasoner/core/schema/ids.h"

namespace owlpost::explainer {

using rdf::kNoTerm;
using rdf::TermId;
using rdf::Triple;
namespace vocab = rdf::vocab;

// A goal is a triple to prove, and may have the reasoner's private ids. Checks of values are goals
// too, under two private predicates of our own.
inline constexpr TermId kHasSameValue = reasoner::kFirstHelper | ((TermId{1} << 29) - 1);
inline constexpr TermId kIsInRange = kHasSameValue - 1;  // Its object is the range's own term.

// One way to get a goal from others.
struct Derivation {
  const char* rule = nullptr;  // Null if it only restates its premises, and so is not shown.
  std::vector<Triple> premises;
};

// Returns false to stop.
using DerivationVisitor = absl::FunctionRef<bool(const Derivation&)>;

// How hard a search for a proof may try.
struct Effort {
  bool Spend(int64_t cost = 1) { return (steps -= cost) >= 0; }
  bool exhausted() const { return steps < 0; }

  int64_t steps = 0;
  size_t width = 0;       // The most derivations of one goal that are looked at.
  bool narrowed = false;  // Whether that has left any out.
};

}  // namespace owlpost::explainer
