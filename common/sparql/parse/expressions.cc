// Expressions and aggregates.

#include <algorithm>

#include "common/base/strings.h"
#include "common/sparql/expression/functions.h"
#include "common/sparql/parse/build.h"
#include "common/sparql/parse/grammar.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::sparql {
namespace {

Expression Operation(Expression::Kind kind, Expression&& first, size_t arguments = 2) {
  Expression operation = {.kind = kind};
  operation.arguments.reserve(arguments);
  operation.arguments.push_back(std::move(first));
  return operation;
}

// Returns kOperand if the token is no comparison.
Expression::Kind ComparisonOf(const Token& token) {
  constexpr std::pair<uint8_t, Expression::Kind> kComparisons[] = {
      {'=', Expression::kEqual},   {Token::kNotEqual, Expression::kNotEqual},
      {'<', Expression::kLess},    {Token::kLessOrEqual, Expression::kLessOrEqual},
      {'>', Expression::kGreater}, {Token::kGreaterOrEqual, Expression::kGreaterOrEqual}};
  for (const auto& [symbol, kind] : kComparisons) {
    if (token.kind == symbol) return kind;
  }
  return Expression::kOperand;
}

std::string DescribeArity(const Function& function) {
  const size_t least = function.min_arguments, most = function.max_arguments;
  if (least == most) return Cat(least, least == 1 ? " argument" : " arguments");
  return Cat(least, most == least + 1 ? " or " : " to ", most, " arguments");
}

}  // namespace

Expression Grammar::Constraint() {
  if (At('(')) return BrackettedExpression();
  if (At(Token::kWord) && !AtLiteral()) return BuiltInCall();
  if (!AtIri() || LookAhead().Next().kind != '(') Expected("a condition in brackets");
  return IriOrFunction();
}

Expression Grammar::BrackettedExpression() {
  Expect('(');
  Expression expression = ConditionalOrExpression();
  if (At(Token::kIri)) {
    Fail(token_.start, "this reads as an IRI; put spaces around < and > to compare");
  }
  Expect(')');
  return expression;
}

Expression Grammar::ConditionalOrExpression() {
  const Nesting nesting(*this);
  const bool outermost = arithmetic_ == 0;
  if (outermost) arithmetic_ = 1;
  Expression expression = ConditionalAndExpression();
  if (At(Token::kOr)) expression = Operation(Expression::kOr, std::move(expression));
  while (Accept(Token::kOr)) expression.arguments.push_back(ConditionalAndExpression());
  if (outermost) arithmetic_ = 0;
  return expression;
}

Expression Grammar::ConditionalAndExpression() {
  Expression expression = RelationalExpression();
  if (At(Token::kAnd)) expression = Operation(Expression::kAnd, std::move(expression));
  while (Accept(Token::kAnd)) expression.arguments.push_back(RelationalExpression());
  return expression;
}

Expression Grammar::RelationalExpression() {
  Expression expression = AdditiveExpression();
  if (const Expression::Kind kind = ComparisonOf(token_); kind != Expression::kOperand) {
    Advance();
    if (kind == Expression::kEqual && At('=')) Fail(token_.start, "equality is '=', not '=='");
    expression = Operation(kind, std::move(expression));
    expression.arguments.push_back(AdditiveExpression());
  } else if (At("IN") || At("NOT")) {
    const Expression::Kind membership = Accept("NOT") ? Expression::kNotIn : Expression::kIn;
    Expect("IN");
    expression = Operation(membership, std::move(expression), 4);
    ExpressionList(expression.arguments);
  }
  return expression;
}

Expression Grammar::AdditiveExpression() {
  Expression expression = MultiplicativeExpression();
  while ((token_.is_number() || At('+') || At('-')) &&
         (token_.text.starts_with('+') || token_.text.starts_with('-'))) {
    const Expression::Kind kind = token_.text[0] == '+' ? Expression::kAdd : Expression::kSubtract;
    if (token_.is_number()) {
      token_.text.remove_prefix(1);  // In `?a -1`, the number's sign is the operator.
    } else {
      Advance();
    }
    expression = Arithmetic(kind, std::move(expression), MultiplicativeExpression());
  }
  return expression;
}

Expression Grammar::MultiplicativeExpression() {
  Expression expression = UnaryExpression();
  while (At('*') || At('/')) {
    const auto kind = Advance().kind == '*' ? Expression::kMultiply : Expression::kDivide;
    expression = Arithmetic(kind, std::move(expression), UnaryExpression());
  }
  return expression;
}

// A chain of these makes a tree as deep as it is long, with no brackets to count.
Expression Grammar::Arithmetic(Expression::Kind kind, Expression left, Expression right) {
  if (arithmetic_++ > kMaxArithmetic) {
    Fail(token_.start, Cat("more than ", kMaxArithmetic,
                           " arithmetic operators in one expression; split it with BIND"));
  }
  Expression operation = Operation(kind, std::move(left));
  operation.arguments.push_back(std::move(right));
  return operation;
}

Expression Grammar::UnaryExpression() {
  if (Accept('!')) return Operation(Expression::kNot, PrimaryExpression(), 1);
  if (Accept('+')) return Operation(Expression::kPlus, PrimaryExpression(), 1);
  if (Accept('-')) return Operation(Expression::kMinus, PrimaryExpression(), 1);
  return PrimaryExpression();
}

