// XPath's casts (https://www.w3.org/TR/xpath-functions-31/#casting), to every type that has values.

#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/calendar.h"
#include "common/rdf/xsd/datatype.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

xsd::Decimal ShortestDecimal(const Value& real, Arena& arena) {
  return real.kind == Kind::kFloat ? xsd::Decimal::FromFloat(static_cast<float>(real.real), arena)
                                   : xsd::Decimal::FromDouble(real.real, arena);
}

Value CastToString(const Call& call) {
  Value value = call[0];
  if (!value || value.kind == Kind::kBlank) return {};
  if (value.is_real()) {
    if (value.real == 0) return call.String(std::signbit(value.real) ? "-0" : "0");
    if (const double size = std::abs(value.real); size >= 1e-6 && size < 1e6) {
      value = Value::Exact(Kind::kDecimal, ShortestDecimal(value, call.arena()));
    }
  }
  return call.String(value.ToCanonicalTerm(call.arena()).text());
}

Value CastNumber(const Value& number, Kind target, Arena& arena) {
  if (target == Kind::kBoolean) {
    return Value::Boolean(number.is_exact() ? number.decimal.sign() != 0
                                            : number.real != 0 && !std::isnan(number.real));
  }
  if (target == Kind::kFloat || target == Kind::kDouble) {
    return Value::Real(target, number.ToDouble());
  }
  if (target > Kind::kDouble || (number.is_real() && !std::isfinite(number.real))) return {};
  xsd::Decimal exact = number.is_exact() ? number.decimal : ShortestDecimal(number, arena);
  if (target == Kind::kInteger) exact = *exact.Rounded(xsd::Decimal::Rounding::kTowardZero, arena);
  return Value::Exact(target, exact);
}

Value CastMoment(const Value& value, Kind target) {
  const bool allowed = value.kind == target || value.kind == Kind::kDateTime ||
                       (value.kind == Kind::kDate && target != Kind::kTime);
  if (!allowed || target < Kind::kDateTime || target > Kind::kGMonth) return {};
  return Value::At(target, xsd::Truncate(value.moment, target));
}

Value CastDuration(xsd::Duration duration, Kind target) {
  if (target == Kind::kYearMonthDuration) duration = {duration.months, 0, 0};
  if (target == Kind::kDayTimeDuration) duration.months = 0;
  return target >= Kind::kDuration ? Value::Lasting(target, duration) : Value();
}

Value CastToKind(const Value& value, Kind target, Arena& arena) {
  if (value.kind == Kind::kString) {
    return Value::Parse(target, FromAbsl(absl::StripAsciiWhitespace(ToAbsl(value.term.text()))));
  }
  if (value.kind == Kind::kBoolean) return CastNumber(Value::Integer(value.boolean), target, arena);
  if (value.is_number()) return CastNumber(value, target, arena);
  if (value.is_moment()) return CastMoment(value, target);
  return value.is_duration() ? CastDuration(value.duration, target) : Value();
}

Value Cast(const Call& call) {
  const xsd::Datatype& datatype = *xsd::FindDatatype(call.name());
  const Value result = CastToKind(call[0], datatype.kind, call.arena());
  if (!result || &datatype == &xsd::DatatypeOf(datatype.kind)) return result;
  if (!xsd::InValueSpace(result, datatype)) return {};
  return call.Copy(rdf::OwnedTerm::Typed(result.ToTerm(call.arena()).text(), datatype.iri));
}

}  // namespace

absl::Span<const BuiltIn> CastFunctions() {
  static const auto* const casts = [] {
    auto* functions = new std::vector<BuiltIn>;
    for (const xsd::Datatype* datatype : xsd::AllDatatypes()) {
      if (datatype->kind == Kind::kLangString || datatype->kind == Kind::kOpaque) continue;
      functions->push_back(
          {{datatype->iri, 1, 1}, datatype->kind == Kind::kString ? CastToString : Cast});
    }
    return functions;
  }();
  return *casts;
}

}  // namespace owlpost::sparql
