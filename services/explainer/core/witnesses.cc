#include "services/explainer/core/witnesses.h"

#include <algorithm>
#include <tuple>

#include "services/explainer/core/route.h"

namespace owlpost::explainer {
namespace {

using rdf::kNoTerm;
using sparql::Expression;
using sparql::Operand;
using sparql::Pattern;

constexpr size_t kMostChoices = 256;

bool BindsAll(const sparql::VariableSet& variables, const Row& row) {
  return variables.All([&](sparql::Variable variable) { return row[variable] != kNoTerm; });
}

}  // namespace

Row Merged(Row row, const Row& more) {
  for (size_t n = 0; n < row.size(); ++n) row[n] = row[n] == kNoTerm ? more[n] : row[n];
  return row;
}

Row SeenBy(const Pattern& subquery, Operand graph, const Row& row) {
  sparql::VariableSet shared = subquery.scope.possible;
  if (graph.is_variable()) shared.Add(graph.index);
  return Only(shared, row);
}

void Witnesses::Add(const Pattern& pattern, Operand graph, const Row& row) {
  switch (pattern.kind) {
    case Pattern::kBgp:
      for (const sparql::TriplePattern& triple : pattern.triples) Add(triple, graph, row);
      for (const sparql::PathPattern& path : pattern.paths) Add(path, graph, row);
      return;
    case Pattern::kJoin:
      for (const Pattern& child : pattern.children) Add(child, graph, row);
      return;
    case Pattern::kLeftJoin:
      Add(pattern.children[0], graph, row);
      return AddOption(pattern, graph, row);
    case Pattern::kUnion:
      return AddBranch(pattern, graph, row);
    case Pattern::kGraph:
      return Add(pattern.children[0], pattern.graph, row);
    case Pattern::kSubquery:
      return AddSubquery(pattern, graph, row);
    case Pattern::kValues:
      return;
    default:
      Add(pattern.children[0], graph, row);
      for (const Expression& expression : pattern.expressions) Add(expression, graph, row);
  }
}

void Witnesses::Add(const sparql::TriplePattern& pattern, Operand graph, const Row& row) {
  const rdf::Triple triple = prober_.Fill(pattern, row);
  if (triple.s == kNoTerm || triple.p == kNoTerm || triple.o == kNoTerm) return;
  for (const Sighting& sighting : inquiry_.Find(prober_.TermOf(graph, row), triple, 1)) {
    found_.push_back(sighting);
  }
}

void Witnesses::Add(const sparql::PathPattern& pattern, Operand graph, const Row& row) {
  const rdf::TermId from = prober_.TermOf(pattern.s, row), to = prober_.TermOf(pattern.o, row);
  if (from == kNoTerm || to == kNoTerm) return;
  std::ranges::copy(FindRoute(inquiry_, pattern.path, prober_.TermOf(graph, row), from, to),
                    std::back_inserter(found_));
}

void Witnesses::Add(const Expression& expression, Operand graph, const Row& row) {
  if (expression.kind == Expression::kNot || expression.kind == Expression::kNotExists) return;
  if (expression.kind == Expression::kExists) AddExample(expression.pattern[0], graph, row);
  for (const Expression& argument : expression.arguments) Add(argument, graph, row);
}

void Witnesses::AddExample(const Pattern& pattern, Operand graph, const Row& row) {
  AddSome(pattern, graph, row, prober_.SolveWithin(InGraph(pattern, graph), row, kMostChoices), 1);
}

void Witnesses::AddOption(const Pattern& left_join, Operand graph, const Row& row) {
  const Pattern& option = left_join.children[1];
  if (!BindsAll(option.scope.certain, row)) return;
  const auto holds = [&](const Expression& filter) { return prober_.Holds(filter, graph, row); };
  const auto is_part = [&](const Row& part) { return Merged(row, part) == row; };
  const Solutions parts = prober_.Solve(InGraph(option, graph), row, kMostChoices);
  if (std::ranges::none_of(parts.rows, is_part) ||
      !std::ranges::all_of(left_join.expressions, holds))
    return;
  Add(option, graph, row);
  for (const Expression& filter : left_join.expressions) Add(filter, graph, row);
}

void Witnesses::AddBranch(const Pattern& alternatives, Operand graph, const Row& row) {
  const Pattern* chosen = nullptr;
  std::tuple<bool, bool, ptrdiff_t> best;
  for (const Pattern& branch : alternatives.children) {
    if (!BindsAll(branch.scope.certain, row)) continue;
    const Solutions parts = prober_.Solve(InGraph(branch, graph), row, kMostChoices);
    for (size_t n = 0; n < parts.rows.size(); ++n) {
      const std::tuple merit((parts.uses[n] & rdf::kUsesNews) != 0, rdf::Fires(parts.uses[n]),
                             -std::ranges::count(parts.rows[n], kNoTerm));
      if (Merged(row, parts.rows[n]) != row || (chosen != nullptr && merit <= best)) continue;
      chosen = &branch;
      best = merit;
    }
  }
  if (chosen != nullptr) Add(*chosen, graph, row);
}

void Witnesses::AddSubquery(const Pattern& subquery, Operand graph, const Row& row) {
  constexpr size_t kShownOfAGroup = 3;
  const sparql::Select& select = subquery.select[0];
  const Row seen = SeenBy(subquery, graph, row);
  AddSome(select.where, graph, seen,
          prober_.Solve(InGraph(select.where, graph), seen, kMostChoices),
          select.grouped ? kShownOfAGroup : 1);
}

void Witnesses::AddSome(const Pattern& pattern, Operand graph, const Row& outer,
                        const Solutions& solutions, size_t most) {
  const auto rank = [](rdf::Use use) {
    return (use & rdf::kUsesNews) != 0 ? 0 : rdf::Fires(use) ? 1 : 2;
  };
  for (int wanted = 0; wanted < 3; ++wanted) {
    for (size_t n = 0; n < solutions.rows.size() && most > 0; ++n) {
      if (rank(solutions.uses[n]) != wanted) continue;
      Add(pattern, graph, Merged(solutions.rows[n], outer));
      --most;
    }
  }
}

}  // namespace owlpost::explainer
