#pragma once

#include <array>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "common/rdf/graph/cow_set.h"
#include "common/rdf/triple.h"

namespace owlpost::rdf {

// The other two terms of a triple, packed so that edges sort by the first.
using Edge = uint64_t;
inline Edge MakeEdge(TermId first, TermId second) { return uint64_t{first} << 32 | second; }
inline TermId FirstOf(Edge edge) { return edge >> 32; }
inline TermId SecondOf(Edge edge) { return static_cast<TermId>(edge); }

// A copy-on-write array from a term to its edges, so that all that is known of a term sits together
// and is reached with no search. Like CowSet, the object is one pointer and owns nothing.
class EdgeIndex {
 public:
  CowSet<Edge> operator[](TermId term) const {
    if (root_ == nullptr) return {};
    const Middle* middle = root_->slots[term >> 24];
    if (middle == nullptr) return {};
    const Lower* lower = middle->slots[term >> 16 & 255];
    if (lower == nullptr) return {};
    const Leaf* leaf = lower->slots[term >> 8 & 255];
    return leaf == nullptr ? CowSet<Edge>() : leaf->slots[term & 255];
  }

  // Visits the terms that have edges, in order, until `visit` returns false.
  bool ForEachTerm(absl::FunctionRef<bool(TermId, CowSet<Edge>)> visit) const;

  bool Insert(TermId term, Edge edge, VersionedMemory& memory);
  bool Erase(TermId term, Edge edge, VersionedMemory& memory);
  void Clear(VersionedMemory& memory);

 private:
  template <typename Slot>
  struct Page {
    uint32_t born;
    std::array<Slot, 256> slots;
  };
  using Leaf = Page<CowSet<Edge>>;
  using Lower = Page<Leaf*>;
  using Middle = Page<Lower*>;

  CowSet<Edge>& Writable(TermId term, VersionedMemory& memory);

  Page<Middle*>* root_ = nullptr;
};

}  // namespace owlpost::rdf
