#include "services/explainer/core/match.h"

#include <algorithm>
#include <map>
#include <optional>

#include "common/base/strings.h"
#include "services/explainer/core/witnesses.h"

namespace owlpost::explainer {
namespace {

struct Behind {
  std::optional<uint32_t> row;
  const Row* solution;
};

// The solutions that are aggregated together, or else each alone.
std::vector<std::vector<Row>> Partition(Inquiry& inquiry, std::vector<Row> solutions) {
  sparql::Plan keys = inquiry.question.query.plan;
  const bool grouped = keys.select.grouped;
  keys.form = sparql::QueryForm::kSelect;
  keys.select = {.grouped = true, .group_by = keys.select.group_by};
  for (const sparql::Assignment& key : keys.select.group_by)
    keys.select.projection.push_back(key.variable);
  std::vector<std::vector<Row>> groups;
  std::map<Row, size_t> numbers;
  for (Row& solution : solutions) {
    size_t number = groups.size();
    if (grouped) {
      number = numbers.try_emplace(inquiry.prober.Finish(keys, {&solution, 1}).table.cells, number)
                   .first->second;
    }
    if (number == groups.size()) groups.emplace_back();
    groups[number].push_back(std::move(solution));
  }
  return groups;
}

// Runs the modifiers on each group alone, to see what it adds to `answer`. The first solution of
// each row comes before the second of any.
std::vector<Behind> FindContributors(Inquiry& inquiry, const std::vector<std::vector<Row>>& groups,
                                     const sparql::Answer& answer) {
  sparql::Plan plan = inquiry.question.query.plan;
  plan.select.offset = 0;
  plan.select.limit.reset();
  const sparql::Table& table = answer.table;
  std::map<Row, std::vector<uint32_t>> places;
  for (uint32_t n = 0; n < std::min(table.rows, explanation::kMostRows); ++n) {
    places[Row(table[n], table[n] + table.width)].push_back(n);
  }
  const absl::flat_hash_set<rdf::Triple> graph(answer.graph.begin(), answer.graph.end());
  const auto is_sent = [&](const rdf::Triple& triple) { return graph.contains(triple); };

  std::vector<Behind> first, others;
  std::map<Row, size_t> taken;
  for (const std::vector<Row>& group : groups) {
    const sparql::Answer own = inquiry.prober.Finish(plan, group);
    std::optional<uint32_t> row;
    bool repeats = false;
    if (plan.form == sparql::QueryForm::kSelect) {
      if (own.empty()) continue;
      const auto found = places.find(Row(own.table[0], own.table[0] + own.table.width));
      if (found == places.end()) continue;
      const size_t turn = taken[found->first]++;
      repeats = turn >= found->second.size();
      row = found->second[repeats ? 0 : turn];
    } else if (own.table.rows == 0 && std::ranges::none_of(own.graph, is_sent)) {
      continue;
    }
    for (const Row& solution : group) {
      (std::exchange(repeats, true) ? others : first).push_back({row, &solution});
    }
  }
  std::ranges::stable_sort(first, {}, &Behind::row);
  first.insert(first.end(), others.begin(), others.end());
  return first;
}

}  // namespace

void ExplainMatch(Inquiry& inquiry, const sparql::Answer& answer) {
  const sparql::Select& select = inquiry.question.query.plan.select;
  const size_t wanted = std::min(inquiry.question.solutions, kMostSolutions);
  // With these, the solutions behind the first rows may be any of them.
  const bool needs_all = select.grouped || select.distinct || select.offset > 0 ||
                         !select.order_by.empty() || !select.having.empty();
  const std::vector<std::vector<Row>> groups =
      Partition(inquiry, inquiry.prober
                             .FiringWhere(needs_all ? matcher::Limits().rows : 4 * kMostSolutions,
                                          inquiry.question.limits.steps)
                             .rows);
  std::vector<Behind> chosen = FindContributors(inquiry, groups, answer);
  if (chosen.empty()) {
    // Each run gives other rows, by RAND() or new blank nodes.
    for (const std::vector<Row>& group : groups) chosen.push_back({std::nullopt, group.data()});
  }
  if (chosen.size() > wanted) {
    inquiry.out.notes.push_back(Cat("there are more solutions than the ", wanted, " traced here"));
    chosen.resize(wanted);
  }
  std::ranges::stable_sort(chosen, {}, &Behind::row);
  for (const auto& [row, solution] : chosen) {
    if (!inquiry.prober.Spend(std::ssize(inquiry.question.query.constants)) &&
        !inquiry.out.solutions.empty())
      break;
    Witnesses witnesses(inquiry);
    witnesses.Add(select.where, {}, *solution);
    inquiry.out.solutions.push_back(
        {row, inquiry.BindingsOf(*solution), inquiry.Cite(witnesses.found())});
  }
}

}  // namespace owlpost::explainer
