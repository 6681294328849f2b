#include "common/rdf/xsd/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "common/rdf/xsd/calendar.h"

namespace owlpost::xsd {
namespace {

using ExactOperator = std::optional<Decimal> (*)(Decimal, Decimal, Arena&);

template <typename RealOperator>
Value Calculate(const Value& a, const Value& b, Kind at_least, ExactOperator exact,
                RealOperator real, Arena& arena) {
  const Kind kind = std::max({a.kind, b.kind, at_least});
  if (kind >= Kind::kFloat) {
    const auto promoted = [&](const Value& v) { return Value::Real(kind, v.ToDouble()).real; };
    return Value::Real(kind, real(promoted(a), promoted(b)));
  }
  const std::optional<Decimal> result = exact(a.decimal, b.decimal, arena);
  return result ? Value::Exact(kind, *result) : Value();
}

Value DurationValue(Kind kind, Int128 months, Attoseconds time) {
  const bool mixed_signs = (months < 0 && time > 0) || (months > 0 && time < 0);
  const std::optional<Duration> duration = MakeDuration(months, time);
  return duration && !mixed_signs ? Value::Lasting(kind, *duration) : Value();
}

Value Shift(const Value& moment, const Value& duration) {
  const bool applies =
      moment.kind == Kind::kTime ? duration.duration.months == 0 : moment.kind <= Kind::kDate;
  const std::optional<Moment> end =
      applies ? AddDuration(moment.moment, duration.duration) : std::nullopt;
  return end ? Value::At(moment.kind, Truncate(*end, moment.kind)) : Value();
}

// A duration of months alone or of seconds alone, as a number of those.
std::optional<Decimal> Amount(const Duration& duration, Arena& arena) {
  if (duration.months == 0) return Decimal::FromUnits(TimeOf(duration), 18, arena);
  return TimeOf(duration) == 0 ? std::optional(Decimal(duration.months)) : std::nullopt;
}

Value Scale(const Value& duration, const Value& number, ExactOperator scale, Arena& arena) {
  if (number.is_real() && !std::isfinite(number.real)) return {};
  const Decimal factor =
      number.is_exact() ? number.decimal : Decimal::FromDouble(number.real, arena);
  const bool in_months = duration.duration.months != 0;
  std::optional<Decimal> amount = Amount(duration.duration, arena);
  if (amount) amount = scale(*amount, factor, arena);
  if (amount && in_months) amount = amount->Rounded(Decimal::Rounding::kHalfUp, arena);
  const std::optional<Int128> units = amount ? amount->ToUnits(in_months ? 0 : 18) : std::nullopt;
  if (!units) return {};
  return DurationValue(duration.kind, in_months ? *units : 0, in_months ? 0 : *units);
}

Value Ratio(const Duration& a, const Duration& b, Arena& arena) {
  const bool same_unit = (a.months == 0 && b.months == 0) || (TimeOf(a) == 0 && TimeOf(b) == 0);
  if (!same_unit) return {};
  const std::optional<Decimal> ratio = Decimal::Divide(*Amount(a, arena), *Amount(b, arena), arena);
  return ratio ? Value::Exact(Kind::kDecimal, *ratio) : Value();
}

}  // namespace

Value Add(const Value& a, const Value& b, Arena& arena) {
  if (a.is_number() && b.is_number()) {
    return Calculate(a, b, Kind::kInteger, Decimal::Add, std::plus(), arena);
  }
  if (a.is_moment() && b.is_duration()) return Shift(a, b);
  if (a.is_duration() && b.is_moment()) return Shift(b, a);
  if (!a.is_duration() || !b.is_duration()) return {};
  return DurationValue(a.kind == b.kind ? a.kind : Kind::kDuration,
                       a.duration.months + b.duration.months,
                       TimeOf(a.duration) + TimeOf(b.duration));
}

Value Subtract(const Value& a, const Value& b, Arena& arena) {
  if (a.is_number() && b.is_number() && (a.is_real() || b.is_real())) {
    // Not by negation, since an exact zero has no sign.
    return Calculate(a, b, Kind::kFloat, nullptr, std::minus(), arena);
  }
  if (!b.is_moment()) return Add(a, Negate(b), arena);
  if (a.kind != b.kind || a.kind > Kind::kTime || a.moment.has_zone != b.moment.has_zone) return {};
  return DurationValue(Kind::kDayTimeDuration, 0, TimeOf(a.moment) - TimeOf(b.moment));
}

Value Multiply(const Value& a, const Value& b, Arena& arena) {
  if (a.is_number() && b.is_number()) {
    return Calculate(a, b, Kind::kInteger, Decimal::Multiply, std::multiplies(), arena);
  }
  if (a.is_duration() && b.is_number()) return Scale(a, b, Decimal::Multiply, arena);
  if (a.is_number() && b.is_duration()) return Scale(b, a, Decimal::Multiply, arena);
  return {};
}

Value Divide(const Value& a, const Value& b, Arena& arena) {
  if (a.is_number() && b.is_number()) {
    return Calculate(a, b, Kind::kDecimal, Decimal::Divide, std::divides(), arena);
  }
  if (a.is_duration() && b.is_number()) return Scale(a, b, Decimal::Divide, arena);
  if (a.is_duration() && b.is_duration()) return Ratio(a.duration, b.duration, arena);
  return {};
}

Value Negate(const Value& value) {
  if (value.is_exact()) return Value::Exact(value.kind, value.decimal.Negated());
  if (value.is_real()) return Value::Real(value.kind, -value.real);
  if (!value.is_duration()) return {};
  return DurationValue(value.kind, -value.duration.months, -TimeOf(value.duration));
}

}  // namespace owlpost::xsd
