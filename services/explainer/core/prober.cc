#include "services/explainer/core/prober.h"

#include <algorithm>

#include "common/sparql/algebra/scope.h"
#include "common/sparql/parse/build.h"

namespace owlpost::explainer {
namespace {

using rdf::kNoTerm;
using sparql::Operand;
using sparql::Pattern;
using sparql::Variable;

constexpr int64_t kStepsPerProbe = 500'000;
constexpr int64_t kStepsInAll = 10'000'000;

// About what it costs to set a probe up.
int64_t SizeOf(const Pattern& pattern) {
  auto size = static_cast<int64_t>(1 + pattern.triples.size() + pattern.paths.size() +
                                   pattern.expressions.size() + pattern.cells.size() / 8);
  for (const Pattern& child : pattern.children) size += SizeOf(child);
  for (const sparql::Select& select : pattern.select) size += SizeOf(select.where);
  return size;
}

}  // namespace

Pattern InGraph(Pattern pattern, Operand graph) {
  if (graph.kind != Operand::kNone) {
    sparql::Wrap(Pattern::kGraph, pattern);
    pattern.graph = graph;
  }
  sparql::Close(pattern);
  return pattern;
}

Row Only(const sparql::VariableSet& variables, const Row& row) {
  Row part(row.size(), kNoTerm);
  variables.ForEach([&](Variable variable) { part[variable] = row[variable]; });
  return part;
}

class Prober::Oracle : public sparql::ExistsOracle {
 public:
  Oracle(Prober& prober, Operand graph, const Row& row)
      : prober_(prober), graph_(graph), row_(row) {}

  bool Exists(const Pattern& pattern, const rdf::TermId*) override {
    return !prober_.SolveWithin(InGraph(pattern, graph_), row_, 1).empty();
  }

  sparql::Environment environment() {
    return {&prober_.terms_, prober_.own_constants_.data(), prober_.plan_.base, prober_.now_, this};
  }

