#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "common/rdf/triple.h"

namespace owlpost::live {

// A term, or kNoTerm, for each variable of a query.
using Binding = absl::InlinedVector<rdf::TermId, 8>;

// Where a query's solutions may have changed: each one that did extends one of these bindings.
class Seeds {
 public:
  // Any solution may have changed, or the bindings were too many to be worth keeping.
  bool everything() const { return everything_; }
  const absl::flat_hash_set<Binding>& bindings() const { return bindings_; }

  void Add(std::span<const rdf::TermId> binding) {
    constexpr size_t kMostCells = size_t{1} << 18;
    if (everything_) return;
    const bool binds_nothing = std::ranges::all_of(binding, [](rdf::TermId id) { return id == 0; });
    if (binds_nothing || bindings_.size() * binding.size() > kMostCells) return AddEverything();
    bindings_.emplace(binding.begin(), binding.end());
  }

  void AddAll(const Seeds& other) {
    if (other.everything_) return AddEverything();
    for (const Binding& binding : other.bindings_) Add(binding);
  }

  void AddEverything() {
    everything_ = true;
    bindings_ = {};
  }

 private:
  bool everything_ = false;
  absl::flat_hash_set<Binding> bindings_;
};

}  // namespace owlpost::live
