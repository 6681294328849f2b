#include "common/rdf/xsd/decimal.h"

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>

#include "absl/strings/ascii.h"

namespace owlpost::xsd {
namespace {

constexpr uint32_t kInlineDigits = 18;
constexpr int64_t kQuotientPlaces = 18;
constexpr int64_t kQuotientDigits = 12;

constexpr auto kPowersOfTen = [] {
  std::array<int64_t, kInlineDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();
constexpr int64_t kInlineLimit = kPowersOfTen[kInlineDigits];

mpz_class PowerOfTen(size_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

// Makes `text`, a sign and digits, stand for a number 10^scale times smaller.
void InsertPoint(std::string& text, size_t scale) {
  const size_t start = text.starts_with('-') ? 1 : 0;
  const size_t digits = text.size() - start;
  if (digits <= scale) text.insert(start, scale + 1 - digits, '0');
  if (scale > 0) text.insert(text.size() - scale, 1, '.');
}

// `digits`, which may have a sign, times 10^exponent.
Decimal FromDigits(std::string digits, int64_t exponent, Arena& arena) {
  if (exponent > 0) {
    digits.append(exponent, '0');
  } else {
    InsertPoint(digits, -exponent);
  }
  return *Decimal::Parse(arena.Copy(digits));
}

template <typename Real>
Decimal ShortestDecimal(Real value, Arena& arena) {
  char buffer[32];
  char* end = std::to_chars(buffer, std::end(buffer), value, std::chars_format::scientific).ptr;
  char* mark = std::find(buffer, end, 'e');
  std::string digits(buffer, mark);
  std::erase(digits, '.');
  int64_t exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const int64_t places = std::ranges::count_if(digits, absl::ascii_isdigit) - 1;
  return FromDigits(std::move(digits), exponent - places, arena);
}

}  // namespace

// The digits on each side of the point, with no needless zero.
struct Decimal::Digits {
  explicit Digits(std::string_view text) {
    const size_t point = text.find('.');
    whole = text.substr(0, point);
    if (point != std::string_view::npos) fraction = text.substr(point + 1);
    while (whole.starts_with('0')) whole.remove_prefix(1);
    while (fraction.ends_with('0')) fraction.remove_suffix(1);
  }

  // An inline number's digits go in `storage`.
  static Digits Of(Decimal number, std::string& storage) {
    if (!number.is_inline()) return Digits(number.long_text());
    Inline(std::abs(number.units_), number.scale_).AppendTo(storage);
    return Digits(storage);
  }

  std::string_view whole, fraction;
};

// units / 10^scale.
struct Decimal::Big {
  static std::optional<Big> Of(Decimal number) {
    if (number.is_inline()) return Big{number.units_, number.scale_};
    if (number.scale_ > kMaxArithmeticDigits) return std::nullopt;
    const Digits digits(number.long_text());
    const mpz_class magnitude(std::string(digits.whole).append(digits.fraction), 10);
    return Big{magnitude * number.sign(), static_cast<int64_t>(digits.fraction.size())};
  }

  mpz_class UnitsAt(int64_t new_scale) const { return units * PowerOfTen(new_scale - scale); }
  int64_t Magnitude() const { return std::ssize(mpz_class(abs(units)).get_str()) - scale; }
  Decimal Store(Arena& arena) const { return FromDigits(units.get_str(), -scale, arena); }

  mpz_class units;
  int64_t scale;
};

Decimal Decimal::Inline(int64_t units, uint32_t scale) {
  for (; scale > 0 && units % 10 == 0; --scale) units /= 10;
  Decimal number(units);
  number.scale_ = scale;
  return number;
}

std::optional<Decimal> Decimal::Parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  uint64_t units = 0;  // It may wrap around, but then it is not used.
  size_t point = text.size();
  for (size_t i = 0; i < text.size(); ++i) {
    if (const unsigned digit = text[i] - '0'; digit <= 9) {
      units = units * 10 + digit;
    } else if (text[i] == '.' && point == text.size()) {
      point = i;
    } else {
      return std::nullopt;
    }
  }
  const size_t digits = text.size() - (point < text.size() ? 1 : 0);
  if (digits == 0) return std::nullopt;
  if (digits > kInlineDigits) [[unlikely]] {
    return ParseLong(text, negative);
  }
  return Inline(static_cast<int64_t>(negative ? -units : units), digits - point);
}

std::optional<Decimal> Decimal::ParseLong(std::string_view unsigned_text, bool negative) {
  const auto [whole, fraction] = Digits(unsigned_text);
  if (whole.size() + fraction.size() <= kInlineDigits) {
    int64_t units = 0;
    for (const std::string_view part : {whole, fraction}) {
      for (const char c : part) units = units * 10 + (c - '0');
    }
    return Inline(negative ? -units : units, fraction.size());
  }
  Decimal number;
  number.text_ = whole.data();
  number.scale_ = whole.size() + (fraction.empty() ? 0 : 1 + fraction.size());
  number.form_ = negative ? Form::kLongNegative : Form::kLongPositive;
  return number;
}

Decimal Decimal::FromUnits(Int128 units, uint32_t scale, Arena& arena) {
  const auto fits = [&] {
    return units > -kInlineLimit && units < kInlineLimit && scale <= kInlineDigits;
  };
  for (; !fits() && scale > 0 && units % 10 == 0; --scale) units /= 10;
  if (fits()) return Inline(static_cast<int64_t>(units), scale);
  std::string digits;
  for (Int128 rest = units; rest != 0; rest /= 10) {
    digits += static_cast<char>('0' + std::abs(static_cast<int>(rest % 10)));
  }
  if (units < 0) digits += '-';
  std::ranges::reverse(digits);
  return FromDigits(std::move(digits), -int64_t{scale}, arena);
}

Decimal Decimal::FromDouble(double value, Arena& arena) { return ShortestDecimal(value, arena); }
Decimal Decimal::FromFloat(float value, Arena& arena) { return ShortestDecimal(value, arena); }

int Decimal::sign() const {
  if (is_inline()) return (units_ > 0) - (units_ < 0);
  return form_ == Form::kLongNegative ? -1 : 1;
}

bool Decimal::is_integer() const {
  return is_inline() ? scale_ == 0 : long_text().find('.') == std::string_view::npos;
}

double Decimal::ToDouble() const {
  if (is_inline() && scale_ == 0) return static_cast<double>(units_);
  if (is_inline() && std::abs(units_) < (int64_t{1} << 53)) {
    // Both are exact, so the quotient is rounded just once.
    return static_cast<double>(units_) / static_cast<double>(kPowersOfTen[scale_]);
  }
  std::string storage;
  if (is_inline()) Inline(std::abs(units_), scale_).AppendTo(storage);
  const std::string_view text = is_inline() ? storage : long_text();
  double magnitude = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), magnitude).ec != std::errc()) {
    magnitude = text.starts_with('.') ? 0 : std::numeric_limits<double>::infinity();
  }
  return magnitude * sign();
}

