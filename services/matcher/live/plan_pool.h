#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/sparql/algebra/hash.h"

namespace owlpost::live {

// One T for each different plan that is in use. A T is made from its plan(), and more arguments.
template <typename T>
class PlanPool {
 public:
  template <typename... More>
  std::shared_ptr<T> Acquire(sparql::Plan plan, More... more) {
    std::vector<Entry>& alike = entries_[sparql::Hash(plan)];
    auto it = std::ranges::find_if(alike, [&](const Entry& e) { return e.shared->plan() == plan; });
    if (it == alike.end()) {
      it = alike.insert(it, Entry{std::make_shared<T>(std::move(plan), more...)});
      ++size_;
    }
    ++it->users;
    return it->shared;
  }

  void Release(const T& acquired) {
    const auto alike = entries_.find(sparql::Hash(acquired.plan()));
    const auto it = std::ranges::find_if(
        alike->second, [&](const Entry& entry) { return entry.shared.get() == &acquired; });
    if (--it->users > 0) return;
    --size_;
    alike->second.erase(it);
    if (alike->second.empty()) entries_.erase(alike);
  }

  size_t size() const { return size_; }

 private:
  struct Entry {
    std::shared_ptr<T> shared;
    size_t users = 0;
  };

  absl::flat_hash_map<size_t, std::vector<Entry>> entries_;
  size_t size_ = 0;
};

}  // namespace owlpost::live
