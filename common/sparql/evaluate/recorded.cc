// What is joined from a Recording: VALUES, subqueries, and operators kept from a binding.

#include <algorithm>

#include "common/sparql/algebra/scope.h"
#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {

bool Execution::Values(const Pattern& pattern, const Place& place, const Demand& demand,
                       rdf::Use use, Next next) {
  const auto [recording, is_new] = memory_.recordings.For(&pattern);
  if (is_new) {
    recording.Reset(pattern.scope.possible, 0);
    recording.TakeFor(nullptr);
    const auto row = memory_.cells.Borrow();
    row->resize(width_);
    const Operand* cell = pattern.cells.data();
    for (uint32_t n = 0; n < pattern.row_count; ++n) {
      for (const Variable variable : pattern.variables) {
        (*row)[variable] = cell->is_constant() ? constants_[cell->index] : rdf::kNoTerm;
        ++cell;
      }
      recording.Add(row->data(), rdf::kUsesNothing);
    }
  }
  return recording.Replay(0, place.row, demand.required, budget_,
                          [&](rdf::Use) { return next(use); });
}

bool Execution::Subquery(const Pattern& pattern, const Place& place, const Demand& demand,
                         rdf::Use use, Next next) {
  const Select& select = pattern.select[0];
  const rdf::Use start = use & rdf::kUsesNews;
  const auto row = memory_.cells.Borrow(), key = memory_.cells.Borrow();
  row->assign(width_, rdf::kNoTerm);
  key->assign({place.graph, start});
  SteeringVariables(select).ForEach(
      [&](Variable variable) { key->push_back((*row)[variable] = place.row[variable]); });
  const Place inside = {row->data(), place.graph};
  const auto run = [&](Next take) {
    return Modify(
        select, select.projection, inside, start,
        [&](Next modify) { return Solve(select.where, inside, {}, start, modify); }, take);
  };

  // With nothing bound it is not within a loop, so its rows can be passed on as they come.
  if (std::all_of(place.row, place.row + width_, [](rdf::TermId t) { return t == rdf::kNoTerm; })) {
    const bool complete = run([&](rdf::Use found) {
      for (const Variable variable : select.projection) place.row[variable] = inside.row[variable];
      return next(use | found);
    });
    for (const Variable variable : select.projection) place.row[variable] = rdf::kNoTerm;
    return complete;
  }

  const auto lent = memory_.recordings.For(&pattern);
  Recording& recording = lent.first;
  if (lent.second) recording.Reset(pattern.scope.possible, key->size());
  const auto [take, is_new] = recording.TakeFor(key->data());
  const auto record = [&](rdf::Use found) {
    recording.Add(inside.row, found);
    return budget_.Keep(BytesOfRow(select.projection.size()));
  };
  return (!is_new || (budget_.Keep(BytesOfRow(key->size())) && run(record))) &&
         recording.Replay(take, place.row, demand.required, budget_,
                          [&](rdf::Use found) { return next(use | found); });
}

bool Execution::SolveRecorded(const VariableSet& hidden, const Pattern& pattern, const Place& place,
                              const Demand& demand, rdf::Use use, Next next) {
  const rdf::Use start = use & rdf::kUsesNews;
  const Demand inner = {demand.required - hidden};
  const auto row = memory_.cells.Borrow(), key = memory_.cells.Borrow();
  row->assign(place.row, place.row + width_);
  hidden.ForEach([&](Variable variable) { (*row)[variable] = rdf::kNoTerm; });
  key->assign({place.graph, start});
  pattern.scope.mentioned.ForEach([&](Variable variable) {
    key->push_back((*row)[variable]);
    key->push_back((place.IsSubstituted(variable) ? 1 : 0) +
                   (inner.required.Has(variable) ? 2 : 0));
  });

  const auto lent = memory_.recordings.For(&pattern);
  Recording& recording = lent.first;
  if (lent.second) recording.Reset(pattern.scope.possible, key->size());
  const auto [take, is_new] = recording.TakeFor(key->data());
  const Place inside = {row->data(), place.graph, place.outer};
  const auto record = [&](rdf::Use found) {
    recording.Add(inside.row, found);
    return budget_.Spend(std::ssize(*key) / 16) && budget_.Keep(BytesOfRow(key->size() / 2));
  };
  return budget_.Spend(std::ssize(*key) / 8) &&
         (!is_new || (budget_.Keep(BytesOfRow(key->size())) &&
                      SolveOperator(pattern, inside, inner, start, record))) &&
         recording.Replay(take, place.row, demand.required, budget_,
                          [&](rdf::Use found) { return next(use | found); });
}

}  // namespace owlpost::sparql
