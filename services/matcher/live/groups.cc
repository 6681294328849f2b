#include "services/matcher/live/groups.h"

#include <algorithm>
#include <utility>

#include "common/base/strings.h"
#include "common/sparql/expression/aggregates.h"

namespace owlpost::live {
namespace {

using sparql::Aggregate;

bool PicksExtreme(const Aggregate& aggregate) {
  return aggregate.kind == Aggregate::kMin || aggregate.kind == Aggregate::kMax ||
         aggregate.kind == Aggregate::kSample;
}

}  // namespace

Groups::Groups(const sparql::Plan& plan) : plan_(plan) {
  // With no GROUP BY there is one group, even of no solutions.
  if (plan.select.group_by.empty()) Touch({});
}

int64_t Groups::MemoryOfGroup(const Row& keys) const {
  return MemoryOf(keys) + sizeof(Group) + plan_.select.aggregates.size() * sizeof(Tally);
}

Groups::Group& Groups::Touch(const Row& keys) {
  const auto [it, added] = groups_.try_emplace(keys);
  if (added) {
    it->second.tallies.resize(plan_.select.aggregates.size());
    bytes_ += MemoryOfGroup(keys);
  }
  if (!std::exchange(it->second.changed, true)) changed_.push_back(&*it);
  return it->second;
}

void Groups::Add(Binding& solution, int64_t count, Workspace& workspace) {
  const sparql::Select& select = plan_.select;
  Row& text = workspace.row;
  text.clear();
  for (const auto& [variable, expression] : select.group_by) {
    solution[variable] = workspace.Evaluate(expression, solution);
    AppendCell(workspace.TermOf(solution[variable]), text);
  }
  Group& group = Touch(text);
  group.solutions += count;
  for (size_t n = 0; n < select.aggregates.size(); ++n) {
    const Aggregate& aggregate = select.aggregates[n];
    if (aggregate.argument) {
      const rdf::Term value = workspace.TermOf(workspace.Evaluate(*aggregate.argument, solution));
      if (!value.empty()) Count(aggregate, value.bytes(), count, group.tallies[n], workspace);
      continue;
    }
    text.clear();
    if (aggregate.distinct) {
      select.where.scope.possible.ForEach([&](sparql::Variable variable) {
        if (plan_.variable_names[variable].empty()) return;
        AppendCell(workspace.TermOf(solution[variable]), text);
      });
    }
    Count(aggregate, text, count, group.tallies[n], workspace);
  }
}

void Groups::Count(const Aggregate& aggregate, std::string_view value, int64_t count, Tally& tally,
                   Workspace& workspace) {
  tally.bound += count;
  if (aggregate.kind == Aggregate::kCount && !aggregate.distinct) return;
  auto it = tally.values.lower_bound(value);
  if (it == tally.values.end() || it->first != value) {
    it = tally.values.emplace_hint(it, value, 0);
    bytes_ += MemoryOf(value);
    if (!tally.extreme.empty()) {
      sparql::Accumulator contest(aggregate, workspace.terms);
      contest.Add(workspace.IdOf(rdf::Term::FromBytes(tally.extreme)));
      contest.Add(workspace.IdOf(rdf::Term::FromBytes(value)));
      tally.extreme = workspace.TermOf(contest.Finish()).bytes();
    }
  }
  it->second += count;
  if (it->second == 0) {
    if (value == tally.extreme) tally.extreme.clear();
    bytes_ -= MemoryOf(value);
    tally.values.erase(it);
  }
  if (aggregate.kind != Aggregate::kCount) upkeep_ = std::max(upkeep_, tally.bound);
}

rdf::TermId Groups::Fold(const Aggregate& aggregate, int64_t solutions, Tally& tally,
                         Workspace& workspace) {
  if (aggregate.kind == Aggregate::kCount) {
    const int64_t count = aggregate.distinct ? std::ssize(tally.values) : tally.bound;
    return workspace.IdOf(rdf::OwnedTerm::Tagged(rdf::TermTag::kInteger, Cat(count)));
  }
  sparql::Accumulator accumulator(aggregate, workspace.terms);
  if (tally.bound < solutions) accumulator.Add(rdf::kNoTerm);
  if (!tally.extreme.empty()) {
    accumulator.Add(workspace.IdOf(rdf::Term::FromBytes(tally.extreme)));
    return accumulator.Finish();
  }
  const bool repeats_matter = !aggregate.distinct && !PicksExtreme(aggregate);
  for (const auto& [value, count] : tally.values) {
    const rdf::TermId id = workspace.IdOf(rdf::Term::FromBytes(value));
    for (int64_t n = repeats_matter ? count : 1; n > 0; --n) accumulator.Add(id);
  }
  const rdf::TermId result = accumulator.Finish();
  if (PicksExtreme(aggregate)) tally.extreme = workspace.TermOf(result).bytes();
  return result;
}

void Groups::SetRow(Group& group, const Row* row, RowBag& change) {
  if (group.row) {
    change.Add(*group.row, -1);
    bytes_ -= MemoryOf(*group.row);
    group.row.reset();
  }
  if (row == nullptr) return;
  change.Add(*row, 1);
  bytes_ += MemoryOf(*row);
  group.row = *row;
}

void Groups::Flush(Workspace& workspace, MakeRow make_row, RowBag& change) {
  const sparql::Select& select = plan_.select;
  for (Entry* entry : std::exchange(changed_, {})) {
    auto& [keys, group] = *entry;
    group.changed = false;
    if (group.solutions == 0 && !select.group_by.empty()) {
      SetRow(group, nullptr, change);
      bytes_ -= MemoryOfGroup(keys);
      groups_.erase(groups_.find(keys));
      continue;
    }
    Binding binding(plan_.variable_names.size());
    std::string_view cells = keys;
    for (const auto& key : select.group_by) binding[key.variable] = workspace.IdOf(TakeCell(cells));
    for (size_t n = 0; n < select.aggregates.size(); ++n) {
      const Aggregate& aggregate = select.aggregates[n];
      binding[aggregate.variable] = Fold(aggregate, group.solutions, group.tallies[n], workspace);
    }
    SetRow(group, make_row(binding), change);
  }
}

}  // namespace owlpost::live
