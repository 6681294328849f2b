#include "common/rdf/xsd/compare.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <compare>
#include <tuple>

#include "absl/hash/hash.h"
#include "common/rdf/xsd/calendar.h"

namespace owlpost::xsd {
namespace {

Ordering ToOrdering(std::partial_ordering order) {
  if (order < 0) return Ordering::kLess;
  if (order > 0) return Ordering::kGreater;
  return order == 0 ? Ordering::kEqual : Ordering::kUnordered;
}

// Kinds whose values can be compared with each other have the same family.
Kind Family(const Value& value) {
  if (value.is_number()) return Kind::kDecimal;
  return value.is_duration() ? Kind::kDuration : value.kind;
}

Ordering CompareNumbers(const Value& a, const Value& b) {
  switch (std::max(a.kind, b.kind)) {
    case Kind::kDouble:
      return ToOrdering(a.ToDouble() <=> b.ToDouble());
    case Kind::kFloat:
      return ToOrdering(static_cast<float>(a.ToDouble()) <=> static_cast<float>(b.ToDouble()));
    default:
      return ToOrdering(a.decimal <=> b.decimal);
  }
}

Ordering CompareMoments(const Moment& a, const Moment& b) {
  const Attoseconds gap = TimeOf(a) - TimeOf(b);
  // A moment with no zone could be in any, up to 14 hours each way.
  constexpr Attoseconds kDoubt = Attoseconds{14 * 3600} * kAttosecondsPerSecond;
  if (a.has_zone != b.has_zone && gap >= -kDoubt && gap <= kDoubt) return Ordering::kError;
  return ToOrdering(gap <=> 0);
}

Ordering CompareDurations(const Duration& a, const Duration& b) {
  if (a.months == b.months) return ToOrdering(TimeOf(a) <=> TimeOf(b));
  const std::strong_ordering order = LengthFrom(0, a) <=> LengthFrom(0, b);
  for (int date = 1; date < kReferenceDates; ++date) {
    if ((LengthFrom(date, a) <=> LengthFrom(date, b)) != order) return Ordering::kError;
  }
  return order == 0 ? Ordering::kError : ToOrdering(order);
}

// The float 0.1, the double that it widens to and the decimal 0.1 all have the key 0.1.
double NumberKey(double number) {
  if (number == 0 || std::isnan(number)) return 0;
  const auto narrow = static_cast<float>(number);
  const bool small_integer = std::abs(number) < 1e7 && std::trunc(number) == number;
  if (narrow != number || small_integer) return number;
  char buffer[32];
  const char* end =
      std::to_chars(buffer, std::end(buffer), narrow, std::chars_format::scientific).ptr;
  std::from_chars(buffer, end, number);
  return number;
}

// Promotion is not transitive, so for sorting a double stands for its shortest decimal.
std::weak_ordering SortNumbers(const Value& a, const Value& b) {
  if (a.is_exact() && b.is_exact()) return a.decimal <=> b.decimal;
  const double x = a.ToDouble(), y = b.ToDouble();
  if (std::isnan(x) || std::isnan(y)) return std::isnan(x) <=> std::isnan(y);
  if (x != y) return x < y ? std::weak_ordering::less : std::weak_ordering::greater;
  if (a.is_real() == b.is_real()) return std::weak_ordering::equivalent;
  if (std::isinf(x)) return x > 0 ? a.is_real() <=> b.is_real() : b.is_real() <=> a.is_real();
  Arena arena;
  const Decimal real = Decimal::FromDouble(x, arena);
  return a.is_real() ? real <=> b.decimal : a.decimal <=> real;
}

std::weak_ordering Sort(const Value& a, const Value& b) {
  const auto rank = [](const Value& value) {
    return value.is_text() ? Kind::kString : Family(value);
  };
  if (rank(a) != rank(b) || !a) return rank(a) <=> rank(b);
  if (a.is_number()) return SortNumbers(a, b);
  if (a.kind == Kind::kBoolean) return a.boolean <=> b.boolean;
  if (a.is_moment()) return TimeOf(a.moment) <=> TimeOf(b.moment);
  if (a.is_duration()) return LengthFrom(0, a.duration) <=> LengthFrom(0, b.duration);
  const std::strong_ordering by_text = a.term.text() <=> b.term.text();
  return by_text != 0 ? by_text : b.term.bytes() <=> a.term.bytes();  // Puts untagged text first.
}

}  // namespace

Ordering Compare(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return CompareNumbers(a, b);
  if (Family(a) != Family(b)) return Ordering::kError;
  if (a.is_moment()) return CompareMoments(a.moment, b.moment);
  if (a.is_duration()) return CompareDurations(a.duration, b.duration);
  if (a.kind == Kind::kBoolean) return ToOrdering(a.boolean <=> b.boolean);
  if (a.is_text() && a.term.language() == b.term.language()) {
    return ToOrdering(a.term.text() <=> b.term.text());  // UTF-8 sorts as its code points do.
  }
  return Ordering::kError;
}

std::optional<bool> Equals(const Value& a, const Value& b) {
  if (!a || !b) return std::nullopt;
  if (std::max(a.kind, b.kind) >= Kind::kIllFormed) {
    if (a.term == b.term) return true;
    // Its value is unknown, but is surely not that of a node or of a tagged string.
    const Kind other = std::min(a.kind, b.kind);
    return other < Kind::kString || other == Kind::kLangString ? std::optional(false)
                                                               : std::nullopt;
  }
  if (Family(a) != Family(b)) return false;
  if (a.kind < Kind::kBoolean) return a.term == b.term;
  const Ordering order = Compare(a, b);
  if (order == Ordering::kError && a.is_moment()) return std::nullopt;
  return order == Ordering::kEqual;
}

bool SameValue(rdf::Term a, rdf::Term b) {
  return Equals(Value::Of(a), Value::Of(b)).value_or(false);
}

size_t ValueHash(rdf::Term term) {
  const auto hash = [](auto... parts) {
    return absl::Hash<std::tuple<decltype(parts)...>>()({parts...});
  };
  const Value value = Value::Of(term);
  if (value.is_number()) return hash(NumberKey(value.ToDouble()));
  if (value.kind == Kind::kBoolean) return hash(value.boolean);
  if (value.is_moment()) return hash(value.moment.seconds, value.moment.attoseconds);
  if (value.is_duration()) {
    return hash(value.duration.months, value.duration.seconds, value.duration.attoseconds);
  }
  return hash(rdf::Hash(term));
}

int CompareForSorting(const Value& a, const Value& b) {
  const std::weak_ordering order = Sort(a, b);
  return (order > 0) - (order < 0);
}

}  // namespace owlpost::xsd
