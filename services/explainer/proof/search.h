#pragma once

#include "absl/container/flat_hash_map.h"
#include "services/explainer/proof/derivation.h"

namespace owlpost::explainer {

// Where a search gets its facts and its rules from.
class Theory {
 public:
  virtual ~Theory() = default;

  // Whether `goal` needs no proof.
  virtual bool IsGiven(const Triple& goal) const = 0;

  // Visits ways to derive `goal`. They may be circular, or have a premise that cannot be proved.
  virtual void ForEachDerivation(const Triple& goal, Effort& effort, DerivationVisitor visit) = 0;
};

// The derivation that each proved goal uses. Following premises always ends at given goals.
using Proofs = absl::flat_hash_map<Triple, Derivation>;

// Adds a proof of `goal` to `proofs`, building on those that are there. Returns false if it finds
// none in `steps`, which it reduces by what it spends.
//
// The closure keeps no record of how it was derived, so this works backwards from the goal, breadth
// first, until the goal is connected to given ones. Among the derivations seen by then it picks the
// smallest tree, by Knuth's generalisation of Dijkstra's algorithm, which also rules out circles.
bool FindProof(Theory& theory, const Triple& goal, int64_t& steps, Proofs& proofs);

}  // namespace owlpost::explainer
