#include "services/notifier/trackers/term_order.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <utility>

namespace owlpost::trackers {
namespace {

using rdf::TermId;

// Eight bytes of the text from `offset`, padded with zeros, as a number that sorts as they do.
uint64_t WordAt(std::string_view text, size_t offset) {
  uint64_t word = 0;
  for (size_t at = offset; at < offset + 8; ++at) {
    word = word << 8 | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0);
  }
  return word;
}

// Sorts a word at a time, as IRIs share long beginnings that comparisons would read again and
// again. Texts that agree up to a NUL, or for as long as a key can be, are left in any order.
void SortByText(std::span<std::pair<uint64_t, TermId>> terms, size_t offset,
                const rdf::Dictionary& dictionary) {
  for (auto& [word, id] : terms) word = WordAt(dictionary[id].text(), offset);
  if (!std::ranges::is_sorted(terms)) std::ranges::sort(terms);
  for (size_t begin = 0, end = 0; begin < terms.size(); begin = end) {
    const uint64_t word = terms[begin].first;
    while (end < terms.size() && terms[end].first == word) ++end;
    if (end - begin > 1 && (word & 0xff) != 0 && offset + 8 < kLongestPrefixKey) {
      SortByText(terms.subspan(begin, end - begin), offset + 8, dictionary);
    }
  }
}

template <typename Placed>
std::vector<TermId> IdsOf(const Placed& placed) {
  const auto ids = std::views::values(placed);
  return {ids.begin(), ids.end()};
}

std::vector<TermId> InTextOrder(TermId begin, TermId end, const rdf::Dictionary& dictionary) {
  std::vector<std::pair<uint64_t, TermId>> terms;
  terms.reserve(end - begin);
  for (TermId id = begin; id < end; ++id) terms.emplace_back(0, id);
  SortByText(terms, 0, dictionary);
  return IdsOf(terms);
}

std::vector<TermId> InValueOrder(TermId begin, TermId end, const rdf::Dictionary& dictionary) {
  std::vector<std::pair<double, TermId>> terms;
  for (TermId id = begin; id < end; ++id) {
    if (!dictionary[id].is_literal()) continue;
    if (const auto bounds = xsd::OrderBounds(dictionary[id])) terms.emplace_back(bounds->low, id);
  }
  std::ranges::sort(terms);
  return IdsOf(terms);
}

// Terms are ordered by their low bounds. This is the lowest whose high bound can reach `value`,
// which only a float has apart from its low one.
double LowestReaching(double value) {
  using Limits = std::numeric_limits<float>;
  auto near = static_cast<float>(std::clamp<double>(value, Limits::lowest(), Limits::max()));
  for (int step = 0; step < 3; ++step) near = std::nextafter(near, -Limits::infinity());
  return near;
}

}  // namespace

void TermOrder::Extend(Order& order, Key::Kind kind) const {
  std::vector<Run>& runs = order.runs;
  TermId begin = runs.empty() ? 1 : runs.back().end;
  const TermId end = dictionary_.end();
  if (begin == end) return;
  while (!runs.empty() && (runs.back().end - runs.back().begin) / 2 <= end - begin) {
    begin = runs.back().begin;
    runs.pop_back();
  }
  const auto sorted = kind == Key::kPrefix ? InTextOrder : InValueOrder;
  runs.push_back({begin, end, sorted(begin, end, dictionary_)});
}

bool TermOrder::AddFitting(const Key& key, size_t most, std::vector<TermId>& ids) {
  if (key.kind == Key::kTerm) {
    const TermId id =
        key.text.empty() ? rdf::kNoTerm : dictionary_.Find(rdf::Term::FromBytes(key.text));
    if (id != rdf::kNoTerm || key.text.empty()) ids.push_back(id);
    return ids.size() <= most;
  }
  Order& order = key.kind == Key::kPrefix ? by_text_ : by_value_;
  const std::lock_guard lock(order.mutex);
  Extend(order, key.kind);
  const auto start = [&](TermId id) { return dictionary_[id].text().substr(0, key.text.size()); };
  const auto place = [&](TermId id) { return xsd::OrderBounds(dictionary_[id])->low; };
  for (const Run& run : order.runs) {
    std::span<const TermId> fitting;
    if (key.kind == Key::kPrefix) {
      fitting = std::ranges::equal_range(run.ids, std::string_view(key.text), {}, start);
    } else {
      fitting = {std::ranges::lower_bound(run.ids, LowestReaching(key.bounds.low), {}, place),
                 std::ranges::upper_bound(run.ids, key.bounds.high, {}, place)};
    }
    if (ids.size() + fitting.size() > most) return false;
    ids.insert(ids.end(), fitting.begin(), fitting.end());
  }
  return true;
}

std::optional<std::vector<TermId>> TermOrder::Find(const Demand& demand, size_t most) {
  std::vector<TermId> ids;
  for (const Key& key : demand.keys) {
    if (key.kind == Key::kSubstring || !AddFitting(key, most, ids)) return std::nullopt;
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace owlpost::trackers
