#include "services/matcher/live/view.h"

#include <utility>

#include "common/base/status.h"
#include "common/rdf/graph/world.h"

namespace owlpost::live {

// One try at a step, within a budget.
struct View::Attempt {
  Attempt(const View& view, const Step& step, int64_t steps, Workspace& workspace,
          const std::atomic<bool>* abandoned = nullptr)
      : plan(view.shape_->plan()),
        step(step),
        workspace(workspace),
        budget{.steps = steps, .bytes = view.limits_.bytes} {
    workspace.Start(plan, view.constants_.data());
    if (abandoned != nullptr) budget.StopWhen([abandoned] { return abandoned->load(); });
  }

  sparql::Evaluation On(const rdf::World& world) {
    return {.plan = &plan,
            .constants = workspace.environment.constants,
            .dataset = &world,
            .terms = &workspace.terms,
            .budget = &budget};
  }

  rdf::World WorldOf(const knowledge::Revision& revision) const {
    return {revision.knowledge, workspace.no_event, workspace.terms};
  }

  // `visit` may overwrite the solution. Returns false if it, or the budget, stopped the search.
  bool Solve(const knowledge::Revision& revision, const Binding& seed,
             absl::FunctionRef<bool(Binding&)> visit) {
    const rdf::World world = WorldOf(revision);
    Binding solution;
    const auto take = [&](const rdf::TermId* row, rdf::Use) {
      solution.assign(seed.size(), rdf::kNoTerm);
      plan.select.where.scope.possible.ForEach([&](sparql::Variable v) { solution[v] = row[v]; });
      return budget.Spend(1 + static_cast<int64_t>(seed.size()) / 8) && visit(solution);
    };
    return budget.Spend() && workspace.evaluator.Solve(On(world), seed.data(), take) &&
           !budget.exhausted();
  }