 private:
  Prober& prober_;
  const Operand graph_;
  const Row& row_;
};

Prober::Prober(const sparql::Query& query, matcher::Matcher& matcher, const rdf::World& world,
               rdf::TermScope& terms, absl::Time now)
    : query_(query),
      matcher_(matcher),
      world_(world),
      terms_(terms),
      now_(now),
      plan_{.variable_names = query.plan.variable_names, .base = query.plan.base},
      worker_({.steps = kStepsPerProbe}),
      budget_{kStepsInAll} {
  for (const rdf::OwnedTerm& term : query.constants) own_constants_.push_back(terms.Intern(term));
  constants_ = own_constants_;
}

rdf::TermId Prober::TermOf(Operand operand, const Row& row) const {
  if (operand.is_variable()) return row[operand.index];
  return operand.is_constant() ? own_constants_[operand.index] : kNoTerm;
}

rdf::Triple Prober::Fill(const sparql::TriplePattern& pattern, const Row& row) const {
  return {TermOf(pattern.s, row), TermOf(pattern.p, row), TermOf(pattern.o, row)};
}

Solutions Prober::Firing(Pattern pattern, size_t most) {
  // The matcher does not say what it spent, so a probe is charged a fair share, or all if it is
  // cut.
  const int64_t size = SizeOf(pattern);
  if (!Spend(kStepsPerProbe / 32 + size * size * 8 + std::ssize(own_constants_)))
    return {.cut = true};
  Solutions solutions = Match(std::move(pattern), most, worker_);
  if (solutions.cut) Spend(kStepsPerProbe);
  return solutions;
}

Solutions Prober::FiringWhere(size_t most, int64_t steps) {
  constexpr size_t kMostCells = 4'000'000;
  matcher::MatchWorker worker({.steps = steps});
  return Match(query_.plan.select.where, std::min(most, kMostCells / (1 + EmptyRow().size())),
               worker);
}

Solutions Prober::Match(Pattern pattern, size_t most, matcher::MatchWorker& worker) {
  sparql::Query probe = {.plan = {.variable_names = plan_.variable_names, .base = plan_.base},
                         .constants = query_.constants};
  std::vector<Variable> columns;
  pattern.scope.possible.ForEach([&](Variable variable) { columns.push_back(variable); });
  probe.plan.select = {.where = std::move(pattern), .projection = columns, .limit = most};
  const matcher::SubscriptionId id = matcher_.Add(std::move(probe));
  Solutions solutions;
  worker.Run(matcher_, world_, terms_, now_, [&](const matcher::Match& match) {
    solutions.cut = match.cut == matcher::Match::Cut::kAtWorkLimit;
    for (size_t n = 0; n < match.answer.table.rows; ++n) {
      Row& row = solutions.rows.emplace_back(EmptyRow());
      for (size_t at = 0; at < columns.size(); ++at) row[columns[at]] = match.answer.table[n][at];
    }
  });
  matcher_.Remove(id);
  was_cut_ |= solutions.cut && solutions.empty();
  return solutions;
}

sparql::Evaluation Prober::EvaluationOf(const sparql::Plan& plan, sparql::Budget& budget) {
  return {.plan = &plan,
          .constants = constants_.data(),
          .dataset = &world_,
          .terms = &terms_,
          .now = now_,
          .budget = &budget};
}

Solutions Prober::Solve(Pattern pattern, const Row& row, size_t most) {
  if (!Spend(SizeOf(pattern) * 16 + std::ssize(row))) return {.cut = true};
  plan_.select.where = std::move(pattern);
  const sparql::Scope& scope = plan_.select.where.scope;
  Solutions solutions;
  sparql::Budget budget = {kStepsPerProbe};
  const Row seed = Only(scope.certain, row);
  evaluator_.Solve(EvaluationOf(plan_, budget), seed.data(),
                   [&](const rdf::TermId* cells, rdf::Use use) {
                     const auto agrees = [&](Variable v) {
                       return row[v] == kNoTerm || cells[v] == kNoTerm || row[v] == cells[v];
                     };
                     if (!scope.possible.All(agrees)) return true;
                     solutions.rows.push_back(Only(scope.possible, Row(cells, cells + row.size())));
                     solutions.uses.push_back(use);
                     return budget.Spend(std::ssize(row) / 4) && solutions.rows.size() < most;
                   });
  Spend(kStepsPerProbe - budget.steps);
  solutions.cut = budget.exhausted();
  was_cut_ |= solutions.cut && solutions.empty();
  return solutions;
}

Solutions Prober::SolveWithin(Pattern pattern, const Row& row, size_t most) {
  const sparql::VariableSet mentioned = pattern.scope.mentioned;
  Supply(mentioned, row, pattern);
  return Solve(std::move(pattern), row, most);
}

// Joins what `row` binds to the start of the group, where all its filters will see it.
void Prober::Supply(const sparql::VariableSet& variables, const Row& row, Pattern& pattern) {
  if (sparql::ExtendsFirstChild(pattern) || pattern.kind == Pattern::kFilter ||
      pattern.kind == Pattern::kGraph) {
    sparql::VariableSet below = variables;
    if (pattern.kind == Pattern::kExtend)
      below -= pattern.scope.possible - pattern.children[0].scope.possible;
    Supply(below, row, pattern.children[0]);
  } else if (pattern.kind == Pattern::kUnion) {
    for (Pattern& branch : pattern.children) Supply(variables, row, branch);
  } else {
    Pattern values = {.kind = Pattern::kValues, .row_count = 1};
    (variables - pattern.scope.certain).ForEach([&](Variable variable) {
      if (row[variable] == kNoTerm) return;
      const auto [entry, fresh] = supplied_.try_emplace(row[variable], constants_.size());
      if (fresh) constants_.push_back(row[variable]);
      values.variables.push_back(variable);
      values.cells.push_back(Operand::Const(entry->second));
    });
    if (!values.variables.empty()) sparql::JoinWith(pattern, std::move(values));
  }
  sparql::Close(pattern);
}

rdf::TermId Prober::Value(const sparql::Expression& expression, Operand graph, const Row& row) {
  Oracle oracle(*this, graph, row);
  return expressions_.Evaluate(expression, oracle.environment(), row.data());
}

bool Prober::Holds(const sparql::Expression& expression, Operand graph, const Row& row) {
  Oracle oracle(*this, graph, row);
  return expressions_.Test(expression, oracle.environment(), row.data());
}

sparql::Answer Prober::Finish(const sparql::Plan& plan, absl::Span<const Row> solutions) {
  sparql::Table table;
  table.Reset(plan_.variable_names.size());
  for (const Row& row : solutions) table.Add(row.data());
  sparql::Answer answer;
  const int64_t allowed = budget_.exhausted() ? 0 : kStepsPerProbe + std::ssize(solutions);
  sparql::Budget budget = {allowed};
  evaluator_.Finish(EvaluationOf(plan, budget), table, answer);
  Spend(allowed - budget.steps);
  was_cut_ |= budget.exhausted();
  return answer;
}

}  // namespace owlpost::explainer
