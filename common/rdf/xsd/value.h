#pragma once

#include <cstdint>
#include <string_view>

#include "common/base/arena.h"
#include "common/rdf/term.h"
#include "common/rdf/xsd/decimal.h"

namespace owlpost::xsd {

// Numbers are in the order of XPath's type promotion.
enum class Kind : uint8_t {
  kNone,  // No value: an unbound variable, or an error.
  kBlank,
  kIri,
  kString,
  kLangString,
  kBoolean,
  kInteger,  // With the types derived from it, such as xsd:int.
  kDecimal,
  kFloat,
  kDouble,
  kDateTime,  // With xsd:dateTimeStamp.
  kDate,
  kTime,
  kGYearMonth,
  kGYear,
  kGMonthDay,
  kGDay,
  kGMonth,
  kDuration,
  kYearMonthDuration,
  kDayTimeDuration,
  kIllFormed,  // The text is not one that its datatype allows.
  kOpaque,     // A literal of any other datatype, which is known only to equal itself.
};

// Seconds to 18 decimal places, in units of 10^-18.
using Attoseconds = Int128;
inline constexpr int64_t kAttosecondsPerSecond = 1'000'000'000'000'000'000;

// Where a date or a time starts on XSD's time line. Years have up to 8 digits.
struct Moment {
  int64_t seconds;      // Since 1970 in UTC; with no zone, as if the zone were UTC.
  int64_t attoseconds;  // Not negative, and under a second.
  int16_t zone_minutes;
  bool has_zone;
};

// The fields never have opposite signs.
struct Duration {
  int64_t months;
  int64_t seconds;
  int64_t attoseconds;
};

// What a term means. It is a view, valid as long as the term it was parsed from or the arena it was
// computed in, and is cheap to copy.
struct Value {
  Value() : real(0) {}

  // Allocates nothing. The empty Term gives Kind::kNone.
  static Value Of(rdf::Term term);

  // `text` read as a `kind`, from kBoolean to kDayTimeDuration, or else no value. It has no term.
  static Value Parse(Kind kind, std::string_view text);

  static Value Boolean(bool truth) { return With(Kind::kBoolean, &Value::boolean, truth); }
  static Value Integer(int64_t small) { return Exact(Kind::kInteger, Decimal(small)); }
  static Value Exact(Kind kind, Decimal number) { return With(kind, &Value::decimal, number); }
  static Value Real(Kind kind, double number) {
    return With(kind, &Value::real, kind == Kind::kFloat ? static_cast<float>(number) : number);
  }
  static Value At(Kind kind, Moment when) { return With(kind, &Value::moment, when); }
  static Value Lasting(Kind kind, Duration span) { return With(kind, &Value::duration, span); }

  explicit operator bool() const { return kind != Kind::kNone; }
  bool is_literal() const { return kind >= Kind::kString; }
  bool is_text() const { return kind == Kind::kString || kind == Kind::kLangString; }
  bool is_number() const { return kind >= Kind::kInteger && kind <= Kind::kDouble; }
  bool is_exact() const { return kind == Kind::kInteger || kind == Kind::kDecimal; }
  bool is_real() const { return kind == Kind::kFloat || kind == Kind::kDouble; }
  bool is_moment() const { return kind >= Kind::kDateTime && kind <= Kind::kGMonth; }
  bool is_duration() const { return kind >= Kind::kDuration && kind <= Kind::kDayTimeDuration; }

  // The nearest double to a number.
  double ToDouble() const { return is_exact() ? decimal.ToDouble() : real; }

  // The term it came from, or else its canonical form, made in `arena`. Empty for Kind::kNone.
  rdf::Term ToTerm(Arena& arena) const { return term.empty() ? ToCanonicalTerm(arena) : term; }
  rdf::Term ToCanonicalTerm(Arena& arena) const;

  Kind kind = Kind::kNone;
  rdf::Term term;  // Empty for a computed boolean, number, moment or duration.
  union {
    bool boolean;
    Decimal decimal;  // kInteger, kDecimal
    double real;      // kFloat, kDouble
    Moment moment;
    Duration duration;
  };

 private:
  template <typename T>
  static Value With(Kind kind, T Value::* member, T content) {
    Value value;
    value.kind = kind;
    value.*member = content;
    return value;
  }
};

}  // namespace owlpost::xsd
