#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace owlpost::reasoner {

// An unchanging list of values for each number below a bound, all in one array.
template <typename Value>
class Adjacency {
 public:
  using Pairs = std::vector<std::pair<uint32_t, Value>>;

  Adjacency() = default;
  Adjacency(size_t bound, const Pairs& pairs) : starts_(bound + 2), values_(pairs.size()) {
    for (const auto& [key, value] : pairs) ++starts_[key + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [key, value] : pairs) values_[starts_[key + 1]++] = value;
  }

  absl::Span<const Value> operator[](uint32_t key) const {
    return {values_.data() + starts_[key], starts_[key + 1] - starts_[key]};
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Value> values_;
};

}  // namespace owlpost::reasoner
