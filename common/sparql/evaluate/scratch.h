#pragma once

// Containers whose objects are used again for the memory that they hold, so that an evaluator in
// steady use allocates nothing. An object comes as its last user left it.

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace owlpost::sparql {

// Lends objects to nested scopes.
template <typename T>
class ScratchStack {
 public:
  class Lease {
   public:
    explicit Lease(ScratchStack& stack) : stack_(stack), object_(stack.Push()) {}
    ~Lease() { --stack_.lent_; }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    T& operator*() const { return object_; }
    T* operator->() const { return &object_; }

   private:
    ScratchStack& stack_;
    T& object_;
  };

  Lease Borrow() { return Lease(*this); }

 private:
  T& Push() {
    if (lent_ == objects_.size()) objects_.push_back(std::make_unique<T>());
    return *objects_[lent_++];
  }

  std::vector<std::unique_ptr<T>> objects_;
  size_t lent_ = 0;
};

// Lends an object to each node of a plan that asks for one, until Clear().
template <typename T>
class ScratchMap {
 public:
  // The node's object, and whether this is the first time that it asks.
  std::pair<T&, bool> For(const void* node) {
    const auto [entry, added] = lent_.try_emplace(node, lent_.size());
    if (entry->second == objects_.size()) objects_.push_back(std::make_unique<T>());
    return {*objects_[entry->second], added};
  }

  void Clear() {
    if (!lent_.empty()) lent_.clear();
  }

 private:
  absl::flat_hash_map<const void*, size_t> lent_;
  std::vector<std::unique_ptr<T>> objects_;
};

}  // namespace owlpost::sparql