void Decimal::AppendTo(std::string& out) const {
  if (is_inline()) {
    std::string text = std::to_string(units_);
    InsertPoint(text, scale_);
    out += text;
    return;
  }
  if (sign() < 0) out += '-';
  if (long_text().starts_with('.')) out += '0';
  out += long_text();
}

std::strong_ordering Decimal::Order(Decimal a, Decimal b) {
  if (a.is_inline() && b.is_inline()) [[likely]] {
    return Int128{a.units_} * kPowersOfTen[b.scale_] <=> Int128{b.units_} * kPowersOfTen[a.scale_];
  }
  if (a.sign() != b.sign()) return a.sign() <=> b.sign();
  if (a.sign() < 0) std::swap(a, b);
  std::string a_storage, b_storage;
  const Digits x = Digits::Of(a, a_storage), y = Digits::Of(b, b_storage);
  if (x.whole.size() != y.whole.size()) return x.whole.size() <=> y.whole.size();
  return x.whole != y.whole ? x.whole <=> y.whole : x.fraction <=> y.fraction;
}

Decimal Decimal::Negated() const {
  Decimal negated = *this;
  if (is_inline()) {
    negated.units_ = -units_;
  } else {
    negated.form_ = sign() < 0 ? Form::kLongPositive : Form::kLongNegative;
  }
  return negated;
}

