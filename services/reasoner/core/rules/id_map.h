#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace owlpost::reasoner {

// A table from non-zero keys to non-zero numbers, filled once. It is consulted for every triple of
// every event, where it takes a third of the time of a general hash map.
class IdMap {
 public:
  explicit IdMap(size_t most_keys = 0)
      : slots_(std::bit_ceil(most_keys * (most_keys < 4096 ? 4 : 2) + 2)),
        shift_(64 - std::countr_zero(slots_.size())),
        mask_(slots_.size() - 1) {}

  // Zero if the key is absent.
  uint32_t operator[](uint64_t key) const { return slots_[PlaceOf(key)].value; }

  void Set(uint64_t key, uint32_t value) { slots_[PlaceOf(key)] = {key, value}; }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t value = 0;
  };

  size_t PlaceOf(uint64_t key) const {
    size_t at = key * 0x9E3779B97F4A7C15 >> shift_;
    while (slots_[at].key != key && slots_[at].key != 0) at = (at + 1) & mask_;
    return at;
  }

  std::vector<Slot> slots_;
  int shift_;
  size_t mask_;
};

}  // namespace owlpost::reasoner
