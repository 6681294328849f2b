#include "common/sparql/algebra/scope.h"

#include <algorithm>
#include <string_view>

#include "common/sparql/expression/functions.h"

namespace owlpost::sparql {
namespace {

void AddIfVariable(Operand operand, VariableSet& variables) {
  if (operand.is_variable()) variables.Add(operand.index);
}

void AddVariables(const Expression& expression, VariableSet& variables) {
  AddIfVariable(expression.operand, variables);
  for (const Expression& argument : expression.arguments) AddVariables(argument, variables);
  for (const Pattern& pattern : expression.pattern) variables |= pattern.scope.mentioned;
}

void ScopeBgp(const Pattern& bgp, Scope& scope) {
  for (const TriplePattern& triple : bgp.triples) {
    for (const Operand end : {triple.s, triple.p, triple.o}) AddIfVariable(end, scope.certain);
  }
  for (const PathPattern& path : bgp.paths) {
    for (const Operand end : {path.s, path.o}) AddIfVariable(end, scope.certain);
  }
}

void ScopeJoin(const Pattern& join, Scope& scope) {
  for (const Pattern& child : join.children) {
    scope.contested |= scope.possible & child.scope.possible;
    scope.possible |= child.scope.possible;
    scope.certain |= child.scope.certain;
  }
}

void ScopeUnion(const Pattern& alternatives, Scope& scope) {
  scope.certain = alternatives.children[0].scope.certain;
  for (const Pattern& child : alternatives.children) {
    scope.possible |= child.scope.possible;
    scope.certain &= child.scope.certain;
  }
}

void ScopeValues(const Pattern& values, Scope& scope) {
  for (size_t cell = 0; cell < values.cells.size(); ++cell) {
    if (values.cells[cell].is_constant()) continue;
    scope.contested.Add(values.variables[cell % values.variables.size()]);
  }
  for (const Variable variable : values.variables) scope.possible.Add(variable);
  scope.certain = scope.possible - scope.contested;
}

// The variables of the WHERE clause that every row still has after grouping.
VariableSet CertainAfterGrouping(const Select& select) {
  if (!select.grouped) return select.where.scope.certain;
  VariableSet keys;
  for (const auto& [variable, expression] : select.group_by) {
    if (expression.operand == Operand::Var(variable)) keys.Add(variable);
  }
  return keys & select.where.scope.certain;
}

void ScopeSubquery(const Select& select, Scope& scope) {
  for (const Variable variable : select.projection) scope.possible.Add(variable);
  scope.certain = scope.possible & CertainAfterGrouping(select);
  scope.contested = scope.possible;
}

// For the operators that start from the solutions of their first child.
void ScopeUnary(const Pattern& pattern, Scope& scope) {
  const Scope& first = pattern.children[0].scope;
  scope.certain = first.certain;
  scope.possible = first.possible;
  if (pattern.kind == Pattern::kGraph) {
    AddIfVariable(pattern.graph, scope.certain);
  } else if (pattern.kind == Pattern::kExtend) {
    scope.contested.Add(pattern.variables[0]);
    scope.possible.Add(pattern.variables[0]);
    scope.withheld.Add(pattern.variables[0]);
  } else if (pattern.kind == Pattern::kMinus) {
    scope.withheld = pattern.children[1].scope.possible;
  } else if (pattern.kind == Pattern::kLeftJoin) {
    scope.withheld = pattern.children[1].scope.possible;
    scope.contested = first.possible & scope.withheld;
    scope.possible |= scope.withheld;
  }
}

void ScopeExpressions(const Pattern& pattern, Scope& scope) {
  const Pattern& child = pattern.children.back();
  const Pattern* base = &child;
  while (ExtendsFirstChild(*base)) base = base->children.data();
  scope.awaited.reserve(pattern.expressions.size());
  for (const Expression& expression : pattern.expressions) {
    const VariableSet read = VariablesOf(expression);
    const size_t index = scope.awaited.size();
    if (index < 64 && (base == &child || read.IsSubsetOf(base->scope.certain)) &&
        !Varies(expression)) {
      scope.early |= uint64_t{1} << index;
    }
    scope.awaited.push_back(read & child.scope.possible);
    scope.withheld |= read;
    scope.has_exists |= HasExists(expression);
  }
}

}  // namespace

void ComputeScope(Pattern& pattern) {
  Scope& scope = pattern.scope;
  scope = {};
  switch (pattern.kind) {
    case Pattern::kBgp:
      ScopeBgp(pattern, scope);
      break;
    case Pattern::kJoin:
      ScopeJoin(pattern, scope);
      break;
    case Pattern::kUnion:
      ScopeUnion(pattern, scope);
      break;
    case Pattern::kValues:
      ScopeValues(pattern, scope);
      break;
    case Pattern::kSubquery:
      ScopeSubquery(pattern.select[0], scope);
      break;
    default:
      ScopeUnary(pattern, scope);
  }
  if (!pattern.expressions.empty()) ScopeExpressions(pattern, scope);
  scope.possible |= scope.certain;
  scope.mentioned = scope.possible | scope.withheld;
  for (const Pattern& child : pattern.children) scope.mentioned |= child.scope.mentioned;
  scope.withheld -= scope.certain;
  scope.contested -= scope.certain;
}

VariableSet VariablesOf(const Expression& expression) {
  VariableSet variables;
  AddVariables(expression, variables);
  return variables;
}

bool HasExists(const Expression& expression) {
  return !expression.pattern.empty() || std::ranges::any_of(expression.arguments, HasExists);
}

bool Varies(const Expression& expression) {
  if (expression.function != nullptr) {
    const std::string_view name = expression.function->name;
    if (name == "RAND" || name == "UUID" || name == "STRUUID" || name == "BNODE") return true;
  }
  return std::ranges::any_of(expression.arguments, Varies);
}

VariableSet SteeringVariables(const Select& select) {
  VariableSet projected;
  if (select.limit || select.offset != 0) return projected;
  for (const Variable variable : select.projection) projected.Add(variable);
  return projected & CertainAfterGrouping(select);
}

}  // namespace owlpost::sparql