  const sparql::Plan& plan;
  const Step& step;
  Workspace& workspace;
  sparql::Budget budget;
};

View::View(std::shared_ptr<const Shape> shape, std::vector<rdf::TermId> constants,
           const Limits& limits)
    : shape_(std::move(shape)), constants_(std::move(constants)), limits_(limits) {
  if (shape_->is_incremental()) modifiers_.emplace(*shape_);
}

absl::StatusOr<RowBag> View::Take(const Step& step, Workspace& workspace,
                                  const std::atomic<bool>& abandoned) {
  std::optional<RowBag> change;
  // Seeds that do not steer the search cost a whole evaluation each, so they get only a share.
  if (modifiers_ && step.before != nullptr && !step.seeds.everything()) {
    Attempt attempt(*this, step, limits_.steps / 8, workspace, &abandoned);
    change = SolveSeeds(attempt);
  }
  if (!change) {
    Attempt attempt(*this, step, limits_.steps, workspace, &abandoned);
    change = modifiers_ ? SolveAll(attempt) : EvaluateAgain(attempt);
    overflowed_ |= attempt.budget.out_of_memory();
  }
  if (change || overflowed_) return CheckSize(std::move(change).value_or(RowBag()), step);
  return absl::ResourceExhaustedError(
      Cat("at revision ", step.after->number(), " the live query takes more than ", limits_.steps,
          " steps; narrow it down, and check that its patterns share variables"));
}

std::optional<absl::StatusOr<RowBag>> View::TryQuickly(const Step& step, Workspace& workspace) {
  Attempt attempt(*this, step, limits_.quick_steps, workspace);
  std::optional<RowBag> change;
  if (!modifiers_) {
    change = EvaluateAgain(attempt);
  } else if (step.before == nullptr) {
    change = SolveAll(attempt);
    if (!change) modifiers_.emplace(*shape_);
  } else if (!step.seeds.everything()) {
    change = SolveSeeds(attempt);
  }
  if (!change) return std::nullopt;
  return CheckSize(*std::move(change), step);
}

bool View::Count(Binding& solution, int64_t count, Workspace& workspace) {
  modifiers_->Add(solution, count, workspace);
  // Until the step is over, it may hold both the old rows and the new.
  overflowed_ = modifiers_->bytes() + workspace.computed_bytes > limits_.bytes * 2;
  return !overflowed_;
}

std::optional<RowBag> View::SolveSeeds(Attempt& attempt) {
  // Each seed that a solution extends finds all its repeats, so only the first one counts them.
  struct Difference {
    const Binding* seed;
    int64_t count = 0;
  };
  absl::flat_hash_map<Binding, Difference> solutions;
  const size_t most =
      limits_.bytes / (64 + attempt.plan.variable_names.size() * sizeof(rdf::TermId));
  for (const Binding& seed : attempt.step.seeds.bindings()) {
    for (const int sign : {-1, 1}) {
      const auto count = [&](const Binding& solution) {
        Difference& difference = solutions.try_emplace(solution, Difference{&seed}).first->second;
        if (difference.seed == &seed) difference.count += sign;
        return solutions.size() <= most;
      };
      const auto& revision = sign < 0 ? attempt.step.before : attempt.step.after;
      if (!attempt.Solve(*revision, seed, count)) return std::nullopt;
    }
  }
  absl::erase_if(solutions, [](const auto& entry) { return entry.second.count == 0; });
  if (solutions.empty()) return RowBag();
  if (!attempt.budget.Spend(modifiers_->CostOf(std::ssize(solutions)))) return std::nullopt;
  for (const auto& [changed, difference] : solutions) {
    Binding solution = changed;
    if (!Count(solution, difference.count, attempt.workspace)) return RowBag();
  }
  return modifiers_->Flush(attempt.workspace);
}

std::optional<RowBag> View::SolveAll(Attempt& attempt) {
  const Binding open(attempt.plan.variable_names.size());
  const sparql::Budget for_each_revision = attempt.budget;
  // The new solutions go first, so that no count falls below zero.
  for (const int sign : {1, -1}) {
    const auto& revision = sign < 0 ? attempt.step.before : attempt.step.after;
    const auto add = [&](Binding& solution) { return Count(solution, sign, attempt.workspace); };
    attempt.budget = for_each_revision;
    if (revision == nullptr || attempt.Solve(*revision, open, add)) continue;
    return overflowed_ ? std::optional(RowBag()) : std::nullopt;
  }
  return modifiers_->Flush(attempt.workspace);
}

std::optional<RowBag> View::EvaluateAgain(Attempt& attempt) {
  Workspace& workspace = attempt.workspace;
  const rdf::World world = attempt.WorldOf(*attempt.step.after);
  RowBag rows;
  const auto keep = [&](const rdf::TermId* cells) {
    workspace.row.clear();
    for (const rdf::TermId id : std::span(cells, attempt.plan.select.projection.size())) {
      AppendCell(workspace.TermOf(id), workspace.row);
    }
    rows.Add(workspace.row, 1);
    overflowed_ = rows.bytes() > limits_.bytes;
    return !overflowed_ && attempt.budget.Spend();
  };
  if (!workspace.evaluator.Stream(attempt.On(world), keep) && overflowed_) return RowBag();
  if (attempt.budget.exhausted()) return std::nullopt;
  RowBag change = rows;
  change.AddAll(rows_, -1);
  rows_ = std::move(rows);
  return change;
}

absl::StatusOr<RowBag> View::CheckSize(RowBag change, const Step& step) {
  for (const auto& [row, count] : change) result_bytes_ += count * MemoryOf(row);
  const int64_t bytes = result_bytes_ + (modifiers_ ? modifiers_->bytes() : 0);
  if (!overflowed_ && bytes <= limits_.bytes) return change;
  return absl::ResourceExhaustedError(Cat("at revision ", step.after->number(),
                                          " the live query takes more than ", limits_.bytes >> 20,
                                          " MiB of memory; narrow it down"));
}

}  // namespace owlpost::live
