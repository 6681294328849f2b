#pragma once

// The index's third layer: the chains of one typed statement, by their value constraints.
//
// A bucket is an array of entries, which a statement scans at about a nanosecond each. When many of
// them have keys on the same route, they move to a partition: a table from the key's values to
// further buckets. A statement then follows the route once, and looks up the terms that it finds.

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/xsd/interval_index.h"
#include "services/matcher/index/keys.h"
#include "services/matcher/index/routes.h"
#include "services/matcher/index/typed_statement.h"

namespace owlpost::matcher {

// The bit that stands for a term in a 64-bit summary of a set of terms.
inline uint64_t BitOf(rdf::TermId term) { return uint64_t{1} << (term * 0x9E3779B1U >> 26); }

// One trigger of one subscription, with enough of its other demands to reject most near misses.
struct Entry {
  using Identity = std::pair<const Subscription*, TriggerId>;

  // What a term at the end of `route` must do.
  enum Test : uint16_t { kNothing, kLieInRange, kBeAmongTerms };
  static constexpr RouteId kMostRoutes = 1 << 14;

  struct Range {
    float low, high;
  };

  Identity identity() const { return {subscription, trigger}; }

  const Subscription* subscription = nullptr;
  std::array<Signature, 2> signatures = {kAlwaysSet, kAlwaysSet};
  TriggerId trigger = 0;
  Test test : 2 = kNothing;
  uint16_t route : 14 = 0;
  union {
    Range range;
    uint64_t term_bits = 0;
  };
};

struct Partition;

struct Bucket {
  // What only a large bucket needs.
  struct Annex {
    std::vector<Partition> partitions;
    absl::flat_hash_map<Entry::Identity, uint32_t> positions;  // Empty while a scan is quick.
  };

  bool empty() const;

  std::vector<Entry> entries;  // While they are few, in the order of chain ordering's queue.
  std::unique_ptr<Annex> annex;
  uint32_t next_split = 16;  // The size at which to look for partitions again.
  bool ordered = false;
};

struct Partition {
  size_t size() const { return by_code.size() + by_range.size(); }

  uint64_t key_name;
  RouteId route;
  KeyKind kind;
  absl::flat_hash_map<uint64_t, Bucket> by_code;
  xsd::IntervalIndex<Bucket> by_range;
  std::vector<uint8_t> lengths;  // Of the prefixes or pieces ever filed here, ascending.
};

inline bool Bucket::empty() const {
  return entries.empty() && (annex == nullptr || annex->partitions.empty());
}

}  // namespace owlpost::matcher
