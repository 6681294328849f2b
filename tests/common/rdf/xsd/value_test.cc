#include "common/rdf/xsd/value.h"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "common/base/strings.h"
#include "common/rdf/xsd/compare.h"
#include "common/rdf/xsd/datatype.h"
#include "common/rdf/xsd/order_bounds.h"

namespace owlpost::xsd {
namespace {

rdf::OwnedTerm Literal(std::string_view text, std::string_view type) {
  return rdf::OwnedTerm::Typed(text, Cat(rdf::kXsdNamespace, type));
}

TEST(ValueTest, ReadsEachLexicalFormAndWritesTheCanonicalOne) {
  constexpr const char* kIllFormed = "(ill-formed)";
  const struct {
    const char *type, *text, *canonical;
  } kCases[] = {
      {"boolean", "1", "true"},
      {"boolean", "True", kIllFormed},
      {"integer", "+007", "7"},
      {"integer", "-0", "0"},
      {"integer", "0000000000000000000000012", "12"},
      {"integer", "-0123456789012345678901234567890", "-123456789012345678901234567890"},
      {"integer", "7.0", kIllFormed},
      {"integer", " 7", kIllFormed},
      {"integer", "", kIllFormed},
      {"byte", "-128", "-128"},
      {"byte", "128", kIllFormed},
      {"unsignedLong", "18446744073709551615", "18446744073709551615"},
      {"unsignedLong", "18446744073709551616", kIllFormed},
      {"positiveInteger", "0", kIllFormed},
      {"decimal", "-.50", "-0.5"},
      {"decimal", "12.", "12"},
      {"decimal", "00.00000000000000000000100", "0.000000000000000000001"},
      {"decimal", ".", kIllFormed},
      {"decimal", "1.2.3", kIllFormed},
      {"decimal", "1e3", kIllFormed},
      {"double", "+1200", "1.2E3"},
      {"double", "-0", "-0.0E0"},
      {"double", ".5e-07", "5.0E-8"},
      {"double", "1e999", "INF"},
      {"double", "1e-999", "0.0E0"},
      {"double", "4.9e-324", "5.0E-324"},
      {"double", "NaN", "NaN"},
      {"double", "inf", kIllFormed},
      {"double", "0x10", kIllFormed},
      {"double", "1e", kIllFormed},
      {"double", "+-1", kIllFormed},
      {"float", "0.1", "1.0E-1"},
      {"float", "-1e39", "-INF"},
      {"dateTime", "2031-12-31T24:00:00+00:00", "2032-01-01T00:00:00Z"},
      {"dateTime", "-0044-03-15T12:00:01.2500-05:30", "-0044-03-15T12:00:01.25-05:30"},
      {"dateTime", "12031-06-01T00:00:00", "12031-06-01T00:00:00"},
      {"dateTime", "02031-06-01T00:00:00", kIllFormed},
      {"dateTime", "2031-06-01T24:00:01", kIllFormed},
      {"dateTime", "2031-06-01T12:00:00.", kIllFormed},
      {"dateTime", "2031-06-01T12:00:00+14:01", kIllFormed},
      {"dateTime", "2031-06-01", kIllFormed},
      {"dateTimeStamp", "2031-06-01T12:00:00", kIllFormed},
      {"date", "2000-02-29+14:00", "2000-02-29+14:00"},
      {"date", "1900-02-29", kIllFormed},
      {"time", "24:00:00", "00:00:00"},
      {"time", "00:30:00+02:00", "00:30:00+02:00"},
      {"gYearMonth", "2031-06-05:00", "2031-06-05:00"},
      {"gYear", "0000", "0000"},
      {"gMonthDay", "--02-29", "--02-29"},
      {"gMonthDay", "--04-31", kIllFormed},
      {"gDay", "---31Z", "---31Z"},
      {"gMonth", "--12", "--12"},
      {"duration", "-P14M1DT25H61M1.50S", "-P1Y2M2DT2H1M1.5S"},
      {"duration", "P0Y", "PT0S"},
      {"duration", "P", kIllFormed},
      {"duration", "P1DT", kIllFormed},
      {"duration", "P1M1Y", kIllFormed},
      {"duration", "P1.5D", kIllFormed},
      {"duration", "P999999999999999999D", kIllFormed},
      {"yearMonthDuration", "P0Y", "P0M"},
      {"yearMonthDuration", "P1Y0D", kIllFormed},
      {"dayTimeDuration", "-PT0.5S", "-PT0.5S"},
      {"dayTimeDuration", "P0M", kIllFormed},
  };
  for (const auto& [type, text, canonical] : kCases) {
    const rdf::OwnedTerm term = Literal(text, type);
    const Value value = Value::Of(term);
    Arena arena;
    EXPECT_EQ(value.kind == Kind::kIllFormed ? kIllFormed : value.ToCanonicalTerm(arena).text(),
              canonical)
        << rdf::ToNTriples(term);
  }
}

TEST(DatatypeTest, MembershipGoesByValue) {
  const struct {
    const char *text, *type, *space;
    bool member;
  } kCases[] = {
      {"38.5", "double", "decimal", true},
      {"38.5", "double", "integer", false},
      {"INF", "double", "decimal", false},
      {"7.0", "decimal", "byte", true},
      {"300", "integer", "byte", false},
      {"7", "int", "double", true},
      {"7", "string", "integer", false},
      {"x", "integer", "integer", false},
      {"a b", "string", "token", true},
      {"a  b", "string", "token", false},
      {"pt-BR", "token", "language", true},
      {"a:b", "string", "NCName", false},
      {"a:b", "Name", "string", true},
      {"a:b", "anyURI", "string", false},
      {"PT1H", "duration", "dayTimeDuration", true},
      {"2031-06-01T12:00:00", "dateTime", "dateTimeStamp", false},
  };
  for (const auto& [text, type, space, member] : kCases) {
    const Datatype& datatype = *FindDatatype(Cat(rdf::kXsdNamespace, space));
    EXPECT_EQ(InValueSpace(Value::Of(Literal(text, type)), datatype), member)
        << text << " of " << type << " in " << space;
  }
}

TEST(DatatypeTest, FacetsCompareAsFilterDoes) {
  const struct {
    const char *text, *type;
    Facet facet;
    int limit;
    bool holds;
  } kCases[] = {
      {"38.5", "double", Facet::kMinInclusive, 38, true},
      {"38.0", "decimal", Facet::kMinInclusive, 38, true},
      {"38.0", "decimal", Facet::kMinExclusive, 38, false},
      {"37.99999999999999999999", "decimal", Facet::kMaxExclusive, 38, true},
      {"NaN", "double", Facet::kMaxInclusive, 38, false},
      {"39", "string", Facet::kMinInclusive, 38, false},
      {"été", "string", Facet::kLength, 3, true},
      {"été", "string", Facet::kMaxLength, 2, false},
      {"CAFE", "hexBinary", Facet::kLength, 2, true},
      {"1234", "integer", Facet::kMinLength, 1, false},
  };
  for (const auto& [text, type, facet, limit, holds] : kCases) {
    EXPECT_EQ(SatisfiesFacet(Value::Of(Literal(text, type)), facet, Value::Integer(limit)), holds)
        << text;
  }
}

// Mostly nines and zeros, on both sides of the 18 digits that are held inline.
std::string RandomDecimal(std::mt19937& random) {
  const auto digits = [&] {
    std::string text(random() % 3 == 0 ? random() % 24 : random() % 4, '0');
    for (char& digit : text) digit = "00999915"[random() % 8];
    return text;
  };
  return Cat(random() % 2 == 0 ? "-0" : "0", digits(), ".", digits());
}

mpq_class Fraction(std::string text) {
  const size_t point = std::min(text.find('.'), text.size() - 1);
  const std::string denominator = "1" + std::string(text.size() - 1 - point, '0');
  std::erase(text, '.');
  mpq_class fraction(text + "/" + denominator, 10);
  fraction.canonicalize();
  return fraction;
}

mpq_class Fraction(std::optional<Decimal> number) {
  std::string text;
  number.value().AppendTo(text);
  return Fraction(text);
}

mpz_class Floor(const mpq_class& fraction) {
  mpz_class floor;
  mpz_fdiv_q(floor.get_mpz_t(), fraction.get_num_mpz_t(), fraction.get_den_mpz_t());
  return floor;
}

TEST(DecimalTest, AgreesWithFractions) {
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const std::string a_text = RandomDecimal(random), b_text = RandomDecimal(random);
    SCOPED_TRACE(Cat(a_text, " and ", b_text));
    const Decimal a = *Decimal::Parse(a_text), b = *Decimal::Parse(b_text);
    const mpq_class x = Fraction(a_text), y = Fraction(b_text);
    Arena arena;
    ASSERT_EQ(a <=> b, cmp(x, y) <=> 0);
    ASSERT_EQ(a.ToDouble(), std::stod(a_text));
    ASSERT_TRUE(Fraction(Decimal::Add(a, b, arena)) == x + y);
    ASSERT_TRUE(Fraction(Decimal::Multiply(a, b, arena)) == x * y);
    ASSERT_TRUE(Fraction(a.Rounded(Decimal::Rounding::kDown, arena)) == Floor(x));
    ASSERT_TRUE(Fraction(a.Rounded(Decimal::Rounding::kUp, arena)) == -Floor(-x));
    ASSERT_TRUE(Fraction(a.Rounded(Decimal::Rounding::kHalfUp, arena)) == Floor(x + 0.5));
    if (y == 0) continue;
    const mpq_class error = abs(Fraction(Decimal::Divide(a, b, arena)) - x / y);
    ASSERT_TRUE(error < Fraction("0.000000000000000001") && error <= abs(x / y) * 1e-11);
  }
}

// Values that are equal or nearly so, across types, zones and precisions.
std::vector<rdf::OwnedTerm> AwkwardTerms() {
  std::vector<rdf::OwnedTerm> terms = {rdf::OwnedTerm::Iri("a:1"), rdf::OwnedTerm::Blank("b"),
                                       rdf::OwnedTerm::LangString("1", "en")};
  const auto add = [&](const std::vector<std::string>& texts,
                       const std::vector<const char*>& types) {
    for (const std::string& text : texts) {
      for (const char* type : types) terms.push_back(Literal(text, type));
    }
  };
  std::vector<std::string> numbers = {"0",
                                      "-0",
                                      "1",
                                      "01",
                                      "1.0",
                                      "true",
                                      "0.1",
                                      "0.10000000149011612",
                                      "0.10000000000000000001",
                                      "16777216",
                                      "16777217",
                                      "9007199254740992",
                                      "9007199254740993",
                                      "-9007199254740993",
                                      "INF",
                                      "-INF",
                                      "NaN",
                                      "1e-50",
                                      "340282350000000000000000000000000000000",
                                      "4" + std::string(38, '0'),
                                      "1" + std::string(400, '0'),
                                      "-1" + std::string(400, '0'),
                                      "." + std::string(400, '0') + "1"};
  std::mt19937 random(2);
  for (int i = 0; i < 25; ++i) numbers.push_back(RandomDecimal(random));
  add(numbers, {"decimal", "float", "double"});
  add({"0", "1", "01", "true", "16777217"}, {"integer", "long", "boolean", "string", "other"});
  for (const char* zone : {"", "Z", "+14:00", "-10:00", "+09:00"}) {
    for (const char* time : {"00:00:00", "09:00:00", "14:00:00.000000000001", "24:00:00"}) {
      add({Cat("2031-06-01T", time, zone)}, {"dateTime", "dateTimeStamp"});
      add({Cat(time, zone)}, {"time"});
    }
    add({Cat("2031-06-01", zone), Cat("2031-06-02", zone)}, {"date"});
    add({Cat("2031", zone), Cat("-99999999", zone)}, {"gYear"});
  }
  add({"P1M", "P27D", "P28D", "P30D", "P31D", "P32D", "PT720H", "P1Y", "P12M", "P365D", "P367D",
       "-P1M", "-P32D", "P0M", "PT0S", "P400Y", "P146097D"},
      {"duration", "dayTimeDuration", "yearMonthDuration"});
  return terms;
}

TEST(OrderBoundsTest, NeverRuleOutAPairThatFilterAccepts) {
  const std::vector<rdf::OwnedTerm> terms = AwkwardTerms();
  int bounded_pairs = 0;
  for (const rdf::Term a : terms) {
    for (const rdf::Term b : terms) {
      const std::optional<Bounds> x = OrderBounds(a), y = OrderBounds(b);
      const bool less = Compare(Value::Of(a), Value::Of(b)) == Ordering::kLess;
      if (x && y && (less || SameValue(a, b))) {
        ++bounded_pairs;
        ASSERT_LE(x->low, y->high) << rdf::ToNTriples(a) << " " << rdf::ToNTriples(b);
      } else if (a != b) {
        ASSERT_FALSE(SameValue(a, b) || (less && !Value::Of(a).is_text()))
            << rdf::ToNTriples(a) << " " << rdf::ToNTriples(b);
      }
    }
  }
  EXPECT_GT(bounded_pairs, 10'000);
}

TEST(OrderBoundsTest, AreTight) {
  EXPECT_EQ(OrderBounds(Literal("12.5", "decimal"))->low, 12.5);
  EXPECT_EQ(OrderBounds(Literal("12.5", "decimal"))->high, 12.5);
  EXPECT_EQ(OrderBounds(Literal("1970-01-01T01:00:01.5+01:00", "dateTime"))->high, 1.5);
  EXPECT_NEAR(OrderBounds(Literal("12.5", "float"))->high, 12.5, 1e-6);
}

TEST(CompareTest, EqualValuesHashAlike) {
  const std::vector<rdf::OwnedTerm> terms = AwkwardTerms();
  // The exception that ValueHash() states. A float holds any six digits.
  const auto loses_digits = [](const Value& exact, const Value& real) {
    return exact.is_exact() && real.kind == Kind::kFloat && exact.term.text().size() > 6;
  };
  for (const rdf::Term a : terms) {
    for (const rdf::Term b : terms) {
      const Value x = Value::Of(a), y = Value::Of(b);
      if (!SameValue(a, b) || loses_digits(x, y) || loses_digits(y, x)) continue;
      ASSERT_EQ(ValueHash(a), ValueHash(b)) << rdf::ToNTriples(a) << " " << rdf::ToNTriples(b);
    }
  }
  EXPECT_NE(ValueHash(Literal("1700000000001", "long")),
            ValueHash(Literal("1700000000002", "long")));
}

TEST(CompareTest, SortingIsATotalOrderThatExtendsLess) {
  const std::vector<rdf::OwnedTerm> terms = AwkwardTerms();
  std::vector<Value> values = {Value()};
  for (const rdf::Term term : terms) values.push_back(Value::Of(term));
  // In a total order, the count of lesser values decides every comparison.
  std::vector<int> ranks;
  for (const Value& value : values) {
    int& rank = ranks.emplace_back();
    for (const Value& other : values) rank += CompareForSorting(other, value) < 0 ? 1 : 0;
  }
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = 0; j < values.size(); ++j) {
      const int order = CompareForSorting(values[i], values[j]);
      ASSERT_EQ(order <=> 0, ranks[i] <=> ranks[j]) << i << " " << j;
      ASSERT_TRUE(order < 0 || Compare(values[i], values[j]) != Ordering::kLess) << i << " " << j;
    }
  }
}

}  // namespace
}  // namespace owlpost::xsd
