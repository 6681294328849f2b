#include "common/rdf/xsd/order_bounds.h"

#include <cmath>
#include <limits>

#include "common/rdf/xsd/calendar.h"
#include "common/rdf/xsd/value.h"

namespace owlpost::xsd {
namespace {

// Rounding to the nearest double keeps order, and XSD's partial orders never go against the time
// line, so one point is enough.
Bounds Point(double place) { return {place, place}; }

// Another number is rounded to a float before it is compared with one.
Bounds AroundFloat(float number) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  return {std::nextafter(number, -kInfinity), std::nextafter(number, kInfinity)};
}

double InSeconds(Attoseconds time) { return static_cast<double>(time) / kAttosecondsPerSecond; }

}  // namespace

std::optional<Bounds> OrderBounds(rdf::Term term) {
  const Value value = Value::Of(term);
  if (value.is_exact()) return Point(value.decimal.ToDouble());
  if (value.is_real()) {
    if (std::isnan(value.real)) return std::nullopt;
    return value.kind == Kind::kFloat ? AroundFloat(static_cast<float>(value.real))
                                      : Point(value.real);
  }
  if (value.kind == Kind::kBoolean) return Point(value.boolean ? 1 : 0);
  if (value.is_moment()) return Point(InSeconds(TimeOf(value.moment)));
  if (value.is_duration()) return Point(InSeconds(LengthFrom(0, value.duration)));
  return std::nullopt;
}

}  // namespace owlpost::xsd
