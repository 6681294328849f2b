#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "common/rdf/dictionary.h"
#include "services/notifier/trackers/demands.h"

namespace owlpost::trackers {

// Finds the terms of a dictionary that fit a demand, so that a snapshot by prefix or by value costs
// what it selects. Each of its two orders is made when it is first needed, at 4 bytes a term, and
// from then on costs only the terms that are new. Thread-safe.
class TermOrder {
 public:
  explicit TermOrder(const rdf::Dictionary& dictionary) : dictionary_(dictionary) {}

  // Sorted ids that include every term which fits, with kNoTerm for the empty one. Nothing if there
  // are more than `most`, or if the demand is for a substring.
  std::optional<std::vector<rdf::TermId>> Find(const Demand& demand, size_t most);

 private:
  // The terms with ids in [begin, end) that an order has a place for, in that order.
  struct Run {
    rdf::TermId begin = 0;
    rdf::TermId end = 0;
    std::vector<rdf::TermId> ids;
  };
  struct Order {
    std::mutex mutex;
    std::vector<Run> runs;  // Each is over twice as wide as the next.
  };

  void Extend(Order& order, Key::Kind kind) const;
  bool AddFitting(const Key& key, size_t most, std::vector<rdf::TermId>& ids);

  const rdf::Dictionary& dictionary_;
  Order by_text_;
  Order by_value_;
};

}  // namespace owlpost::trackers
