#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace owlpost {

// Lends out objects that are worth using again for the memory that they hold, the most recently
// used first. Thread-safe. It must outlive its loans.
template <typename T>
class Pool {
 public:
  struct GiveBack {
    void operator()(T* object) const {
      std::unique_ptr<T> owned(object);
      const std::lock_guard lock(pool->mutex_);
      if (pool->idle_.size() < kMostIdle) pool->idle_.push_back(std::move(owned));
    }
    Pool* pool;
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  explicit Pool(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}

  Loan Borrow() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return Loan(make_().release(), {this});
    }
    Loan loan(idle_.back().release(), {this});
    idle_.pop_back();
    return loan;
  }

 private:
  static constexpr size_t kMostIdle = 64;

  const std::function<std::unique_ptr<T>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace owlpost
