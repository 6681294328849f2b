// https://www.w3.org/TR/sparql11-query/#func-numerics

#include <cmath>

#include "absl/random/random.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

using Rounding = xsd::Decimal::Rounding;

Value Abs(const Call& call) {
  const Value value = call[0];
  if (value.is_real()) return Value::Real(value.kind, std::abs(value.real));
  if (!value.is_exact()) return {};
  return Value::Exact(value.kind,
                      value.decimal.sign() < 0 ? value.decimal.Negated() : value.decimal);
}

double RoundReal(double number, Rounding rounding) {
  if (rounding == Rounding::kUp) return std::ceil(number);
  const double below = std::floor(number);
  const bool up = rounding == Rounding::kHalfUp && number - below >= 0.5;
  return up ? std::ceil(number) : below;
}

template <Rounding kRounding>
Value Round(const Call& call) {
  const Value value = call[0];
  if (value.is_real()) return Value::Real(value.kind, RoundReal(value.real, kRounding));
  if (!value.is_exact()) return {};
  const std::optional<xsd::Decimal> rounded = value.decimal.Rounded(kRounding, call.arena());
  return rounded ? Value::Exact(value.kind, *rounded) : Value();
}

Value Rand(const Call&) {
  thread_local absl::BitGen random;
  return Value::Real(Kind::kDouble, absl::Uniform(random, 0.0, 1.0));
}

constexpr BuiltIn kNumericFunctions[] = {
    {{"ABS", 1, 1}, Abs},
    {{"ROUND", 1, 1}, Round<Rounding::kHalfUp>},
    {{"CEIL", 1, 1}, Round<Rounding::kUp>},
    {{"FLOOR", 1, 1}, Round<Rounding::kDown>},
    {{"RAND", 0, 0}, Rand},
};

}  // namespace

absl::Span<const BuiltIn> NumericFunctions() { return kNumericFunctions; }

}  // namespace owlpost::sparql
