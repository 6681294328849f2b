#pragma once

// The lexical forms of dates, times and durations, and their place in the calendar.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "common/rdf/xsd/value.h"

namespace owlpost::xsd {

// Which fields a kind of moment has.
struct Layout {
  bool year, month, day, time;
};
Layout LayoutOf(Kind kind);

// `kind` is from kDateTime to kGMonth. Digits of a second past the 18th are dropped.
std::optional<Moment> ParseMoment(Kind kind, std::string_view text);

// `kind` is from kDuration to kDayTimeDuration.
std::optional<Duration> ParseDuration(Kind kind, std::string_view text);

// These append canonical forms. A moment keeps its zone.
void AppendMoment(Kind kind, const Moment& moment, std::string& out);
void AppendZone(const Moment& moment, std::string& out);
void AppendDuration(Kind kind, const Duration& duration, std::string& out);

// In UTC.
Moment MomentOf(absl::Time time);

// The date and time of day as they are written, that is, in the moment's own zone.
absl::CivilSecond LocalTime(const Moment& moment);

// `moment` without the fields that a `kind` lacks.
Moment Truncate(const Moment& moment, Kind kind);

// These fail if the result is out of range.
std::optional<Moment> AddDuration(const Moment& moment, const Duration& duration);
std::optional<Duration> MakeDuration(Int128 months, Attoseconds time);

// The seconds of a duration, or of a moment since 1970.
template <typename T>
Attoseconds TimeOf(const T& value) {
  return Int128{value.seconds} * kAttosecondsPerSecond + value.attoseconds;
}

// XSD orders durations by how long they last from each of four dates, numbered here from 0.
inline constexpr int kReferenceDates = 4;
Attoseconds LengthFrom(int reference_date, const Duration& duration);

}  // namespace owlpost::xsd
