#pragma once

#include <climits>
#include <cmath>
#include <map>
#include <utility>

#include "absl/container/btree_map.h"
#include "common/rdf/xsd/order_bounds.h"

namespace owlpost::xsd {

// A map from closed intervals, which finds those that overlap a given one at a cost that follows
// their number. Intervals are grouped by the power of two of their width and sorted by their low
// ends, so that in each group the hits lie together among few misses.
template <typename T>
class IntervalIndex {
 public:
  size_t size() const { return size_; }

  T& operator[](Bounds interval) {
    const auto [it, added] =
        groups_[GroupOf(interval)].try_emplace(Ends(interval.low, interval.high));
    size_ += added ? 1 : 0;
    return it->second;
  }

  T* Find(Bounds interval) {
    const auto group = groups_.find(GroupOf(interval));
    if (group == groups_.end()) return nullptr;
    const auto it = group->second.find({interval.low, interval.high});
    return it == group->second.end() ? nullptr : &it->second;
  }

  // The interval must be present.
  void Erase(Bounds interval) {
    const auto group = groups_.find(GroupOf(interval));
    size_ -= group->second.erase({interval.low, interval.high});
    if (group->second.empty()) groups_.erase(group);
  }

  template <typename Visit>
  void ForEachOverlapping(Bounds probe, Visit&& visit) const {
    for (const auto& [exponent, group] : groups_) {
      for (auto it = group.lower_bound(FirstPossible(exponent, probe.low));
           it != group.end() && it->first.first <= probe.high; ++it) {
        if (it->first.second >= probe.low) visit(it->second);
      }
    }
  }

 private:
  using Ends = std::pair<double, double>;
  enum : int { kOpenBelow = INT_MIN, kPoint, kOpenAbove = INT_MAX };

  static int GroupOf(Bounds interval) {
    if (interval.low == interval.high) return kPoint;
    if (interval.low == -HUGE_VAL) return kOpenBelow;
    const double width = interval.high - interval.low;
    return std::isinf(width) ? kOpenAbove : std::ilogb(width) + 1;
  }

  static Ends FirstPossible(int group, double low) {
    if (group == kOpenBelow) return {-HUGE_VAL, low};
    if (group == kPoint) return {low, -HUGE_VAL};
    const double widest = group == kOpenAbove ? HUGE_VAL : std::ldexp(1.0, group);
    return {std::isinf(widest) ? -HUGE_VAL : low - widest, -HUGE_VAL};
  }

  std::map<int, absl::btree_map<Ends, T>> groups_;
  size_t size_ = 0;
};

}  // namespace owlpost::xsd
