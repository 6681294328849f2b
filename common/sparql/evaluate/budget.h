#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

namespace owlpost::sparql {

// The work that an evaluation may still do, in steps of about one triple or row looked at.
struct Budget {
  bool Spend(int64_t cost = 1) { return (steps -= cost) >= checkpoint || Poll(); }
  bool exhausted() const { return steps < 0; }

  // Takes from `bytes`, and exhausts the budget if there are too few.
  bool Keep(size_t more) {
    bytes -= static_cast<int64_t>(more);
    if (out_of_memory()) steps = -1;
    return !exhausted();
  }
  bool out_of_memory() const { return bytes < 0; }

  // For deadlines and cancellation: `should_stop` is asked at the next step, and then every few
  // thousand. Once it says yes, the budget is exhausted.
  void StopWhen(std::function<bool()> should_stop) {
    interrupt = std::move(should_stop);
    checkpoint = std::max<int64_t>(steps, 0);
  }

  int64_t steps = std::numeric_limits<int64_t>::max();

  // Roughly the memory that it may still take, for rows, groups and computed terms.
  int64_t bytes = std::numeric_limits<int64_t>::max();

  // Set by StopWhen().
  int64_t checkpoint = 0;
  std::function<bool()> interrupt;

 private:
  bool Poll() {
    constexpr int64_t kStepsBetweenPolls = 4096;
    if (steps >= 0 && interrupt()) steps = -1;
    checkpoint = std::max<int64_t>(steps - kStepsBetweenPolls, 0);
    return steps >= 0;
  }
};

}  // namespace owlpost::sparql
