#pragma once

#include <cstdint>
#include <vector>

#include "common/rdf/triple.h"
#include "services/matcher/chains/chain.h"

namespace owlpost::matcher {

// Guesses how often events will match a node, from how often subscriptions name its parts: a value
// that many ask for is taken to be one that many events have. It affects only speed.
class Selectivity {
 public:
  // `weight` is 1 for a chain that comes, and -1 for one that goes.
  void Count(const Chain& chain, const rdf::TermId* constants, int weight);

  // A share of the events, good only for comparing the nodes of one chain.
  double Estimate(const Node& node, const Chain& chain, const rdf::TermId* constants) const;

 private:
  static size_t SlotOf(rdf::TermId predicate, rdf::TermId object);
  double Share(rdf::TermId predicate, rdf::TermId object) const;

  // Counts by hash. Collisions blur only those that are small anyway.
  std::vector<int32_t> mentions_ = std::vector<int32_t>(size_t{1} << 16);
};

}  // namespace owlpost::matcher
