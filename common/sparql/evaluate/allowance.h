#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/sparql/evaluate/budget.h"

namespace owlpost::sparql {

// The time and memory that a server gives one client's query or update, from now on.
class Allowance {
 public:
  static constexpr int kGibibytes = 2;

  // A `timeout_millis` of 0 is one minute.
  Allowance(uint64_t timeout_millis, std::function<bool()> is_cancelled)
      : timeout_(timeout_millis == 0
                     ? absl::Minutes(1)
                     : std::min(absl::Milliseconds(std::min<uint64_t>(timeout_millis, INT64_MAX)),
                                absl::Hours(24 * 365))),
        deadline_(absl::Now() + timeout_) {
    budget_.bytes = int64_t{kGibibytes} << 30;
    budget_.StopWhen([deadline = deadline_, is_cancelled = std::move(is_cancelled)] {
      return absl::Now() >= deadline || is_cancelled();
    });
  }

  Budget& budget() { return budget_; }
  absl::Time deadline() const { return deadline_; }

  absl::Status TimedOut() const {
    return absl::DeadlineExceededError(Cat("it took over ", absl::ToDoubleSeconds(timeout_),
                                           " s; narrow it, or raise the timeout"));
  }

  // Why the budget ran out, or OK if it has not.
  absl::Status status() const {
    if (!budget_.exhausted()) return absl::OkStatus();
    if (budget_.out_of_memory()) {
      return absl::ResourceExhaustedError(
          Cat("it needs over ", kGibibytes, " GiB of memory; narrow it, or do it in parts"));
    }
    return absl::Now() >= deadline_ ? TimedOut() : absl::CancelledError("the call was cancelled");
  }

 private:
  const absl::Duration timeout_;
  const absl::Time deadline_;
  Budget budget_;
};

}  // namespace owlpost::sparql