std::optional<Decimal> Decimal::Rounded(Rounding rounding, Arena& arena) const {
  if (is_integer()) return *this;
  Decimal truncated(0);
  std::strong_ordering rest_to_half = std::strong_ordering::equal;
  if (is_inline()) {
    truncated = Decimal(units_ / kPowersOfTen[scale_]);
    rest_to_half = 2 * std::abs(units_ % kPowersOfTen[scale_]) <=> kPowersOfTen[scale_];
  } else {
    const auto [whole, fraction] = Digits(long_text());
    truncated = *ParseLong(whole, sign() < 0);
    rest_to_half = fraction <=> std::string_view("5");
  }
  const bool away_from_zero = rounding == Rounding::kHalfUp
                                  ? rest_to_half > 0 || (rest_to_half == 0 && sign() > 0)
                                  : rounding == (sign() > 0 ? Rounding::kUp : Rounding::kDown);
  return away_from_zero ? Add(truncated, Decimal(sign()), arena) : truncated;
}

std::optional<Int128> Decimal::ToUnits(uint32_t scale) const {
  if (is_inline()) return Int128{units_} * kPowersOfTen[scale] / kPowersOfTen[scale_];
  const auto [whole, fraction] = Digits(long_text());
  if (whole.size() > kInlineDigits) return std::nullopt;
  Int128 units = 0;
  for (const char c : whole) units = units * 10 + (c - '0');
  for (size_t i = 0; i < scale; ++i) {
    units = units * 10 + (i < fraction.size() ? fraction[i] - '0' : 0);
  }
  return units * sign();
}

std::optional<Decimal> Decimal::Add(Decimal a, Decimal b, Arena& arena) {
  if (a.is_inline() && b.is_inline()) {
    const uint32_t scale = std::max(a.scale_, b.scale_);
    return FromUnits(Int128{a.units_} * kPowersOfTen[scale - a.scale_] +
                         Int128{b.units_} * kPowersOfTen[scale - b.scale_],
                     scale, arena);
  }
  const std::optional<Big> x = Big::Of(a), y = Big::Of(b);
  if (!x || !y) return std::nullopt;
  const int64_t scale = std::max(x->scale, y->scale);
  return Big{x->UnitsAt(scale) + y->UnitsAt(scale), scale}.Store(arena);
}

std::optional<Decimal> Decimal::Multiply(Decimal a, Decimal b, Arena& arena) {
  if (a.is_inline() && b.is_inline()) {
    return FromUnits(Int128{a.units_} * b.units_, a.scale_ + b.scale_, arena);
  }
  const std::optional<Big> x = Big::Of(a), y = Big::Of(b);
  if (!x || !y) return std::nullopt;
  return Big{x->units * y->units, x->scale + y->scale}.Store(arena);
}

std::optional<Decimal> Decimal::Divide(Decimal a, Decimal b, Arena& arena) {
  if (b.sign() == 0) return std::nullopt;
  if (a.is_inline() && b.is_inline()) {
    const Int128 shift = Int128{kPowersOfTen[kQuotientPlaces - a.scale_]} * kPowersOfTen[b.scale_];
    if (Int128 dividend = 0; !__builtin_mul_overflow(shift, a.units_, &dividend)) {
      const Int128 units = dividend / b.units_;
      const int64_t enough = kPowersOfTen[kQuotientDigits];
      if (units >= enough || units <= -enough || units * b.units_ == dividend) {
        return FromUnits(units, kQuotientPlaces, arena);
      }
    }
  }
  const std::optional<Big> x = Big::Of(a), y = Big::Of(b);
  if (!x || !y) return std::nullopt;
  const int64_t scale =
      std::max({kQuotientPlaces, x->scale, kQuotientDigits + y->Magnitude() - x->Magnitude()});
  return Big{x->UnitsAt(scale + y->scale) / y->units, scale}.Store(arena);
}

}  // namespace owlpost::xsd
