#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/arena.h"

namespace owlpost::xsd {

__extension__ using Int128 = __int128;

// An exact integer or decimal of any size. One of up to 18 digits is held inline. A longer one is a
// view of its digits, and lives as long as the text it was parsed from or the arena it was made in.
class Decimal {
 public:
  enum class Rounding : uint8_t { kDown, kUp, kTowardZero, kHalfUp };

  // Arithmetic on more digits than this fails, so that repeated squaring cannot exhaust memory.
  static constexpr size_t kMaxArithmeticDigits = 100'000;

  Decimal() = default;

  // `value` has at most 18 digits.
  explicit constexpr Decimal(int64_t value) : units_(value), scale_(0), form_(Form::kInline) {}

  // Takes the lexical forms of xsd:decimal, which include those of xsd:integer.
  static std::optional<Decimal> Parse(std::string_view text);

  // units / 10^scale.
  static Decimal FromUnits(Int128 units, uint32_t scale, Arena& arena);

  // The shortest decimal that reads back as `value`, which must be finite.
  static Decimal FromDouble(double value, Arena& arena);
  static Decimal FromFloat(float value, Arena& arena);

  int sign() const;
  bool is_integer() const;

  // The nearest double.
  double ToDouble() const;

  // The value times 10^scale, cut toward zero. Fails from 10^18 on. `scale` is at most 18.
  std::optional<Int128> ToUnits(uint32_t scale) const;

  // Appends the canonical form of XSD 1.1, in which a whole number has no point.
  void AppendTo(std::string& out) const;

  Decimal Negated() const;
  std::optional<Decimal> Rounded(Rounding rounding, Arena& arena) const;

  static std::optional<Decimal> Add(Decimal a, Decimal b, Arena& arena);
  static std::optional<Decimal> Multiply(Decimal a, Decimal b, Arena& arena);

  // Cut off after 18 decimal places, or later if that would leave under 12 significant digits or
  // fewer places than `a` has. Fails if `b` is zero.
  static std::optional<Decimal> Divide(Decimal a, Decimal b, Arena& arena);

  friend std::strong_ordering operator<=>(Decimal a, Decimal b) { return Order(a, b); }
  friend bool operator==(Decimal a, Decimal b) { return Order(a, b) == 0; }

 private:
  enum class Form : uint8_t { kInline, kLongPositive, kLongNegative };
  struct Digits;
  struct Big;

  static std::strong_ordering Order(Decimal a, Decimal b);
  static std::optional<Decimal> ParseLong(std::string_view unsigned_text, bool negative);
  static Decimal Inline(int64_t units, uint32_t scale);
  bool is_inline() const { return form_ == Form::kInline; }
  std::string_view long_text() const { return {text_, scale_}; }

  union {
    int64_t units_;     // Inline: the value times 10^scale_, with no needless final zero.
    const char* text_;  // Long: digits and perhaps a point, with no sign and no needless zero.
  };
  uint32_t scale_;  // Long: the size of the text.
  Form form_;
};

}  // namespace owlpost::xsd
