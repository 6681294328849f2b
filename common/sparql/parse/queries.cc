// The query forms, their clauses, and the checks on what they project.

#include <algorithm>
#include <charconv>
#include <limits>

#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/sparql/algebra/scope.h"
#include "common/sparql/parse/build.h"
#include "common/sparql/parse/grammar.h"

namespace owlpost::sparql {
namespace {

// What a SELECT clause can see before its own assignments.
VariableSet VisibleVariables(const Select& select) {
  if (!select.grouped) return select.where.scope.possible;
  VariableSet visible;
  if (select.values_after_grouping) visible = select.values_after_grouping->scope.possible;
  for (const Assignment& key : select.group_by) visible.Add(key.variable);
  for (const Aggregate& aggregate : select.aggregates) visible.Add(aggregate.variable);
  return visible;
}

}  // namespace

void Grammar::QueryUnit(bool is_subscription) {
  is_subscription_ = is_subscription;
  Prologue();
  if (At("SELECT")) {
    SelectQuery(plan_->select, /*is_subquery=*/false);
  } else if (Accept("ASK")) {
    plan_->form = QueryForm::kAsk;
    DatasetClauses("FROM");
    WhereClause(plan_->select);
    SolutionModifier(plan_->select);
  } else if (At("CONSTRUCT")) {
    ConstructQuery();
  } else if (At("DESCRIBE")) {
    DescribeQuery();
  } else if (At("INSERT") || At("DELETE")) {
    Fail(token_.start, "this is an update, where a query is expected");
  } else {
    Expected("SELECT, ASK, CONSTRUCT or DESCRIBE");
  }
  if (!At(Token::kEnd)) Expected("the end of the query");
}

void Grammar::FilterUnit() {
  Prologue();
  Accept("FILTER");
  plan_->form = QueryForm::kAsk;
  Pattern& where = plan_->select.where;
  where.kind = Pattern::kFilter;
  where.children.emplace_back();
  where.expressions.push_back(ConditionalOrExpression());
  if (!At(Token::kEnd)) Expected("the end of the expression");
  if (status().ok()) ComputeScope(where);
}

void Grammar::SelectQuery(Select& select, bool is_subquery) {
  const SelectPlaces places = SelectClause(select);
  if (!is_subquery) DatasetClauses("FROM");
  WhereClause(select);
  SolutionModifier(select);
  if (places.star == nullptr) return CheckProjection(select, places);
  if (select.grouped) Fail(places.star, "SELECT * cannot go with grouping; list the variables");
  select.projection = NamedVariablesOf(select);
}

void Grammar::ConstructQuery() {
  plan_->form = QueryForm::kConstruct;
  Expect("CONSTRUCT");
  if (Accept('{')) {
    Pattern triples;
    TriplesTemplate(Block::kTemplate, triples);
    plan_->construct = std::move(triples.triples);
    Expect('}');
    DatasetClauses("FROM");
    WhereClause(plan_->select);
  } else {
    DatasetClauses("FROM");
    ConstructWhere();
  }
  SolutionModifier(plan_->select);
}

void Grammar::ConstructWhere() {
  if (!Accept("WHERE")) Expected("a template in {}, or WHERE");
  Expect('{');
  TriplesTemplate(Block::kConstructWhere, plan_->select.where);
  if (!Accept('}')) Expected("'}', as CONSTRUCT WHERE takes only triple patterns");
  plan_->construct = plan_->select.where.triples;
  for (TriplePattern& triple : plan_->construct) {
    for (Operand* end : {&triple.s, &triple.o}) {
      if (!end->is_variable() || !plan_->variable_names[end->index].empty()) continue;
      *end = AddConstant(rdf::TermTag::kBlank, Cat("t", end->index));
    }
  }
}

void Grammar::DescribeQuery() {
  plan_->form = QueryForm::kDescribe;
  const char* start = Advance().start;
  if (is_subscription_) Fail(start, "a subscription cannot be a DESCRIBE; use CONSTRUCT");
  const bool star = Accept('*');
  while (!star && ok() && (plan_->describe.empty() || At(Token::kVariable) || AtIri())) {
    plan_->describe.push_back(VarOrIri());
  }
  DatasetClauses("FROM");
  if (At("WHERE") || At('{')) WhereClause(plan_->select);
  SolutionModifier(plan_->select);
  if (!star) return;
  for (const Variable variable : NamedVariablesOf(plan_->select)) {
    plan_->describe.push_back(Operand::Var(variable));
  }
}

Pattern Grammar::SubSelect() {
  CountStep();
  NameTable<Variable> inner;
  NameTable<Variable>* const outer = variables_;
  ShareProjectedVariables(inner);
  Pattern subquery = {.kind = Pattern::kSubquery};
  SelectQuery(subquery.select.emplace_back(), /*is_subquery=*/true);
  variables_ = outer;
  return subquery;
}

// Reads ahead through a subquery's SELECT clause, as an expression in it may name a variable before
// the clause projects it. Then makes `inner` the current table, unless everything is projected.
void Grammar::ShareProjectedVariables(NameTable<Variable>& inner) {
  Lexer lexer = LookAhead();
  int depth = 0;
  for (Token previous, token = lexer.Next(); token.kind != Token::kEnd && ok();
       previous = std::exchange(token, lexer.Next())) {
    if (depth == 0 && token.kind == '*') return;
    if (depth == 0 && token.kind == '{') break;
    depth += (token.kind == '(' ? 1 : 0) - (token.kind == ')' ? 1 : 0);
    const bool projected = depth == 0 || (depth == 1 && IsKeyword(previous, "AS"));
    if (token.kind == Token::kVariable && projected && inner.Find(token.text) == nullptr) {
      inner.Add(token.text, NamedVariable(token.text));
    }
  }
  variables_ = &inner;
}

Grammar::SelectPlaces Grammar::SelectClause(Select& select) {
  Expect("SELECT");
  select.distinct = Accept("DISTINCT") || Accept("REDUCED");
  if (At('*')) return {.star = Advance().start};
  SelectPlaces places;
  VariableSet projected;
  select.projection.reserve(4);
  while (At(Token::kVariable) || At('(')) {
    const char* start = token_.start;
    const bool assigns = Accept('(');
    if (assigns) {
      aggregating_ = &select;
      select.assignments.push_back({.expression = ConditionalOrExpression()});
      aggregating_ = nullptr;
      if (!Accept("AS")) Expected("AS and a name for the expression");
    }
    const Token name = token_;
    const Variable variable = Var();
    if (assigns) {
      if (projected.Has(variable)) Fail(name.start, Cat("?", name.text, " is selected twice"));
      select.assignments.back().variable = variable;
      Expect(')');
    }
    if (projected.Has(variable)) continue;
    projected.Add(variable);
    select.projection.push_back(variable);
    places.projection.push_back(start);
  }
  if (select.projection.empty() || (At(Token::kWord) && !At("WHERE") && !At("FROM"))) {
    Expected("a variable, or (expression AS ?name)");
  }
  return places;
}

void Grammar::DatasetClauses(std::string_view keyword) {
  while (At(keyword)) {
    const char* start = Advance().start;
    if (is_subscription_) Fail(start, "a subscription cannot have FROM; use GRAPH");
    std::vector<uint32_t>& graphs = Accept("NAMED") ? plan_->from_named : plan_->from;
    graphs.push_back(Iri().index);
  }
}

void Grammar::WhereClause(Select& select) {
  Accept("WHERE");
  select.where = GroupGraphPattern();
}

// With the ValuesClause that always comes next.
void Grammar::SolutionModifier(Select& select) {
  if (Accept("GROUP")) {
    Expect("BY");
    select.grouped = true;
    do {
      select.group_by.push_back(GroupCondition());
    } while (AtCondition());
  }
  aggregating_ = &select;
  if (Accept("HAVING")) {
    do {
      select.having.push_back(Constraint());
    } while (AtCondition());
  }
  if (Accept("ORDER")) {
    Expect("BY");
    do {
      select.order_by.push_back(OrderCondition());
    } while (AtCondition());
  }
  aggregating_ = nullptr;
  LimitOffsetClauses(select);
  ValuesClause(select);
  Close(select.where);
}

bool Grammar::AtCondition() const {
  if (!At(Token::kWord)) return At(Token::kVariable) || At('(') || AtIri();
  return !At("HAVING") && !At("ORDER") && !At("LIMIT") && !At("OFFSET") && !At("VALUES");
}

Assignment Grammar::GroupCondition() {
  const bool bracketed = Accept('(');
  Assignment key;
  if (bracketed) {
    key.expression = ConditionalOrExpression();
  } else {
    key.expression = At(Token::kVariable) ? PrimaryExpression() : Constraint();
  }
  if (bracketed && Accept("AS")) {
    key.variable = Var();
  } else {
    const Operand operand = key.expression.operand;
    key.variable = operand.is_variable() ? operand.index : NewVariable();
  }
  if (bracketed) Expect(')');
  return key;
}

OrderKey Grammar::OrderCondition() {
  if (Accept("ASC")) return {BrackettedExpression()};
  if (Accept("DESC")) return {BrackettedExpression(), /*descending=*/true};
  return {At(Token::kVariable) ? PrimaryExpression() : Constraint()};
}

void Grammar::LimitOffsetClauses(Select& select) {
  if (Accept("LIMIT")) select.limit = Count();
  if (Accept("OFFSET")) select.offset = Count();
  if (!select.limit && Accept("LIMIT")) select.limit = Count();
}

// A number too large to hold is as good as the largest.
uint64_t Grammar::Count() {
  if (!At(Token::kInteger) || !absl::ascii_isdigit(token_.text[0])) Expected("a whole number");
  const std::string_view digits = Advance().text;
  uint64_t count = std::numeric_limits<uint64_t>::max();
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return count;
}

void Grammar::ValuesClause(Select& select) {
  if (!Accept("VALUES")) return;
  if (!select.grouped && select.having.empty()) return JoinWith(select.where, DataBlock());
  Close(select.values_after_grouping.emplace(DataBlock()));
}

std::vector<Variable> Grammar::NamedVariablesOf(const Select& select) const {
  VariableSet in_scope = select.where.scope.possible;
  if (select.values_after_grouping) in_scope |= select.values_after_grouping->scope.possible;
  std::vector<Variable> named;
  in_scope.ForEach([&](Variable variable) {
    if (!plan_->variable_names[variable].empty()) named.push_back(variable);
  });
  return named;
}

void Grammar::CheckProjection(const Select& select, const SelectPlaces& places) {
  if (!select.grouped && select.assignments.empty()) return;
  VariableSet known = VisibleVariables(select);
  auto assignment = select.assignments.begin();
  for (size_t i = 0; i < select.projection.size() && ok(); ++i) {
    const Variable variable = select.projection[i];
    const char* place = places.projection[i];
    if (assignment == select.assignments.end() || assignment->variable != variable) {
      if (select.grouped) CheckGrouped({.operand = Operand::Var(variable)}, known, place);
      continue;
    }
    if (select.grouped) CheckGrouped(assignment->expression, known, place);
    if (known.Has(variable)) {
      Fail(place, Cat("?", plan_->variable_names[variable],
                      " is already bound by the query; AS needs a new variable"));
    }
    known.Add(variable);
    ++assignment;
  }
}

void Grammar::CheckGrouped(const Expression& expression, const VariableSet& known,
                           const char* where) {
  for (const Expression& argument : expression.arguments) CheckGrouped(argument, known, where);
  if (!expression.operand.is_variable() || known.Has(expression.operand.index)) return;
  const std::string& name = plan_->variable_names[expression.operand.index];
  Fail(where, Cat("?", name, " is not grouped; add it to GROUP BY, or use an aggregate such as ",
                  "SAMPLE(?", name, ")"));
}

}  // namespace owlpost::sparql
