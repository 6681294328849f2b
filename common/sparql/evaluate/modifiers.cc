// Solution modifiers: https://www.w3.org/TR/sparql11-query/#convertSolMod

#include <algorithm>
#include <limits>

#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();

void Gather(const Cells& columns, const rdf::TermId* row, rdf::TermId* cells) {
  for (const Variable variable : columns) *cells++ = row[variable];
}

void Scatter(const Cells& columns, const rdf::TermId* cells, rdf::TermId* row) {
  for (const Variable variable : columns) row[variable] = *cells++;
}

}  // namespace

bool Execution::Modify(const Select& select, const Cells& columns, const Place& place, rdf::Use use,
                       Source solutions, Next next) {
  const auto extended = [&](Next take) {
    const auto assign = [&](rdf::Use found) { return Assign(select, place, found, take); };
    const auto join_values = [&](rdf::Use found) {
      return select.values_after_grouping
                 ? Solve(*select.values_after_grouping, place, {}, found, assign)
                 : assign(found);
    };
    const auto having = [&](rdf::Use found) {
      return IfAllHold(select.having, 0, /*has_exists=*/true, place, found, join_values);
    };
    if (select.grouped) return Group(select, place, use, solutions, having);
    if (!select.having.empty()) return solutions(having);
    return select.assignments.empty() ? solutions(take) : solutions(assign);
  };
  const auto ordered = [&](Next take) {
    return select.order_by.empty() ? extended(take)
                                   : Order(select, columns, place, use, extended, take);
  };

  uint64_t to_skip = select.offset, to_take = select.limit.value_or(kNoLimit);
  if (to_take == 0) return true;
  const auto slice = [&](rdf::Use found) {
    if (to_skip == 0) return next(found) && --to_take > 0;
    --to_skip;
    return true;
  };
  return (select.distinct ? Distinct(columns, place, use, ordered, slice) : ordered(slice)) ||
         to_take == 0;
}

bool Execution::Assign(const Select& select, const Place& place, rdf::Use use, Next next) {
  expressions_.StartSolution();
  for (const auto& [variable, expression] : select.assignments) {
    place.row[variable] = Compute(expression, place);
  }
  const bool go_on = !budget_.exhausted() && next(use);
  for (const Assignment& assignment : select.assignments) {
    place.row[assignment.variable] = rdf::kNoTerm;
  }
  return go_on;
}

bool Execution::Order(const Select& select, const Cells& columns, const Place& place, rdf::Use use,
                      Source solutions, Next next) {
  // A repeat far down the order may still improve the use of a row near the top.
  const bool needs_all = !select.limit || (select.distinct && !HasNews(use));
  const uint64_t wanted =
      needs_all ? kNoLimit : select.offset + std::min(*select.limit, kNoLimit - select.offset);
  const size_t keys = select.order_by.size();
  const auto sorter = memory_.sorters.Borrow();
  sorter->Reset(select.order_by, columns.size() + 1, wanted, select.distinct && !needs_all, terms_);
  const auto record = memory_.cells.Borrow();
  record->resize(keys + columns.size() + 1);
  Holding holding(budget_);
  const bool complete = solutions([&](rdf::Use found) {
    for (size_t n = 0; n < keys; ++n) (*record)[n] = Compute(select.order_by[n].expression, place);
    Gather(columns, place.row, record->data() + keys);
    record->back() = HasNews(found) ? rdf::kUsesNews : found;
    sorter->Add(record->data());
    return budget_.Spend(std::ssize(*record) / 8) &&
           holding.GrowTo(sorter->size() * (BytesOfRow(record->size()) + sizeof(xsd::Value)));
  });
  if (!complete) return false;
  const Table& sorted = sorter->Finish();
  for (size_t n = 0; n < sorted.rows; ++n) {
    Scatter(columns, sorted[n] + keys, place.row);
    if (!budget_.Spend() || !next(sorted[n][sorted.width - 1])) return false;
  }
  return true;
}

bool Execution::Distinct(const Cells& columns, const Place& place, rdf::Use use, Source solutions,
                         Next next) {
  const auto seen = memory_.sets.Borrow();
  seen->Reset(columns.size());
  const auto cells = memory_.cells.Borrow();
  cells->resize(columns.size());
  Holding holding(budget_);
  const auto insert = [&] {
    holding.GrowTo(seen->size() * BytesOfRow(columns.size()));
    Gather(columns, place.row, cells->data());
    return seen->Insert(cells->data());
  };
  if (HasNews(use))
    return solutions([&](rdf::Use found) { return !insert().second || next(found); });

  // A row has the best use of its repeats, so it must wait for them all.
  const auto uses = memory_.cells.Borrow();
  uses->clear();
  const bool complete = solutions([&](rdf::Use found) {
    const auto [row, added] = insert();
    if (added) uses->push_back(found);
    (*uses)[row] = BetterUse((*uses)[row], found);
    return true;
  });
  if (!complete) return false;
  for (size_t n = 0; n < seen->size(); ++n) {
    Scatter(columns, (*seen)[n], place.row);
    if (!next((*uses)[n])) return false;
  }
  return true;
}

}  // namespace owlpost::sparql
