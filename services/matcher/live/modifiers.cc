#include "services/matcher/live/modifiers.h"

#include <utility>

namespace owlpost::live {

Modifiers::Modifiers(const Shape& shape) : shape_(&shape) {
  if (shape.select().grouped) groups_ = std::make_unique<Groups>(shape.plan());
  if (shape.has_window()) window_ = std::make_unique<Window>(shape.select());
}

void Modifiers::Add(Binding& solution, int64_t count, Workspace& workspace) {
  if (groups_ != nullptr) return groups_->Add(solution, count, workspace);
  if (const Row* row = MakeRow(solution, workspace)) pending_.Add(*row, count);
}

RowBag Modifiers::Flush(Workspace& workspace) {
  RowBag change = std::exchange(pending_, {});
  if (groups_ != nullptr) {
    groups_->Flush(workspace, [&](Binding& group) { return MakeRow(group, workspace); }, change);
  }
  if (shape_->select().distinct) change = KeepDistinct(change);
  if (window_ != nullptr) change = window_->Apply(change);
  return change;
}

int64_t Modifiers::bytes() const {
  return pending_.bytes() + repeats_.bytes() + (groups_ ? groups_->bytes() : 0) +
         (window_ ? window_->bytes() : 0);
}

int64_t Modifiers::CostOf(int64_t solutions) const {
  return solutions * (groups_ ? groups_->upkeep() : 0) + (window_ ? window_->upkeep() : 0);
}

const Row* Modifiers::MakeRow(Binding& binding, Workspace& workspace) const {
  const sparql::Select& select = shape_->select();
  for (const sparql::Expression& condition : select.having) {
    if (!workspace.Test(condition, binding)) return nullptr;
  }
  for (const auto& [variable, expression] : select.assignments) {
    binding[variable] = workspace.Evaluate(expression, binding);
  }
  Row& row = workspace.row;
  row.clear();
  if (window_ != nullptr) {
    for (const sparql::OrderKey& key : select.order_by) {
      AppendCell(workspace.TermOf(workspace.Evaluate(key.expression, binding)), row);
    }
  }
  for (const sparql::Variable variable : select.projection) {
    AppendCell(workspace.TermOf(binding[variable]), row);
  }
  return &row;
}

RowBag Modifiers::KeepDistinct(const RowBag& change) {
  RowBag distinct;
  for (const auto& [row, count] : change) {
    const int64_t repeats = repeats_.Add(row, count);
    if (repeats == count) distinct.Add(row, 1);
    if (repeats == 0) distinct.Add(row, -1);
  }
  return distinct;
}

}  // namespace owlpost::live
