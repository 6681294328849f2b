#include "common/sparql/constraints/constraints.h"

#include <optional>

#include "common/sparql/expression/functions.h"

namespace owlpost::sparql {
namespace {

bool IsVariable(const Expression& e) {
  return e.kind == Expression::kOperand && e.operand.is_variable();
}
bool IsConstant(const Expression& e) {
  return e.kind == Expression::kOperand && e.operand.is_constant();
}
bool Calls(const Expression& e, std::string_view name) {
  return e.kind == Expression::kCall && e.function->name == name;
}
const Expression& Inside(const Expression& e, std::string_view function) {
  return Calls(e, function) ? e.arguments[0] : e;
}

// The constraint of `kind` that relates `subject` to the rest of the expression's arguments.
std::optional<Constraint> Against(Constraint::Kind kind, const Expression& subject,
                                  const Expression& whole) {
  if (!IsVariable(subject)) return std::nullopt;
  Constraint constraint = {kind, subject.operand.index};
  for (size_t n = 1; n < whole.arguments.size(); ++n) {
    if (!IsConstant(whole.arguments[n])) return std::nullopt;
    constraint.constants.push_back(whole.arguments[n].operand.index);
  }
  return constraint;
}

// `mirrored` is the kind when the constant comes first.
std::optional<Constraint> Comparison(const Expression& e, Constraint::Kind kind,
                                     Constraint::Kind mirrored) {
  const bool constant_first = IsConstant(e.arguments[0]);
  const Expression& subject = e.arguments[constant_first ? 1 : 0];
  const Expression& constant = e.arguments[constant_first ? 0 : 1];
  if (!IsConstant(constant)) return std::nullopt;
  if (kind == Constraint::kEqual && Calls(subject, "STR") && IsVariable(subject.arguments[0])) {
    return Constraint{
        Constraint::kPrefix, subject.arguments[0].operand.index, {constant.operand.index}};
  }
  if (kind == Constraint::kEqual && Calls(subject, "LCASE")) {
    const Expression& text = Inside(subject.arguments[0], "STR");
    if (!IsVariable(text)) return std::nullopt;
    Constraint holds = {Constraint::kSubstring, text.operand.index, {constant.operand.index}};
    holds.through_lcase = true;
    return holds;
  }
  if (!IsVariable(subject)) return std::nullopt;
  return Constraint{
      constant_first ? mirrored : kind, subject.operand.index, {constant.operand.index}};
}

std::optional<Constraint> TextTest(const Expression& call) {
  if (call.arguments.size() < 2) return std::nullopt;
  const Expression& text = Inside(call.arguments[0], "STR");
  // The substring index ignores case, so it can see through LCASE.
  const Expression& caseless = Inside(Inside(text, "LCASE"), "STR");
  if (Calls(call, "STRSTARTS") && IsVariable(text)) return Against(Constraint::kPrefix, text, call);
  std::optional<Constraint> constraint;
  if (Calls(call, "REGEX")) {
    constraint = Against(Constraint::kRegex, caseless, call);
  } else if (Calls(call, "STRSTARTS") || Calls(call, "STRENDS") || Calls(call, "CONTAINS")) {
    constraint = Against(Constraint::kSubstring, caseless, call);
  }
  if (constraint) constraint->through_lcase = &caseless != &text;
  return constraint;
}

std::optional<Constraint> ConstraintOf(const Expression& e);

// ?v = 1 || ?v = 2 is ?v IN (1, 2).
std::optional<Constraint> EitherValue(const Expression& either) {
  std::optional<Constraint> all;
  for (const Expression& argument : either.arguments) {
    const std::optional<Constraint> one = ConstraintOf(argument);
    if (!one || (one->kind != Constraint::kEqual && one->kind != Constraint::kSameTerm)) return {};
    if (!all) all = Constraint{one->kind, one->variable};
    if (one->kind != all->kind || one->variable != all->variable) return std::nullopt;
    all->constants.insert(all->constants.end(), one->constants.begin(), one->constants.end());
  }
  return all;
}

std::optional<Constraint> ConstraintOf(const Expression& e) {
  switch (e.kind) {
    case Expression::kEqual:
      return Comparison(e, Constraint::kEqual, Constraint::kEqual);
    case Expression::kLess:
    case Expression::kLessOrEqual:
      return Comparison(e, Constraint::kAtMost, Constraint::kAtLeast);
    case Expression::kGreater:
    case Expression::kGreaterOrEqual:
      return Comparison(e, Constraint::kAtLeast, Constraint::kAtMost);
    case Expression::kIn:
      return Against(Constraint::kEqual, e.arguments[0], e);
    case Expression::kOr:
      return EitherValue(e);
    case Expression::kCall:
      return Calls(e, "SAMETERM") ? Comparison(e, Constraint::kSameTerm, Constraint::kSameTerm)
                                  : TextTest(e);
    default:
      return std::nullopt;
  }
}

}  // namespace

void AddFilterConstraints(const Expression& filter, std::vector<Constraint>& constraints) {
  if (filter.kind == Expression::kAnd) {
    for (const Expression& part : filter.arguments) AddFilterConstraints(part, constraints);
  } else if (std::optional<Constraint> constraint = ConstraintOf(filter)) {
    constraints.push_back(*std::move(constraint));
  }
}

void AddValuesConstraints(const Pattern& values, std::vector<Constraint>& constraints) {
  const size_t width = values.variables.size();
  for (size_t column = 0; column < width; ++column) {
    Constraint constraint = {Constraint::kSameTerm, values.variables[column]};
    for (size_t row = 0; row < values.row_count; ++row) {
      const Operand cell = values.cells[row * width + column];
      if (cell.is_constant()) constraint.constants.push_back(cell.index);
    }
    if (constraint.constants.size() == values.row_count)
      constraints.push_back(std::move(constraint));
  }
}

}  // namespace owlpost::sparql
