// https://www.w3.org/TR/sparql11-query/#func-date-time. Besides xsd:dateTime, each function takes
// any type of date or time that has its field.

#include "common/rdf/xsd/calendar.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

Value Now(const Call& call) {
  return Value::At(Kind::kDateTime, xsd::MomentOf(call.environment().now));
}

template <bool xsd::Layout::* kPresent, auto kField>
Value LocalField(const Call& call) {
  const Value value = call[0];
  if (!value.is_moment() || !(xsd::LayoutOf(value.kind).*kPresent)) return {};
  return Value::Integer((xsd::LocalTime(value.moment).*kField)());
}

Value Seconds(const Call& call) {
  const Value value = call[0];
  if (!value.is_moment() || !xsd::LayoutOf(value.kind).time) return {};
  const xsd::Duration seconds{0, xsd::LocalTime(value.moment).second(), value.moment.attoseconds};
  return Value::Exact(Kind::kDecimal,
                      xsd::Decimal::FromUnits(xsd::TimeOf(seconds), 18, call.arena()));
}

Value Timezone(const Call& call) {
  const Value value = call[0];
  if (!value.is_moment() || !value.moment.has_zone) return {};
  return Value::Lasting(Kind::kDayTimeDuration, {0, value.moment.zone_minutes * 60, 0});
}

Value Tz(const Call& call) {
  const Value value = call[0];
  if (!value.is_moment()) return {};
  std::string& zone = call.Buffer();
  xsd::AppendZone(value.moment, zone);
  return call.String(zone);
}

constexpr BuiltIn kTimeFunctions[] = {
    {{"NOW", 0, 0}, Now},
    {{"YEAR", 1, 1}, LocalField<&xsd::Layout::year, &absl::CivilSecond::year>},
    {{"MONTH", 1, 1}, LocalField<&xsd::Layout::month, &absl::CivilSecond::month>},
    {{"DAY", 1, 1}, LocalField<&xsd::Layout::day, &absl::CivilSecond::day>},
    {{"HOURS", 1, 1}, LocalField<&xsd::Layout::time, &absl::CivilSecond::hour>},
    {{"MINUTES", 1, 1}, LocalField<&xsd::Layout::time, &absl::CivilSecond::minute>},
    {{"SECONDS", 1, 1}, Seconds},
    {{"TIMEZONE", 1, 1}, Timezone},
    {{"TZ", 1, 1}, Tz},
};

}  // namespace

absl::Span<const BuiltIn> TimeFunctions() { return kTimeFunctions; }

}  // namespace owlpost::sparql
