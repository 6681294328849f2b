#include "common/sparql/expression/expression_evaluator.h"

#include <utility>

#include "common/sparql/expression/interpreter.h"

namespace owlpost::sparql {

struct ExpressionEvaluator::State {
  // An expression inside EXISTS must leave the intermediate results of the one around it alone.
  template <typename Action>
  auto Run(const Environment& environment, const rdf::TermId* row, Action action) {
    if (depth++ == 0) workspace.arena.Clear();
    const uint64_t solution_label = workspace.solution_label;
    const auto result = action(Interpreter(environment, row, workspace));
    workspace.solution_label = solution_label;
    --depth;
    return result;
  }

  Workspace workspace;
  int depth = 0;
};

ExpressionEvaluator::ExpressionEvaluator() : state_(std::make_unique<State>()) {}
ExpressionEvaluator::~ExpressionEvaluator() = default;

bool ExpressionEvaluator::Test(const Expression& expression, const Environment& environment,
                               const rdf::TermId* row) {
  return state_->Run(environment, row, [&](const Interpreter& interpreter) {
    return interpreter.Truth(expression).value_or(false);
  });
}

rdf::TermId ExpressionEvaluator::Evaluate(const Expression& expression,
                                          const Environment& environment, const rdf::TermId* row) {
  return state_->Run(environment, row, [&](const Interpreter& interpreter) {
    if (expression.kind == Expression::kOperand) return interpreter.IdOf(expression.operand);
    const xsd::Value value = interpreter.Evaluate(expression);
    return value ? environment.terms->Intern(value.ToTerm(state_->workspace.arena)) : rdf::kNoTerm;
  });
}

int64_t ExpressionEvaluator::TakeSteps() {
  return static_cast<int64_t>(std::exchange(state_->workspace.work, 0) / Workspace::kWorkInAStep);
}

void ExpressionEvaluator::StartSolution() {
  state_->workspace.solution_label = state_->workspace.next_label++;
}

}  // namespace owlpost::sparql
