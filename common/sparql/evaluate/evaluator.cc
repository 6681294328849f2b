#include "common/sparql/evaluate/evaluator.h"

#include <algorithm>

#include "common/sparql/evaluate/chosen_dataset.h"
#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

bool SolveFromSeed(Execution& execution, const Pattern& where, const Place& place,
                   const rdf::TermId* seed, Evaluator::SolutionVisitor visit) {
  Demand demand;
  for (Variable variable = 0; seed != nullptr && variable < execution.width(); ++variable) {
    place.row[variable] = seed[variable];
    if (seed[variable] != rdf::kNoTerm && !where.scope.certain.Has(variable)) {
      demand.required.Add(variable);
    }
  }
  return execution.Solve(where, place, demand, rdf::kUsesNothing,
                         [&](rdf::Use use) { return visit(place.row, use); });
}

}  // namespace

struct Evaluator::State {
  // Calls `action` with an Execution, and a row that binds nothing.
  template <typename Action>
  bool Execute(Evaluation evaluation, Action action) {
    if (evaluation.budget == nullptr) evaluation.budget = &unlimited;
    const std::optional<ChosenDataset> chosen =
        ChosenDataset::Of(*evaluation.plan, evaluation.constants, *evaluation.dataset);
    if (chosen) evaluation.dataset = &*chosen;
    const int64_t steps_before = evaluation.budget->steps;
    const auto memory = memories.Borrow();
    bool complete = false;
    {
      Execution execution(evaluation, expressions, *memory);
      const auto row = memory->cells.Borrow();
      row->assign(execution.width(), rdf::kNoTerm);
      complete = action(execution, Place{row->data()}, *evaluation.budget);
    }
    // The memory of a large evaluation is not worth keeping.
    constexpr int64_t kManySteps = 100'000;
    if (evaluation.budget->steps < steps_before - kManySteps) *memory = {};
    return complete;
  }

  ExpressionEvaluator expressions;
  ScratchStack<ExecutionMemory> memories;
  Budget unlimited;
};

Evaluator::Evaluator() : state_(std::make_unique<State>()) {}
Evaluator::~Evaluator() = default;

void Evaluator::Run(const Evaluation& evaluation, Answer& answer) {
  state_->Execute(evaluation, [&](Execution& execution, const Place& place, Budget&) {
    const auto solutions = [&](Next next) { return execution.SolveWhere(place, next); };
    execution.MakeAnswer(place, solutions, answer);
    return true;
  });
}

bool Evaluator::Stream(const Evaluation& evaluation, RowVisitor visit) {
  return state_->Execute(evaluation, [&](Execution& execution, const Place& place, Budget&) {
    const auto solutions = [&](Next next) { return execution.SolveWhere(place, next); };
    return execution.ForEachRow(place, solutions, visit);
  });
}

bool Evaluator::Solve(const Evaluation& evaluation, const rdf::TermId* seed,
                      SolutionVisitor visit) {
  return state_->Execute(evaluation, [&](Execution& execution, const Place& place, Budget&) {
    return SolveFromSeed(execution, evaluation.plan->select.where, place, seed, visit);
  });
}

bool Evaluator::SolveEach(const Evaluation& evaluation,
                          absl::FunctionRef<const rdf::TermId*()> next_seed,
                          SolutionVisitor visit) {
  return state_->Execute(evaluation, [&](Execution& execution, const Place& place, Budget&) {
    while (const rdf::TermId* seed = next_seed()) {
      if (!SolveFromSeed(execution, evaluation.plan->select.where, place, seed, visit))
        return false;
    }
    return true;
  });
}

void Evaluator::Finish(const Evaluation& evaluation, const Table& solutions, Answer& answer) {
  state_->Execute(evaluation, [&](Execution& execution, const Place& place, Budget& budget) {
    const auto each = [&](Next next) {
      for (size_t n = 0; n < solutions.rows; ++n) {
        std::copy_n(solutions[n], execution.width(), place.row);
        if (!budget.Spend() || !next(kUntracked)) return false;
      }
      return true;
    };
    execution.MakeAnswer(place, each, answer);
    return true;
  });
}

bool Evaluator::Walk(const Evaluation& evaluation, const Path& path, rdf::TermId start,
                     bool forward, absl::FunctionRef<bool(rdf::TermId)> visit) {
  return state_->Execute(evaluation, [&](Execution& execution, const Place& place, Budget&) {
    return execution.Connect(
        path, place.graph, forward ? start : rdf::kNoTerm, forward ? rdf::kNoTerm : start,
        kUntracked, [&](rdf::TermId s, rdf::TermId o, rdf::Use) { return visit(forward ? o : s); });
  });
}

bool Evaluator::Test(const Evaluation& evaluation, const Expression& filter,
                     const rdf::TermId* row) {
  const bool holds = state_->expressions.Test(
      filter, {evaluation.terms, evaluation.constants, evaluation.plan->base, evaluation.now}, row);
  const int64_t steps = state_->expressions.TakeSteps();
  if (steps > 0 && evaluation.budget != nullptr) evaluation.budget->Spend(steps);
  return holds;
}

}  // namespace owlpost::sparql
