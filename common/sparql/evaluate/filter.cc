// The operators that evaluate expressions: FILTER, BIND and EXISTS.

#include <algorithm>
#include <bit>
#include <utility>

#include "common/sparql/algebra/scope.h"
#include "common/sparql/evaluate/execution.h"
#include "common/sparql/expression/functions.h"

namespace owlpost::sparql {
namespace {

// Whether Solve() hands the tests of a Demand down to a join.
bool StartsWithJoin(const Pattern& pattern) {
  if (ExtendsFirstChild(pattern)) return StartsWithJoin(pattern.children[0]);
  return pattern.kind == Pattern::kBgp || pattern.kind == Pattern::kJoin;
}

bool EqualsOnlyItself(rdf::Term term) {
  return !term.is_literal() || term.tag() == rdf::TermTag::kString ||
         term.tag() == rdf::TermTag::kLangString;
}

}  // namespace

// If the filter says that a variable of `certain` equals a known term, and only that very term can
// satisfy it, binds the variable, so that the search looks the term up. Returns the cell, or null.
rdf::TermId* Execution::Pin(const Expression& filter, const VariableSet& certain,
                            const Place& place) const {
  const bool same_term = filter.kind == Expression::kCall && filter.function->name == "SAMETERM";
  if (filter.kind != Expression::kEqual && !same_term) return nullptr;
  Operand open = filter.arguments[0].operand, known = filter.arguments[1].operand;
  if (open.kind == Operand::kNone || known.kind == Operand::kNone) return nullptr;
  if (TermOf(open, place) != rdf::kNoTerm) std::swap(open, known);
  const rdf::TermId term = TermOf(known, place);
  if (term == rdf::kNoTerm || TermOf(open, place) != rdf::kNoTerm || !certain.Has(open.index) ||
      !(same_term || EqualsOnlyItself(terms_[term]))) {
    return nullptr;
  }
  return &(place.row[open.index] = term);
}

bool Execution::Holds(const Expression& expression, const Place& place) {
  expression_graph_ = place.graph;
  const bool holds = expressions_.Test(expression, environment_, place.row);
  return budget_.Spend(1 + expressions_.TakeSteps()) && holds;
}

bool Execution::Hold(const Pattern& filter, uint64_t tests, const Place& place) {
  for (; tests != 0; tests &= tests - 1) {
    if (!Holds(filter.expressions[std::countr_zero(tests)], place)) return false;
  }
  return true;
}

rdf::TermId Execution::Compute(const Expression& expression, const Place& place) {
  if (expression.kind == Expression::kOperand) return TermOf(expression.operand, place);
  expression_graph_ = place.graph;
  const rdf::TermId value = expressions_.Evaluate(expression, environment_, place.row);
  const int64_t bytes = value == rdf::kNoTerm ? 0 : std::ssize(terms_[value].bytes());
  budget_.Spend(1 + expressions_.TakeSteps());
  if (value > newest_term_) budget_.Keep(BytesOfRow(0) + bytes);
  newest_term_ = std::max(newest_term_, value);
  return value;
}

bool Execution::SolveSubstituted(const Pattern& pattern, const rdf::TermId* row, rdf::TermId graph,
                                 rdf::Use use, Next next) {
  const auto copy = memory_.cells.Borrow();
  copy->assign(row, row + width_);
  return Solve(pattern, {copy->data(), graph, row}, {}, use, next);
}

bool Execution::Exists(const Pattern& pattern, const rdf::TermId* row) {
  const rdf::TermId graph = expression_graph_;
  const bool none =
      SolveSubstituted(pattern, row, graph, kUntracked, [](rdf::Use) { return false; });
  expression_graph_ = graph;
  return !none;
}

// Adds news if an EXISTS that is not negated has a witness that uses some.
rdf::Use Execution::WithWitnesses(const Expression& expression, const Place& place, rdf::Use use) {
  if (HasNews(use) || expression.kind == Expression::kNot) return use;
  if (expression.kind == Expression::kExists) {
    const bool none = SolveSubstituted(expression.pattern[0], place.row, place.graph,
                                       rdf::kUsesNothing, [](rdf::Use u) { return !HasNews(u); });
    return none ? use : use | rdf::kUsesNews;
  }
  for (const Expression& argument : expression.arguments) use = WithWitnesses(argument, place, use);
  return use;
}

bool Execution::IfAllHold(const std::vector<Expression>& filters, uint64_t tested, bool has_exists,
                          const Place& place, rdf::Use use, Next next) {
  for (size_t n = 0; n < filters.size(); ++n, tested >>= 1) {
    if ((tested & 1) == 0 && !Holds(filters[n], place)) return !budget_.exhausted();
  }
  for (size_t n = 0; has_exists && n < filters.size(); ++n) {
    use = WithWitnesses(filters[n], place, use);
  }
  return !budget_.exhausted() && next(use);
}

// The solutions of the pattern's last child of which its expressions hold.
bool Execution::SolveFiltered(const Pattern& pattern, const Place& place,
                              const VariableSet& required, rdf::Use use, Next next) {
  const Pattern& child = pattern.children.back();
  const uint64_t early =
      pattern.scope.early != 0 && StartsWithJoin(child) ? pattern.scope.early : 0;
  return Solve(child, place, {required, &pattern, early}, use, [&](rdf::Use found) {
    return IfAllHold(pattern.expressions, early, pattern.scope.has_exists, place, found, next);
  });
}

bool Execution::Filter(const Pattern& pattern, const Place& place, const Demand& demand,
                       rdf::Use use, Next next) {
  VariableSet pinned;
  for (const Expression& filter : pattern.expressions) {
    if (const rdf::TermId* cell = Pin(filter, pattern.scope.certain, place)) {
      pinned.Add(cell - place.row);
    }
  }
  const bool complete = SolveFiltered(pattern, place, demand.required, use, next);
  pinned.ForEach([&](Variable variable) { place.row[variable] = rdf::kNoTerm; });
  return complete;
}

bool Execution::Extend(const Pattern& pattern, const Place& place, const Demand& demand,
                       rdf::Use use, Next next) {
  const Expression& expression = pattern.expressions[0];
  rdf::TermId& cell = place.row[pattern.variables[0]];
  return Solve(pattern.children[0], place, demand, use, [&](rdf::Use found) {
    if (pattern.children[0].kind != Pattern::kExtend) expressions_.StartSolution();
    if (pattern.scope.has_exists) found = WithWitnesses(expression, place, found);
    const rdf::TermId value = Compute(expression, place);
    if (budget_.exhausted()) return false;
    // Only an enclosing EXISTS can have bound it.
    if (cell != rdf::kNoTerm) return (value != rdf::kNoTerm && value != cell) || next(found);
    cell = value;
    const bool go_on = next(found);
    cell = rdf::kNoTerm;
    return go_on;
  });
}

}  // namespace owlpost::sparql
