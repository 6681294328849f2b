#include "common/rdf/xsd/calendar.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/strings.h"

namespace owlpost::xsd {
namespace {

constexpr absl::CivilSecond kEpoch(1970);
constexpr int64_t kMaxYear = 99'999'999;
constexpr int64_t kMaxDurationMonths = 12 * (2 * kMaxYear + 1);
constexpr int64_t kMaxDurationSeconds = kMaxDurationMonths * 31 * 86'400;
constexpr int kMaxZoneMinutes = 14 * 60;

// Stands in for the fields that are missing. Its year is a leap year, and its month has 31 days.
constexpr absl::CivilSecond kDefaultFields(1972, 1, 1);

// Reads text from left to right. A mismatch sticks, so it is checked once, at the end.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  bool at_digit() const { return !at_end() && absl::ascii_isdigit(rest_.front()); }
  bool at(char c) const { return rest_.starts_with(c); }
  bool succeeded() const { return ok_ && at_end(); }

  void Require(bool condition) { ok_ = ok_ && condition; }
  void Expect(char c) { Require(Take(c)); }
  bool Take(char c) {
    if (!at(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int64_t Number(int min_digits, int max_digits) {
    int64_t number = 0;
    int digits = 0;
    for (; digits < max_digits && at_digit(); ++digits) number = number * 10 + TakeDigit();
    Require(digits >= min_digits);
    return number;
  }

  int TwoDigits(int min, int max) {
    const int number = static_cast<int>(Number(2, 2));
    Require(number >= min && number <= max);
    return number;
  }

  // The digits after a point, in attoseconds.
  int64_t Fraction() {
    Require(at_digit());
    int64_t attoseconds = 0;
    for (int64_t unit = kAttosecondsPerSecond / 10; at_digit(); unit /= 10) {
      attoseconds += unit * TakeDigit();
    }
    return attoseconds;
  }

 private:
  int TakeDigit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool ok_ = true;
};

int64_t ReadYear(Cursor& in) {
  const bool negative = in.Take('-');
  const int64_t year = in.Number(4, in.at('0') ? 4 : 8);
  return negative ? -year : year;
}

absl::CivilDay ReadDate(Cursor& in, Layout layout) {
  int64_t year = kDefaultFields.year();
  int month = kDefaultFields.month();
  int day = kDefaultFields.day();
  if (layout.year) {
    year = ReadYear(in);
  } else if (!layout.time) {
    in.Expect('-');
  }
  if (layout.month || layout.day) in.Expect('-');
  if (layout.month) month = in.TwoDigits(1, 12);
  if (layout.day) {
    in.Expect('-');
    day = in.TwoDigits(1, 31);
  }
  const absl::CivilDay date(year, month, day);
  in.Require(date.day() == day);
  return date;
}

void ReadTime(Cursor& in, Layout layout, Moment& moment) {
  if (layout.day) in.Expect('T');
  int hour = in.TwoDigits(0, 24);
  in.Expect(':');
  const int minute = in.TwoDigits(0, 59);
  in.Expect(':');
  const int second = in.TwoDigits(0, 59);
  if (in.Take('.')) moment.attoseconds = in.Fraction();
  in.Require(hour < 24 || (minute == 0 && second == 0 && moment.attoseconds == 0));
  if (!layout.day) hour %= 24;
  moment.seconds += hour * 3600 + minute * 60 + second;
}

void ReadZone(Cursor& in, Moment& moment) {
  moment.has_zone = !in.at_end();
  if (in.at_end() || in.Take('Z')) return;
  const bool behind = in.Take('-');
  if (!behind) in.Expect('+');
  int minutes = in.TwoDigits(0, 14) * 60;
  in.Expect(':');
  minutes += in.TwoDigits(0, 59);
  in.Require(minutes <= kMaxZoneMinutes);
  moment.zone_minutes = static_cast<int16_t>(behind ? -minutes : minutes);
  moment.seconds -= moment.zone_minutes * 60;
}

struct DurationUnit {
  char letter;
  int64_t months, seconds;
};
constexpr DurationUnit kDateUnits[] = {{'Y', 12, 0}, {'M', 1, 0}, {'D', 0, 86'400}};
constexpr DurationUnit kTimeUnits[] = {{'H', 0, 3600}, {'M', 0, 60}, {'S', 0, 1}};

struct DurationSum {
  Int128 months = 0, seconds = 0;
  int64_t attoseconds = 0;
  bool has_months = false, has_seconds = false;
};

// Reads one or more numbers, each with a later unit than the last.
void ReadDurationFields(Cursor& in, const DurationUnit (&units)[3], DurationSum& sum) {
  const DurationUnit* unit = units;
  do {
    const int64_t count = in.Number(1, 18);
    if (in.Take('.')) {
      sum.attoseconds = in.Fraction();
      in.Require(in.at('S'));
    }
    while (unit != std::end(units) && !in.Take(unit->letter)) ++unit;
    if (unit == std::end(units)) return in.Require(false);
    sum.months += Int128{count} * unit->months;
    sum.seconds += Int128{count} * unit->seconds;
    (unit->months != 0 ? sum.has_months : sum.has_seconds) = true;
    ++unit;
  } while (in.at_digit());
}

void AppendFraction(int64_t attoseconds, std::string& out) {
  if (attoseconds == 0) return;
  absl::StrAppendFormat(&out, ".%018d", attoseconds);
  out.erase(out.find_last_not_of('0') + 1);
}

Moment AtLocalTime(absl::CivilSecond local, Moment moment) {
  moment.seconds = (local - kEpoch) - moment.zone_minutes * 60;
  return moment;
}

}  // namespace

Layout LayoutOf(Kind kind) {
  constexpr Layout kLayouts[] = {
      {true, true, true, true},    {true, true, true, false},   {false, false, false, true},
      {true, true, false, false},  {true, false, false, false}, {false, true, true, false},
      {false, false, true, false}, {false, true, false, false},
  };
  return kLayouts[static_cast<int>(kind) - static_cast<int>(Kind::kDateTime)];
}

std::optional<Moment> ParseMoment(Kind kind, std::string_view text) {
  const Layout layout = LayoutOf(kind);
  Cursor in(text);
  Moment moment{};
  moment.seconds = (ReadDate(in, layout) - absl::CivilDay(kEpoch)) * 86'400;
  if (layout.time) ReadTime(in, layout, moment);
  ReadZone(in, moment);
  return in.succeeded() ? std::optional(moment) : std::nullopt;
}

std::optional<Duration> ParseDuration(Kind kind, std::string_view text) {
  Cursor in(text);
  const int sign = in.Take('-') ? -1 : 1;
  in.Expect('P');
  DurationSum sum;
  if (!in.at('T')) ReadDurationFields(in, kDateUnits, sum);
  if (in.Take('T')) ReadDurationFields(in, kTimeUnits, sum);
  in.Require(kind != Kind::kYearMonthDuration || !sum.has_seconds);
  in.Require(kind != Kind::kDayTimeDuration || !sum.has_months);
  if (!in.succeeded() || sum.seconds > kMaxDurationSeconds) return std::nullopt;
  return MakeDuration(sign * sum.months,
                      sign * (sum.seconds * kAttosecondsPerSecond + sum.attoseconds));
}

void AppendMoment(Kind kind, const Moment& moment, std::string& out) {
  const Layout layout = LayoutOf(kind);
  const absl::CivilSecond local = LocalTime(moment);
  if (layout.year) {
    absl::StrAppendFormat(&out, "%s%04d", local.year() < 0 ? "-" : "", std::abs(local.year()));
  } else if (!layout.time) {
    out += layout.month ? "-" : "--";
  }
  if (layout.month) absl::StrAppendFormat(&out, "-%02d", local.month());
  if (layout.day) absl::StrAppendFormat(&out, "-%02d", local.day());
  if (layout.time) {
    if (layout.day) out += 'T';
    absl::StrAppendFormat(&out, "%02d:%02d:%02d", local.hour(), local.minute(), local.second());
    AppendFraction(moment.attoseconds, out);
  }
  AppendZone(moment, out);
}

void AppendZone(const Moment& moment, std::string& out) {
  if (const int minutes = std::abs(moment.zone_minutes); minutes != 0) {
    absl::StrAppendFormat(&out, "%c%02d:%02d", moment.zone_minutes < 0 ? '-' : '+', minutes / 60,
                          minutes % 60);
  } else if (moment.has_zone) {
    out += 'Z';
  }
}

void AppendDuration(Kind kind, const Duration& duration, std::string& out) {
  if (duration.months == 0 && TimeOf(duration) == 0) {
    out += kind == Kind::kYearMonthDuration ? "P0M" : "PT0S";
    return;
  }
  const int64_t months = std::abs(duration.months), seconds = std::abs(duration.seconds);
  const auto field = [&](int64_t count, std::string_view unit) {
    if (count != 0) Append(out, count, unit);
  };
  out += duration.months < 0 || TimeOf(duration) < 0 ? "-P" : "P";
  field(months / 12, "Y");
  field(months % 12, "M");
  field(seconds / 86'400, "D");
  if (seconds % 86'400 != 0 || duration.attoseconds != 0) out += 'T';
  field(seconds / 3600 % 24, "H");
  field(seconds / 60 % 60, "M");
  if (seconds % 60 != 0 || duration.attoseconds != 0) {
    Append(out, seconds % 60);
    AppendFraction(std::abs(duration.attoseconds), out);
    out += 'S';
  }
}

Moment MomentOf(absl::Time time) {
  const timespec since_1970 = absl::ToTimespec(time);
  return {since_1970.tv_sec, since_1970.tv_nsec * int64_t{1'000'000'000}, 0, true};
}

absl::CivilSecond LocalTime(const Moment& moment) {
  return kEpoch + (moment.seconds + moment.zone_minutes * 60);
}

Moment Truncate(const Moment& moment, Kind kind) {
  const Layout layout = LayoutOf(kind);
  const absl::CivilSecond local = LocalTime(moment);
  const auto from = [&](bool kept) { return kept ? local : kDefaultFields; };
  const absl::CivilSecond time = from(layout.time);
  Moment truncated = AtLocalTime(
      absl::CivilSecond(from(layout.year).year(), from(layout.month).month(),
                        from(layout.day).day(), time.hour(), time.minute(), time.second()),
      moment);
  if (!layout.time) truncated.attoseconds = 0;
  return truncated;
}

std::optional<Moment> AddDuration(const Moment& moment, const Duration& duration) {
  const absl::CivilSecond start = LocalTime(moment);
  const absl::CivilMonth month = absl::CivilMonth(start) + duration.months;
  const int last_day = (absl::CivilDay(month + 1) - 1).day();
  absl::CivilSecond end(month.year(), month.month(), std::min(start.day(), last_day), start.hour(),
                        start.minute(), start.second());
  // A second is borrowed, so that the fractions have a positive sum.
  const int64_t fractions = kAttosecondsPerSecond + moment.attoseconds + duration.attoseconds;
  end += duration.seconds - 1 + fractions / kAttosecondsPerSecond;
  if (std::abs(end.year()) > kMaxYear) return std::nullopt;
  Moment sum = AtLocalTime(end, moment);
  sum.attoseconds = fractions % kAttosecondsPerSecond;
  return sum;
}

std::optional<Duration> MakeDuration(Int128 months, Attoseconds time) {
  const Int128 seconds = time / kAttosecondsPerSecond;
  if (std::max(months, -months) > kMaxDurationMonths ||
      std::max(seconds, -seconds) > kMaxDurationSeconds) {
    return std::nullopt;
  }
  return Duration{static_cast<int64_t>(months), static_cast<int64_t>(seconds),
                  static_cast<int64_t>(time - seconds * kAttosecondsPerSecond)};
}

Attoseconds LengthFrom(int reference_date, const Duration& duration) {
  if (duration.months == 0) return TimeOf(duration);
  constexpr absl::CivilMonth kStarts[kReferenceDates] = {
      absl::CivilMonth(1696, 9), absl::CivilMonth(1697, 2), absl::CivilMonth(1903, 3),
      absl::CivilMonth(1903, 7)};
  const absl::CivilMonth start = kStarts[reference_date];
  const int64_t seconds = absl::CivilSecond(start + duration.months) - absl::CivilSecond(start);
  return Int128{seconds} * kAttosecondsPerSecond + TimeOf(duration);
}

}  // namespace owlpost::xsd
