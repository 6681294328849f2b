#include "services/matcher/live/shape.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"
#include "common/sparql/algebra/scope.h"
#include "common/sparql/expression/functions.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::live {
namespace {

using sparql::Aggregate;
using sparql::Expression;
using sparql::Pattern;
using sparql::Select;

// Finds what matters here, at any depth of a query.
struct Survey {
  void Read(const Select& select) {
    Read(select.where);
    ForEachModifier(select, [&](const Expression& expression) { Read(expression); });
  }

  void Read(const Pattern& pattern) {
    for (const Pattern& child : pattern.children) Read(child);
    for (const Expression& expression : pattern.expressions) Read(expression);
    for (const Select& subquery : pattern.select) {
      subquery_shows_order |= subquery.limit || subquery.offset > 0 ||
                              std::ranges::any_of(subquery.aggregates, ShowsOrder);
      Read(subquery);
    }
  }

  void Read(const Expression& expression) {
    for (const Expression& argument : expression.arguments) Read(argument);
    for (const Pattern& pattern : expression.pattern) Read(pattern);
    if (expression.function == nullptr || !unsteady_function.empty()) return;
    // The arguments came first, so if the call varies, that is its own doing.
    if (expression.function->name == "NOW" || sparql::Varies(expression)) {
      unsteady_function = expression.function->name;
    }
  }

  // Doubles round differently when they are added in another order.
  static bool ShowsOrder(const Aggregate& aggregate) {
    return aggregate.kind == Aggregate::kSum || aggregate.kind == Aggregate::kAvg ||
           aggregate.kind == Aggregate::kGroupConcat;
  }

  std::string_view unsteady_function;

  // A subquery's rows may depend on the order of its search. Then solving an old revision again
  // need not give the rows that were sent for it.
  bool subquery_shows_order = false;
};

// Whether each row has a place of its own in the order.
bool CanKeepInOrder(const Select& select) {
  sparql::VariableSet projected;
  for (const sparql::Variable variable : select.projection) projected.Add(variable);
  const auto follows_from_row = [&](const sparql::OrderKey& key) {
    return sparql::VariablesOf(key.expression).IsSubsetOf(projected);
  };
  return !select.order_by.empty() &&
         (!select.distinct || std::ranges::all_of(select.order_by, follows_from_row));
}

}  // namespace

absl::StatusOr<sparql::Query> ParseLiveQuery(std::string_view text, std::string_view base) {
  ASSIGN_OR_RETURN(sparql::Query query, sparql::ParseQuery(text, base));
  if (query.plan.form != sparql::QueryForm::kSelect) {
    return InvalidArgument("a live query must be a SELECT");
  }
  Survey survey;
  survey.Read(query.plan.select);
  if (survey.unsteady_function.empty()) return query;
  return InvalidArgument("a live query cannot call ", survey.unsteady_function,
                         "(), since its rows change only when the knowledge does; write a "
                         "constant, or store the value and join with it");
}

std::vector<std::string> ColumnsOf(const sparql::Plan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.select.projection.size());
  for (const sparql::Variable variable : plan.select.projection) {
    names.push_back(plan.variable_names[variable]);
  }
  return names;
}

void ForEachModifier(const Select& select, absl::FunctionRef<void(const Expression&)> visit) {
  for (const sparql::Assignment& key : select.group_by) visit(key.expression);
  for (const Aggregate& aggregate : select.aggregates) {
    if (aggregate.argument) visit(*aggregate.argument);
  }
  for (const Expression& condition : select.having) visit(condition);
  for (const sparql::Assignment& assignment : select.assignments) visit(assignment.expression);
  for (const sparql::OrderKey& key : select.order_by) visit(key.expression);
}

Shape::Shape(sparql::Plan plan) : plan_(std::move(plan)) {
  Survey survey;
  survey.Read(select());
  incremental_ = !survey.subquery_shows_order && !select().values_after_grouping &&
                 (!has_window() || CanKeepInOrder(select()));
  ForEachModifier(select(), [&](const Expression& e) { incremental_ &= !sparql::HasExists(e); });
}

}  // namespace owlpost::live
