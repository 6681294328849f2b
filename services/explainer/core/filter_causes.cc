#include "services/explainer/core/filter_causes.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/xsd/compare.h"
#include "common/sparql/expression/functions.h"
#include "services/explainer/core/resemblance.h"

namespace owlpost::explainer {
namespace {

using sparql::Expression;

bool IsComparison(const Expression& expression) {
  return expression.kind >= Expression::kEqual && expression.kind <= Expression::kNotIn;
}

bool IsOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

bool IsForgiving(const Expression& expression) {
  return expression.function != nullptr &&
         IsOneOf(expression.function->name, {"BOUND", "COALESCE", "IF"});
}

std::string KindInWords(const xsd::Value& value) {
  if (value.is_number()) return "a number";
  if (value.kind == xsd::Kind::kString) return "text";
  if (value.kind == xsd::Kind::kLangString) return "text with a language tag";
  if (!value.is_literal()) return value.kind == xsd::Kind::kIri ? "an IRI" : "a blank node";
  return Cat("of the datatype ", LocalName(value.term.datatype()));
}

}  // namespace

std::vector<std::string> FilterDoctor::Diagnose(const Expression& expression,
                                                absl::Span<const Row> rows) {
  constexpr size_t kMostLines = 4, kMostRows = 16;
  std::vector<std::string> lines;
  for (const Row& row : rows.subspan(0, kMostRows)) {
    std::vector<std::string> values;
    List(expression, true, row, values);
    const std::string line = absl::StrJoin(values, ", ");
    if (lines.size() < kMostLines && !line.empty() && std::ranges::count(lines, line) == 0)
      lines.push_back(line);
    Inspect(expression, row);
  }
  return lines;
}

rdf::Term FilterDoctor::ValueOf(const Expression& expression, const Row& row) {
  if (!inquiry_.prober.Spend(64)) return {};
  const rdf::TermId value = inquiry_.prober.Value(expression, graph_, row);
  return value == rdf::kNoTerm ? rdf::Term() : inquiry_.terms[value];
}

std::string FilterDoctor::Quote(const Expression& expression, rdf::Term value) const {
  std::string name = inquiry_.prover.Name(value);
  if (expression.operand.is_constant()) return name;
  return Cat(rdf::Excerpt(printer_.Print(expression)), " (", name, ")");
}

// The variables, and each side of a comparison that is computed.
void FilterDoctor::List(const Expression& expression, bool top, const Row& row,
                        std::vector<std::string>& values) {
  constexpr size_t kMostValues = 8;
  const bool logical = expression.kind >= Expression::kOr && expression.kind <= Expression::kNotIn;
  for (const Expression& argument : expression.arguments) {
    if (values.size() < kMostValues)
      List(argument, logical && !IsComparison(expression), row, values);
  }
  const bool variable = expression.operand.is_variable();
  if (!variable && (top || logical || expression.kind == Expression::kOperand)) return;
  const rdf::Term value = ValueOf(expression, row);
  std::string text = rdf::Excerpt(printer_.Print(expression));
  text += !value.empty() ? " = " + inquiry_.prover.Name(value)
          : variable     ? " is unbound"
                         : " is an error";
  if (std::ranges::count(values, text) == 0) values.push_back(std::move(text));
}

void FilterDoctor::Inspect(const Expression& expression, const Row& row) {
  if (IsForgiving(expression) || !inquiry_.prober.Spend()) return;
  if (expression.operand.is_variable() && row[expression.operand.index] == rdf::kNoTerm) {
    inquiry_.AddCause("unbound", Cat(printer_.Print(expression),
                                     " has no value where it is tested, and such an "
                                     "error counts as false"));
  }
  const std::vector<Expression>& arguments = expression.arguments;
  if (IsComparison(expression)) {
    const bool equality =
        expression.kind == Expression::kEqual || expression.kind == Expression::kIn;
    const bool inequality =
        expression.kind == Expression::kNotEqual || expression.kind == Expression::kNotIn;
    for (size_t n = 1; n < arguments.size() && (!inequality || ValueOf(expression, row).empty());
         ++n) {
      InspectComparison(arguments[0], arguments[n], equality, row);
      if (inequality) break;
    }
  } else if (expression.kind == Expression::kCall) {
    InspectCall(expression, row);
  } else if (expression.kind >= Expression::kAdd && expression.kind <= Expression::kMinus) {
    for (const Expression& argument : arguments) InspectNumber(argument, row);
  }
  for (const Expression& argument : arguments) Inspect(argument, row);
}

void FilterDoctor::InspectComparison(const Expression& left, const Expression& right, bool equality,
                                     const Row& row) {
  const rdf::Term a = ValueOf(left, row), b = ValueOf(right, row);
  if (a.empty() || b.empty() || a == b) return;
  const xsd::Value first = xsd::Value::Of(a), second = xsd::Value::Of(b);
  if (first.is_number() && second.is_text()) return InspectNumber(right, row);
  if (first.is_text() && second.is_number()) return InspectNumber(left, row);
  const auto both = [&] { return Cat(Quote(left, a), " is compared with ", Quote(right, b)); };
  if (first.kind == xsd::Kind::kIllFormed || second.kind == xsd::Kind::kIllFormed) {
    const rdf::Term bad = first.kind == xsd::Kind::kIllFormed ? a : b;
    return inquiry_.AddCause(
        "datatype", Cat(inquiry_.prover.Name(bad), " is not a valid ", LocalName(bad.datatype()),
                        ", so it has no value to compare"));
  }
  if (equality && !xsd::SameValue(a, b)) {
    if (const std::optional<Resemblance> near = FindResemblance(a, b)) {
      return inquiry_.AddCause(near->kind, Cat(both(), ": ", near->difference));
    }
  }
  if (!equality && IsNumberAsText(a) && IsNumberAsText(b)) {
    return inquiry_.AddCause(
        "text-for-number", Cat(both(), " as text, letter by letter; cast both with xsd:double()"));
  }
  if (xsd::Compare(first, second) != xsd::Ordering::kError ||
      (equality && xsd::Equals(first, second)))
    return;
  if (first.kind == second.kind && first.is_moment()) {
    inquiry_.AddCause("time-zone",
                      Cat(both(), ": only one has a time zone, so their order is unknown"));
  } else if (first.kind != second.kind || !first.is_literal()) {
    inquiry_.AddCause("datatype", Cat(both(), ": one is ", KindInWords(first), " and the other ",
                                      KindInWords(second), ", and such an error counts as false"));
  }
}

void FilterDoctor::InspectNumber(const Expression& operand, const Row& row) {
  const rdf::Term value = ValueOf(operand, row);
  if (value.empty() || !xsd::Value::Of(value).is_text()) return;
  std::string message = Cat(Quote(operand, value), " is text, where a number is needed");
  if (IsNumberAsText(value)) {
    message += operand.operand.is_constant() ? "; write it without quotes"
                                             : Cat("; publish it as a number, or write xsd:double(",
                                                   rdf::Excerpt(printer_.Print(operand)), ")");
  }
  inquiry_.AddCause("text-for-number", std::move(message));
}

void FilterDoctor::InspectCall(const Expression& call, const Row& row) {
  const std::string_view name = call.function->name;
  if (call.arguments.empty()) return;
  if (name == "SAMETERM") {
    const rdf::Term a = ValueOf(call.arguments[0], row), b = ValueOf(call.arguments[1], row);
    const auto near = a.empty() || b.empty() ? std::nullopt : FindResemblance(a, b);
    if (near) {
      inquiry_.AddCause(near->kind, Cat(Quote(call.arguments[0], a), " is not the term ",
                                        Quote(call.arguments[1], b), ": ", near->difference));
    }
    return;
  }
  if (IsOneOf(name, {"ABS", "ROUND", "CEIL", "FLOOR"}))
    return InspectNumber(call.arguments[0], row);
  const rdf::Term subject = ValueOf(call.arguments[0], row);
  if (subject.empty()) return;
  const xsd::Value value = xsd::Value::Of(subject);
  const bool searches = IsOneOf(name, {"REGEX", "CONTAINS", "STRSTARTS", "STRENDS"});
  const bool needs_text = searches || IsOneOf(name, {"STRLEN", "LCASE", "UCASE", "SUBSTR",
                                                     "REPLACE", "STRBEFORE", "STRAFTER"});
  const bool needs_time = IsOneOf(name, {"YEAR", "MONTH", "DAY", "HOURS", "MINUTES", "SECONDS"});
  if ((needs_text && !value.is_text()) || (needs_time && ValueOf(call, row).empty())) {
    return inquiry_.AddCause(
        "datatype", Cat(name, " needs ", needs_text ? "text" : "a date or a time", ", but ",
                        Quote(call.arguments[0], subject), " is ", KindInWords(value),
                        needs_text ? "; put STR() around it" : ""));
  }
  if (name.starts_with(rdf::kXsdNamespace) && ValueOf(call, row).empty()) {
    return inquiry_.AddCause("datatype", Cat(Quote(call.arguments[0], subject),
                                             " cannot be cast to xsd:", LocalName(name)));
  }
  const rdf::Term sought = searches ? ValueOf(call.arguments[1], row) : rdf::Term();
  if (sought.empty() || inquiry_.prober.Holds(call, graph_, row)) return;
  const auto lower = [](rdf::Term term) { return absl::AsciiStrToLower(ToAbsl(term.text())); };
  if (subject.text().find(sought.text()) == std::string_view::npos &&
      absl::StrContains(lower(subject), lower(sought))) {
    inquiry_.AddCause(
        "near-text",
        Cat(Quote(call.arguments[0], subject), " has ", inquiry_.prover.Name(sought),
            " only in another letter case; ",
            name == "REGEX" ? "give REGEX the flag \"i\"" : "put LCASE() around both"));
  }
}

}  // namespace owlpost::explainer
