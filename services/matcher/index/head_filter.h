#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace owlpost::matcher {

// A bit for the hash of each typed statement that heads a chain. Most of an event's typed
// statements head none, and this says so from the cache, where the second layer's tables would not
// fit.
class HeadFilter {
 public:
  explicit HeadFilter(size_t heads = 0)
      : words_(std::bit_ceil(std::max<size_t>(heads / 2, 64))), mask_(words_.size() - 1) {}

  // Returns false once it is too full to be sharp. Then make a new one, of the heads that are left.
  bool Add(uint64_t hash) {
    words_[hash >> 32 & mask_] |= BitsOf(hash);
    return ++added_ < words_.size() * 6;
  }

  bool MayHave(uint64_t hash) const { return (BitsOf(hash) & ~words_[hash >> 32 & mask_]) == 0; }

 private:
  static uint64_t BitsOf(uint64_t hash) {
    return uint64_t{1} << (hash >> 16 & 63) | uint64_t{1} << (hash >> 22 & 63);
  }

  std::vector<uint64_t> words_;
  size_t mask_;
  size_t added_ = 0;
};

}  // namespace owlpost::matcher
