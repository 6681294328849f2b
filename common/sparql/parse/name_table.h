#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "common/base/strings.h"

namespace owlpost::sparql {

// A map from names in a query's text. The few that most queries have cost no hash or allocation.
template <typename Value>
class NameTable {
 public:
  // Returns null if `name` is absent.
  const Value* Find(std::string_view name) const {
    for (const auto& [known, value] : first_) {
      if (known == name) return &value;
    }
    if (rest_.empty()) return nullptr;
    const auto found = rest_.find(ToAbsl(name));
    return found == rest_.end() ? nullptr : &found->second;
  }

  // `name` must be absent.
  void Add(std::string_view name, Value value) {
    if (first_.size() < kFew) {
      first_.emplace_back(name, value);
    } else {
      rest_.emplace(ToAbsl(name), value);
    }
  }

 private:
  static constexpr size_t kFew = 10;

  absl::InlinedVector<std::pair<std::string_view, Value>, kFew> first_;
  absl::flat_hash_map<absl::string_view, Value> rest_;
};

}  // namespace owlpost::sparql
