#include "common/sparql/evaluate/recording.h"

#include <algorithm>

namespace owlpost::sparql {
namespace {

constexpr uint32_t kWorthIndexing = 16;

template <typename CellOf>
uint32_t HashOfColumns(const std::vector<uint32_t>& columns, CellOf cell_of) {
  uint64_t hash = 0;
  for (const uint32_t column : columns) {
    if (cell_of(column) == rdf::kNoTerm) return 0;
    hash = MixHash(hash, cell_of(column));
  }
  return (hash >> 32) | 1;
}

}  // namespace

void Recording::Reset(const VariableSet& columns, size_t key_width) {
  variables_.clear();
  columns.ForEach([&](Variable variable) { variables_.push_back(variable); });
  keys_.Reset(key_width);
  takes_.clear();
  solutions_.Reset(variables_.size());
  uses_.clear();
  if (!indexes_.empty()) indexes_.clear();
}

std::pair<uint32_t, bool> Recording::TakeFor(const rdf::TermId* key) {
  const auto found = keys_.Insert(key);
  const uint32_t end = solutions_.rows;
  if (found.second) takes_.push_back({end, end, false});
  return found;
}

void Recording::Add(const rdf::TermId* row, rdf::Use use) {
  for (const Variable variable : variables_) solutions_.cells.push_back(row[variable]);
  takes_.back().end = ++solutions_.rows;
  uses_.push_back(use);
}

const Recording::Index& Recording::IndexFor(uint32_t take) {
  uint64_t which_columns = 0;
  for (const uint32_t column : bound_) which_columns = MixHash(which_columns, column);
  const auto [entry, added] = indexes_.try_emplace({take, which_columns});
  Index& index = entry->second;
  if (!added) return index;

  // A solution with a gap must be tried for every row, so columns with none are better.
  const Take& range = takes_[take];
  for (const uint32_t column : bound_) {
    uint32_t n = range.begin;
    while (n < range.end && solutions_[n][column] != rdf::kNoTerm) ++n;
    if (n == range.end) index.columns.push_back(column);
  }
  if (index.columns.empty()) index.columns = bound_;
  index.entries.reserve(range.end - range.begin);
  for (uint32_t n = range.begin; n < range.end; ++n) {
    index.entries.emplace_back(
        HashOfColumns(index.columns, [&](uint32_t column) { return solutions_[n][column]; }), n);
  }
  std::ranges::sort(index.entries);
  return index;
}

bool Recording::Replay(uint32_t take, rdf::TermId* row, const VariableSet& required, Budget& budget,
                       absl::FunctionRef<bool(rdf::Use)> next) {
  bound_.clear();
  free_.clear();
  for (uint32_t column = 0; column < variables_.size(); ++column) {
    (row[variables_[column]] == rdf::kNoTerm ? free_ : bound_).push_back(column);
  }
  const auto merge = [&](uint32_t solution) {
    if (!budget.Spend()) return false;
    const rdf::TermId* cells = solutions_[solution];
    for (const uint32_t column : bound_) {
      const Variable variable = variables_[column];
      if (cells[column] == rdf::kNoTerm ? required.Has(variable) : cells[column] != row[variable]) {
        return true;
      }
    }
    for (const uint32_t column : free_) row[variables_[column]] = cells[column];
    return next(uses_[solution]);
  };

  bool go_on = true;
  Take& range = takes_[take];
  if (!std::exchange(range.replayed, true) || bound_.empty() ||
      range.end - range.begin < kWorthIndexing) {
    for (uint32_t n = range.begin; go_on && n < range.end; ++n) go_on = merge(n);
  } else {
    const Index& index = IndexFor(take);
    const auto merge_all = [&](uint32_t hash) {
      auto entry = std::ranges::lower_bound(index.entries, std::pair(hash, uint32_t{0}));
      for (; go_on && entry != index.entries.end() && entry->first == hash; ++entry) {
        go_on = merge(entry->second);
      }
    };
    merge_all(
        HashOfColumns(index.columns, [&](uint32_t column) { return row[variables_[column]]; }));
    if (index.entries.front().first == 0) merge_all(0);
  }
  for (const uint32_t column : free_) row[variables_[column]] = rdf::kNoTerm;
  return go_on;
}

}  // namespace owlpost::sparql
