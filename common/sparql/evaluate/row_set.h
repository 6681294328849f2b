#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "common/sparql/evaluate/table.h"

namespace owlpost::sparql {

inline uint64_t MixHash(uint64_t hash, uint32_t cell) {
  hash = (hash + cell + 1) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

// Distinct rows of one width, numbered from 0 in order of arrival. Reset() keeps its memory, and
// takes constant time.
class RowSet {
 public:
  static constexpr uint32_t kAbsent = std::numeric_limits<uint32_t>::max();

  void Reset(size_t width) {
    rows_.Reset(width);
    slots_.assign(16, Slot());
  }

  // The row's number, and whether it is new.
  std::pair<uint32_t, bool> Insert(const rdf::TermId* row) {
    const uint32_t hash = HashOf(row);
    Slot& slot = slots_[Probe(row, hash)];
    if (slot.row != kAbsent) return {slot.row, false};
    slot = {hash, static_cast<uint32_t>(rows_.rows)};
    rows_.Add(row);
    if (rows_.rows * 2 > slots_.size()) Grow();
    return {rows_.rows - 1, true};
  }

  uint32_t Find(const rdf::TermId* row) const { return slots_[Probe(row, HashOf(row))].row; }

  size_t size() const { return rows_.rows; }
  const rdf::TermId* operator[](size_t row) const { return rows_[row]; }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t row = kAbsent;
  };

  uint32_t HashOf(const rdf::TermId* row) const {
    uint64_t hash = 0;
    for (size_t n = 0; n < rows_.width; ++n) hash = MixHash(hash, row[n]);
    return hash >> 32;
  }

  size_t Probe(const rdf::TermId* row, uint32_t hash) const {
    for (size_t at = hash;; ++at) {
      at &= slots_.size() - 1;
      const Slot slot = slots_[at];
      if (slot.row == kAbsent) return at;
      if (slot.hash != hash) continue;
      size_t same = 0;
      while (same < rows_.width && row[same] == rows_[slot.row][same]) ++same;
      if (same == rows_.width) return at;
    }
  }

  void Grow() {
    outgrown_.assign(slots_.begin(), slots_.end());
    slots_.assign(outgrown_.size() * 2, Slot());
    for (const Slot slot : outgrown_) {
      if (slot.row == kAbsent) continue;
      size_t at = slot.hash & (slots_.size() - 1);
      while (slots_[at].row != kAbsent) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = slot;
    }
  }

  Table rows_;
  std::vector<Slot> slots_, outgrown_;
};

}  // namespace owlpost::sparql
