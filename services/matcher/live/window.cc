#include "services/matcher/live/window.h"

#include <algorithm>
#include <limits>

#include "common/rdf/xsd/compare.h"

namespace owlpost::live {

bool Window::Before::operator()(const Row& a, const Row& b) const {
  std::string_view rest_of_a = a, rest_of_b = b;
  for (const sparql::OrderKey& key : select->order_by) {
    const rdf::Term first = TakeCell(rest_of_a), second = TakeCell(rest_of_b);
    if (first == second) continue;
    const int order = xsd::CompareForSorting(xsd::Value::Of(first), xsd::Value::Of(second));
    if (order != 0) return (order < 0) != key.descending;
  }
  return a < b;
}

RowBag Window::Apply(const RowBag& change) {
  RowBag shown;
  if (change.empty()) return shown;
  AddShownRows(-1, shown);
  for (const auto& [row, count] : change) {
    const auto [it, added] = rows_.try_emplace(row, 0);
    if (added) bytes_ += MemoryOf(row);
    it->second += count;
    if (it->second != 0) continue;
    bytes_ -= MemoryOf(row);
    rows_.erase(it);
  }
  AddShownRows(1, shown);
  return shown;
}

void Window::AddShownRows(int64_t sign, RowBag& bag) {
  uint64_t to_skip = select_.offset;
  uint64_t to_show = select_.limit.value_or(std::numeric_limits<uint64_t>::max());
  upkeep_ = 0;
  for (auto it = rows_.begin(); it != rows_.end() && to_show > 0; ++it, ++upkeep_) {
    const uint64_t count = it->second;
    const uint64_t skipped = std::min(count, to_skip);
    const uint64_t shown = std::min(count - skipped, to_show);
    to_skip -= skipped;
    to_show -= shown;
    if (shown == 0) continue;
    std::string_view cells = it->first;
    for (size_t n = select_.order_by.size(); n > 0; --n) TakeCell(cells);
    bag.Add(Row(cells), sign * static_cast<int64_t>(shown));
  }
}

}  // namespace owlpost::live
