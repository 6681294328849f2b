// Grouping and aggregation: https://www.w3.org/TR/sparql11-query/#aggregateAlgebra

#include <algorithm>

#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

// An Accumulator takes the memory of several rows.
constexpr int64_t kStepsForAnAccumulator = 4;

// What COUNT(*) counts.
constexpr rdf::TermId kAnySolution = 1;

}  // namespace

bool Execution::Group(const Select& select, const Place& place, rdf::Use use, Source solutions,
                      Next next) {
  const size_t keys = select.group_by.size(), aggregates = select.aggregates.size();
  const auto groups = memory_.sets.Borrow();
  groups->Reset(keys);
  const auto accumulators = memory_.accumulators.Borrow();
  accumulators->clear();
  const auto uses = memory_.cells.Borrow(), key = memory_.cells.Borrow();
  uses->clear();
  key->resize(2 * keys);  // The second half holds what the keys' variables were bound to before.
  Holding holding(budget_);
  const auto find_group = [&] {
    const auto [group, added] = groups->Insert(key->data());
    if (added) {
      uses->push_back(use);
      for (const Aggregate& aggregate : select.aggregates) {
        accumulators->emplace_back(aggregate, terms_);
      }
      budget_.Spend(kStepsForAnAccumulator * std::ssize(select.aggregates));
    }
    return group;
  };
  if (keys == 0) find_group();

  // For DISTINCT: (accumulator, value), or for COUNT(DISTINCT *) the accumulator and the solution.
  const auto values_seen = memory_.sets.Borrow(), solutions_seen = memory_.sets.Borrow();
  const auto whole = memory_.cells.Borrow();
  values_seen->Reset(2);
  solutions_seen->Reset(width_ + 1);
  const auto is_first = [&](const Aggregate& aggregate, uint32_t accumulator, rdf::TermId value) {
    if (aggregate.argument) {
      const rdf::TermId pair[] = {accumulator, value};
      return values_seen->Insert(pair).second;
    }
    whole->assign(width_ + 1, rdf::kNoTerm);
    whole->back() = accumulator;
    select.where.scope.possible.ForEach([&](Variable variable) {
      if (!plan_.variable_names[variable].empty()) (*whole)[variable] = place.row[variable];
    });
    budget_.Spend(std::ssize(*whole) / 8);
    return solutions_seen->Insert(whole->data()).second;
  };

  size_t text_bytes = 0;
  const bool complete = solutions([&](rdf::Use found) {
    for (size_t n = 0; n < keys; ++n) {
      const auto& [variable, expression] = select.group_by[n];
      (*key)[n] = Compute(expression, place);
      (*key)[keys + n] = std::exchange(place.row[variable], (*key)[n]);
    }
    const uint32_t group = keys == 0 ? 0 : find_group();
    (*uses)[group] |= found;
    for (size_t n = 0; n < aggregates; ++n) {
      const Aggregate& aggregate = select.aggregates[n];
      const rdf::TermId value =
          aggregate.argument ? Compute(*aggregate.argument, place) : kAnySolution;
      const size_t at = group * aggregates + n;
      if (aggregate.distinct && !is_first(aggregate, at, value)) continue;
      (*accumulators)[at].Add(value);
      if (aggregate.kind == Aggregate::kGroupConcat && value != rdf::kNoTerm) {
        text_bytes += terms_[value].bytes().size() + aggregate.separator.size();
      }
    }
    for (size_t n = keys; n-- > 0;) place.row[select.group_by[n].variable] = (*key)[keys + n];
    return budget_.Spend(static_cast<int64_t>(keys + aggregates) / 4) &&
           holding.GrowTo(groups->size() * BytesOfRow(keys) +
                          accumulators->size() * 2 * sizeof(Accumulator) +
                          values_seen->size() * BytesOfRow(2) +
                          solutions_seen->size() * BytesOfRow(width_) + text_bytes);
  });
  if (!complete) return false;

  std::fill_n(place.row, width_, rdf::kNoTerm);
  for (size_t group = 0; group < groups->size(); ++group) {
    for (size_t n = 0; n < keys; ++n) place.row[select.group_by[n].variable] = (*groups)[group][n];
    for (size_t n = 0; n < aggregates; ++n) {
      place.row[select.aggregates[n].variable] = (*accumulators)[group * aggregates + n].Finish();
    }
    if (!budget_.Spend() || !next((*uses)[group])) return false;
  }
  return true;
}

}  // namespace owlpost::sparql
