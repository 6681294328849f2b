#include "common/sparql/expression/interpreter.h"

#include <cmath>

#include "absl/random/random.h"
#include "common/rdf/xsd/arithmetic.h"
#include "common/rdf/xsd/compare.h"
#include "common/rdf/xsd/datatype.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

std::optional<bool> Negation(std::optional<bool> truth) {
  return truth ? std::optional(!*truth) : std::nullopt;
}

// https://www.w3.org/TR/sparql11-query/#ebv
std::optional<bool> EffectiveBooleanValue(const Value& value) {
  if (value.kind == Kind::kBoolean) return value.boolean;
  if (value.is_exact()) return value.decimal.sign() != 0;
  if (value.is_real()) return value.real != 0 && !std::isnan(value.real);
  if (value.is_text()) return !value.term.text().empty();
  const bool bad_boolean_or_number =
      value.kind == Kind::kIllFormed &&
      xsd::FindDatatype(value.term.datatype())->kind <= Kind::kDouble;
  return bad_boolean_or_number ? std::optional(false) : std::nullopt;
}

}  // namespace

Workspace::Workspace()
    : next_label(absl::Uniform<uint64_t>(absl::BitGen())), solution_label(next_label++) {}

std::optional<bool> Interpreter::Truth(const Expression& expression) const {
  const std::vector<Expression>& arguments = expression.arguments;
  workspace_.work += Workspace::kWorkOfAnOperator;
  switch (expression.kind) {
    case Expression::kOr:
      return Connective(expression, true);
    case Expression::kAnd:
      return Connective(expression, false);
    case Expression::kNot:
      return Negation(Truth(arguments[0]));
    case Expression::kEqual:
    case Expression::kIn:
      return IsAmong(expression);
    case Expression::kNotEqual:
    case Expression::kNotIn:
      return Negation(IsAmong(expression));
    case Expression::kLess:
    case Expression::kLessOrEqual:
    case Expression::kGreater:
    case Expression::kGreaterOrEqual:
      return Inequality(expression);
    case Expression::kExists:
      return environment_.exists->Exists(expression.pattern[0], row_);
    case Expression::kNotExists:
      return !environment_.exists->Exists(expression.pattern[0], row_);
    default:
      return EffectiveBooleanValue(Evaluate(expression));
  }
}

Value Interpreter::Compute(const Expression& expression) const {
  workspace_.work += Workspace::kWorkOfAnOperator;
  const auto binary = [&](Value (*apply)(const Value&, const Value&, Arena&)) {
    return apply(Evaluate(expression.arguments[0]), Evaluate(expression.arguments[1]),
                 workspace_.arena);
  };
  switch (expression.kind) {
    case Expression::kAdd:
      return binary(xsd::Add);
    case Expression::kSubtract:
      return binary(xsd::Subtract);
    case Expression::kMultiply:
      return binary(xsd::Multiply);
    case Expression::kDivide:
      return binary(xsd::Divide);
    case Expression::kMinus:
      return xsd::Negate(Evaluate(expression.arguments[0]));
    case Expression::kPlus: {
      const Value operand = Evaluate(expression.arguments[0]);
      return operand.is_number() || operand.is_duration() ? operand : Value();
    }
    case Expression::kCall: {
      const Value result =
          static_cast<const BuiltIn*>(expression.function)->evaluate(Call(*this, expression));
      workspace_.work += result.term.bytes().size();
      return result;
    }
    default: {
      const std::optional<bool> truth = Truth(expression);
      return truth ? Value::Boolean(*truth) : Value();
    }
  }
}

// One `decisive` argument settles || or &&, even if another is an error.
std::optional<bool> Interpreter::Connective(const Expression& expression, bool decisive) const {
  std::optional<bool> result = !decisive;
  for (const Expression& argument : expression.arguments) {
    const std::optional<bool> truth = Truth(argument);
    if (truth == decisive) return decisive;
    if (!truth) result = std::nullopt;
  }
  return result;
}

std::optional<bool> Interpreter::Inequality(const Expression& expression) const {
  const Expression::Kind kind = expression.kind;
  switch (xsd::Compare(Evaluate(expression.arguments[0]), Evaluate(expression.arguments[1]))) {
    case xsd::Ordering::kLess:
      return kind == Expression::kLess || kind == Expression::kLessOrEqual;
    case xsd::Ordering::kEqual:
      return kind == Expression::kLessOrEqual || kind == Expression::kGreaterOrEqual;
    case xsd::Ordering::kGreater:
      return kind == Expression::kGreater || kind == Expression::kGreaterOrEqual;
    case xsd::Ordering::kUnordered:
      return false;
    case xsd::Ordering::kError:
      break;
  }
  return std::nullopt;
}

// Settles most long lists without reading their terms. Returns nullopt where ids do not tell.
std::optional<bool> Interpreter::IsListedById(const Expression& expression,
                                              const Value& sought) const {
  const rdf::TermId id = IdOf(expression.arguments[0].operand);
  if (id == rdf::kNoTerm || xsd::Equals(sought, sought) != true) return std::nullopt;
  workspace_.work += expression.arguments.size();
  bool all_are_terms = true;
  for (size_t i = 1; i < expression.arguments.size(); ++i) {
    const rdf::TermId listed = IdOf(expression.arguments[i].operand);
    if (listed == id) return true;
    all_are_terms &= listed != rdf::kNoTerm;
  }
  return all_are_terms && !sought.term.is_literal() ? std::optional(false) : std::nullopt;
}

// Whether the first argument equals any of the others.
std::optional<bool> Interpreter::IsAmong(const Expression& expression) const {
  const Value sought = Evaluate(expression.arguments[0]);
  if (expression.arguments.size() > 2) {
    if (const std::optional<bool> listed = IsListedById(expression, sought)) return listed;
  }
  std::optional<bool> result = false;
  for (size_t i = 1; i < expression.arguments.size(); ++i) {
    workspace_.work += Workspace::kWorkOfAnOperator;
    const std::optional<bool> equal = xsd::Equals(sought, Evaluate(expression.arguments[i]));
    if (equal == true) return true;
    if (!equal) result = std::nullopt;
  }
  return result;
}

}  // namespace owlpost::sparql
