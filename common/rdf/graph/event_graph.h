#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/rdf/triple.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::rdf {

// An expanded event: a small set of triples that only grows, and is cleared for the next event
// without freeing memory. Triples keep their order of arrival, so it is also the reasoner's queue.
//
// Searches visit the triples' positions, until `visit` returns false, and return false if they were
// stopped. A visitor may add triples; that search does not visit them. Indexes are built on first
// use, so even const methods need exclusive access.
class EventGraph {
 public:
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  EventGraph();

  uint32_t size() const { return entries_.size(); }
  Triple operator[](uint32_t at) const { return entries_[at].triple; }

  // Whether the closure of the knowledge holds this triple too. Whoever fills the graph marks it.
  bool is_stored(uint32_t at) const { return entries_[at].stored; }
  void MarkStored(uint32_t at) { entries_[at].stored = true; }

  // Returns false if the triple was there already.
  bool Add(const Triple& triple) {
    if (entries_.size() * 4 >= mask_) Grow();
    Slot& slot = SlotFor(kSpo, triple);
    if (slot.epoch == epoch_) return false;
    slot = {epoch_, size()};
    entries_.push_back({triple});
    return true;
  }

  uint32_t PositionOf(const Triple& triple) const {
    const Slot& slot = SlotFor(kSpo, triple);
    return slot.epoch == epoch_ ? slot.newest : kAbsent;
  }
  bool Contains(const Triple& triple) const { return PositionOf(triple) != kAbsent; }

  template <typename Visit>
  bool WithSubject(TermId s, TermId p, Visit&& visit) const {
    return Walk(kSp, {s, p, kNoTerm}, visit);
  }

  template <typename Visit>
  bool WithObject(TermId p, TermId o, Visit&& visit) const {
    return Walk(kPo, {kNoTerm, p, o}, visit);
  }

  // kNoTerm in `pattern` matches any term, but an open predicate skips vocab::kInternalType.
  template <typename Visit>
  bool Find(const Triple& pattern, Visit&& visit) const {
    const bool s = pattern.s != kNoTerm, p = pattern.p != kNoTerm, o = pattern.o != kNoTerm;
    if (s && p && o) {
      const uint32_t at = PositionOf(pattern);
      return at == kAbsent || visit(at);
    }
    if (p) return Walk(s ? kSp : o ? kPo : kP, pattern, visit);
    const auto visit_listed = [&](uint32_t at) {
      const Triple& triple = entries_[at].triple;
      return triple.p == vocab::kInternalType || !Matches(pattern, triple) || visit(at);
    };
    if (s || o) return Walk(s ? kS : kO, pattern, visit_listed);
    for (uint32_t at = 0, end = size(); at < end; ++at) {
      if (!visit_listed(at)) return false;
    }
    return true;
  }

  void Clear();

 private:
  // Each index chains together the triples that agree on these positions.
  enum Index { kSp, kPo, kP, kS, kO, kSpo, kIndexes };

  struct Entry {
    Triple triple;
    std::array<uint32_t, kSpo> older;
    bool stored = false;
  };

  // Empty unless `epoch` is the current one, so that Clear() need not touch it.
  struct Slot {
    uint32_t epoch = 0;
    uint32_t newest = 0;
  };

  static Triple KeyOf(Index index, const Triple& t) {
    return {index == kSp || index == kS || index == kSpo ? t.s : kNoTerm,
            index == kS || index == kO ? kNoTerm : t.p,
            index == kPo || index == kO || index == kSpo ? t.o : kNoTerm};
  }

  [[gnu::always_inline]] Slot& SlotFor(Index index, const Triple& triple) const {
    const Triple key = KeyOf(index, triple);
    const uint64_t mixed =
        key.s * 0x9E3779B97F4A7C15 + key.p * 0xC2B2AE3D27D4EB4F + key.o * 0xD6E8FEB86659FD93;
    Slot* slots = slots_[index].data();
    for (size_t at = mixed >> shift_;; at = (at + 1) & mask_) {
      Slot& slot = slots[at];
      if (slot.epoch != epoch_ || KeyOf(index, entries_[slot.newest].triple) == key) return slot;
    }
  }

  template <typename Visit>
  [[gnu::always_inline]] bool Walk(Index index, const Triple& pattern, Visit& visit) const {
    if (indexed_[index] != size()) CatchUp(index);
    const Slot slot = SlotFor(index, pattern);
    if (slot.epoch != epoch_) return true;
    for (uint32_t at = slot.newest; at != kAbsent; at = entries_[at].older[index]) {
      if (!visit(at)) return false;
    }
    return true;
  }

  void CatchUp(Index index) const;
  template <Index kIndex>
  void LinkNewEntries() const;
  void Grow();
  void Resize(int bits);

  mutable std::vector<Entry> entries_;
  mutable std::array<std::vector<Slot>, kIndexes> slots_;
  mutable std::array<uint32_t, kSpo> indexed_ = {};
  uint32_t epoch_ = 1;
  size_t mask_ = 0;
  int shift_ = 0;
};

}  // namespace owlpost::rdf