Expression Grammar::PrimaryExpression() {
  if (At(Token::kVariable)) return {.operand = Operand::Var(Var())};
  if (At('(')) return BrackettedExpression();
  if (AtIri()) return IriOrFunction();
  if (AtLiteral()) return {.operand = Literal()};
  return BuiltInCall();
}

Expression Grammar::IriOrFunction() {
  const char* start = token_.start;
  const std::string_view iri = IriText();
  if (!At('(')) return {.operand = AddConstant(rdf::TermTag::kIri, iri)};
  if (const Function* function = FindFunction(iri)) return Call(*function, start);
  CountBytes(iri.size());
  Unsupported(start, Cat("the function <", iri, "> is not supported; there are only SPARQL's ",
                         "built-in functions and casts"));
  Expect('(');
  Accept("DISTINCT");
  while (ok() && !Accept(')')) {
    ConditionalOrExpression();
    if (!At(')')) Expect(',');
  }
  return {};
}

Expression Grammar::BuiltInCall() {
  constexpr std::pair<std::string_view, Aggregate::Kind> kAggregates[] = {
      {"COUNT", Aggregate::kCount},
      {"SUM", Aggregate::kSum},
      {"MIN", Aggregate::kMin},
      {"MAX", Aggregate::kMax},
      {"AVG", Aggregate::kAvg},
      {"SAMPLE", Aggregate::kSample},
      {"GROUP_CONCAT", Aggregate::kGroupConcat}};
  if (At("EXISTS")) return ExistsFunc(Expression::kExists);
  if (Accept("NOT")) return ExistsFunc(Expression::kNotExists);
  for (const auto& [name, kind] : kAggregates) {
    if (At(name)) return AggregateCall(kind);
  }
  if (At(Token::kWord)) {
    if (const Function* function = FindFunction(token_.text)) {
      return Call(*function, Advance().start);
    }
    if (LookAhead().Next().kind == '(') {
      Fail(token_.start, Cat("SPARQL has no function called ", token_.text));
    }
  }
  Expected("an expression");
  return {};
}

Expression Grammar::ExistsFunc(Expression::Kind kind) {
  Expect("EXISTS");
  CountStep();
  Expression exists = {.kind = kind};
  exists.pattern.push_back(GroupGraphPattern());
  Close(exists.pattern[0]);
  return exists;
}

Expression Grammar::AggregateCall(Aggregate::Kind kind) {
  const Token name = Advance();
  Select* const select = std::exchange(aggregating_, nullptr);
  if (select == nullptr) {
    Fail(name.start, Cat(name.text, " is an aggregate, which can only be in SELECT, HAVING or ",
                         "ORDER BY, and not within another"));
    return {};
  }
  Expect('(');
  Aggregate aggregate = {.kind = kind, .distinct = Accept("DISTINCT")};
  if (kind != Aggregate::kCount || !Accept('*')) aggregate.argument = ConditionalOrExpression();
  if (kind == Aggregate::kGroupConcat && Accept(';')) {
    Expect("SEPARATOR");
    Expect('=');
    if (!At(Token::kString)) Expected("a string");
    aggregate.separator.clear();
    AppendUnescaped(Advance().text, aggregate.separator);
  }
  Expect(')');
  aggregating_ = select;
  select->grouped = true;

  // HAVING and ORDER BY often repeat an aggregate of the SELECT clause.
  constexpr size_t kWorthSearching = 16;
  for (size_t i = 0; i < std::min(select->aggregates.size(), kWorthSearching); ++i) {
    aggregate.variable = select->aggregates[i].variable;
    if (aggregate == select->aggregates[i]) return {.operand = Operand::Var(aggregate.variable)};
  }
  aggregate.variable = NewVariable();
  select->aggregates.push_back(std::move(aggregate));
  return {.operand = Operand::Var(select->aggregates.back().variable)};
}

Expression Grammar::Call(const Function& function, const char* start) {
  Expression call = {.kind = Expression::kCall, .function = &function};
  ExpressionList(call.arguments);
  const size_t count = call.arguments.size();
  if (count < function.min_arguments || count > function.max_arguments) {
    const std::string cause =
        Cat(function.name, " takes ", DescribeArity(function), ", not ", count);
    // The grammar fixes the arguments of built-ins, but not those of a function named by an IRI.
    if (function.name.find(':') == std::string_view::npos) Fail(start, cause);
    Unsupported(start, cause);
    return {};
  }
  if (function.name == "BOUND" && !call.arguments[0].operand.is_variable()) {
    Fail(start, "BOUND takes a variable");
  }
  if (function.name == "IRI" || function.name == "URI") plan_->base = base_;
  if (!ok()) return {};

  absl::InlinedVector<rdf::Term, 4> constants;
  for (const Expression& argument : call.arguments) {
    const Operand operand = argument.operand;
    constants.push_back(operand.is_constant() ? query_.constants[operand.index] : rdf::Term());
  }
  const absl::Status usable = CheckConstantArguments(function, constants);
  if (absl::IsUnimplemented(usable)) {
    Unsupported(start, FromAbsl(usable.message()));
  } else if (!usable.ok()) {
    Fail(start, FromAbsl(usable.message()));
  }
  return call;
}

void Grammar::ExpressionList(std::vector<Expression>& expressions) {
  Expect('(');
  if (Accept(')')) return;
  do {
    expressions.push_back(ConditionalOrExpression());
  } while (Accept(','));
  if (!Accept(')')) Expected("',' or ')'");
}

}  // namespace owlpost::sparql
