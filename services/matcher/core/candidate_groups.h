#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "services/matcher/core/candidate_finder.h"

namespace owlpost::matcher {

// Brings each subscription's candidates together, and keeps the order of the queue otherwise.
class CandidateGroups {
 public:
  // Visits a span for each subscription, sorted by trigger and with no repeats.
  template <typename Visit>
  void ForEach(const std::vector<Candidate>& found, Visit&& visit) {
    LinkAlike(found);
    for (const uint32_t first : firsts_) {
      if (next_[first] == kNone) {
        visit(std::span(&found[first], 1));
        continue;
      }
      group_.clear();
      for (uint32_t at = first; at != kNone; at = next_[at]) group_.push_back(found[at]);
      const auto place = [](const Candidate& c) { return std::tuple(c.trigger, c.statement); };
      std::ranges::sort(group_, {}, place);
      visit(std::span<const Candidate>(group_.begin(),
                                       std::ranges::unique(group_, {}, place).begin()));
    }
  }

 private:
  static constexpr uint32_t kNone = ~uint32_t{0};

  void LinkAlike(const std::vector<Candidate>& found) {
    slots_.assign(std::bit_ceil(found.size() * 4), kNone);
    next_.assign(found.size(), kNone);
    firsts_.clear();
    const size_t mask = slots_.size() - 1;
    for (uint32_t n = 0; n < found.size(); ++n) {
      const Subscription* subscription = found[n].subscription;
      size_t at = Mix(reinterpret_cast<uintptr_t>(subscription), 0) & mask;
      while (slots_[at] != kNone && found[slots_[at]].subscription != subscription)
        at = (at + 1) & mask;
      if (slots_[at] == kNone) {
        firsts_.push_back(slots_[at] = n);
      } else {
        next_[n] = std::exchange(next_[slots_[at]], n);
      }
    }
  }

  std::vector<uint32_t> slots_;  // A hash table of each subscription's first candidate.
  std::vector<uint32_t> firsts_;
  std::vector<uint32_t> next_;
  std::vector<Candidate> group_;
};

}  // namespace owlpost::matcher
