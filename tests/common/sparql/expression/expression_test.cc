#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "common/base/strings.h"
#include "common/sparql/expression/aggregates.h"
#include "common/sparql/expression/expression_evaluator.h"
#include "common/sparql/parse/parser.h"
#include "common/sparql/results/readable.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::sparql {
namespace {

constexpr const char* kError = "error";

class ExpressionTest : public testing::Test {
 protected:
  struct Case {
    const char *expression, *result;
  };

  // Every variable is unbound.
  std::string Evaluate(std::string_view expression) {
    const absl::StatusOr<Query> query =
        ParseQuery(Cat(test::kPrefixes, "SELECT (", expression, " AS ?result) {}"));
    if (!query.ok()) return query.status().ToString();
    std::vector<rdf::TermId> constants;
    for (const rdf::Term term : query->constants) constants.push_back(terms_.Intern(term));
    const std::vector<rdf::TermId> row(query->plan.variable_names.size());
    const Environment environment{&terms_, constants.data(), "http://example.org/a/",
                                  absl::FromUnixMillis(1500)};
    return Show(
        evaluator_.Evaluate(query->plan.select.assignments[0].expression, environment, row.data()));
  }

  void Check(const std::vector<Case>& cases) {
    for (const auto& [expression, result] : cases) {
      EXPECT_EQ(Evaluate(expression), result) << expression;
    }
  }

  std::string Show(rdf::TermId id) {
    if (id == rdf::kNoTerm) return kError;
    std::string text;
    AppendReadableTerm(terms_[id], {{"", "http://example.org/"}}, text);
    return text;
  }

  rdf::Dictionary dictionary_;
  rdf::TermScope terms_{dictionary_};
  ExpressionEvaluator evaluator_;
};

TEST_F(ExpressionTest, Logic) {
  Check({
      {"?u || true", "true"},
      {"?u || false", kError},
      {"?u && false", "false"},
      {"!?u", kError},
      {"!''", "true"},
      {"!'NaN'^^xsd:double", "true"},
      {"!'x'^^xsd:integer", "true"},
      {"!'x'^^xsd:date", kError},
      {"!:a", kError},
      {"2 IN (1/0, 2.0)", "true"},
      {"2 IN (1/0, 3)", kError},
      {"?u NOT IN ()", "true"},
      {"IF(0, 1/0, 007)", "007"},
      {"IF(?u, 1, 2)", kError},
      {"COALESCE(?u, 1/0, :a)", ":a"},
      {"BOUND(?u)", "false"},
  });
}

TEST_F(ExpressionTest, Comparison) {
  Check({
      {"'007'^^xsd:byte = 7.0", "true"},
      {"9007199254740993 > 9007199254740992", "true"},
      {"9007199254740993 = 9007199254740992e0", "true"},
      {"0.1 = '0.1'^^xsd:float", "true"},
      {"0.1e0 = '0.1'^^xsd:float", "false"},
      {"'NaN'^^xsd:double = 'NaN'^^xsd:double", "false"},
      {"'NaN'^^xsd:double >= 1", "false"},
      {"true = 1", "false"},
      {"false < '1'^^xsd:boolean", "true"},
      {"'1' < 2", kError},
      {"'z' < 'é'", "true"},
      {"'a'@pt-BR = 'a'@pt-br", "true"},
      {"'a'@en < 'b'@fr", kError},
      {":a <= :a", kError},
      {"'oak'^^:Wood = 'oak'^^:Wood", "true"},
      {"'oak'^^:Wood != 'elm'^^:Wood", kError},
      {"'oak'^^:Wood != :oak", "true"},
      {"'2031-06-01T23:00:00+09:00'^^xsd:dateTime < '2031-06-01T15:00:00Z'^^xsd:dateTimeStamp",
       "true"},
      {"'2031-06-01T00:00:00'^^xsd:dateTime < '2031-06-01T14:00:00Z'^^xsd:dateTime", kError},
      {"'2031-06-01T00:00:00'^^xsd:dateTime < '2031-06-01T14:00:01Z'^^xsd:dateTime", "true"},
      {"'2031-06-01'^^xsd:date = '2031-06-01Z'^^xsd:date", kError},
      {"'2031-06-01'^^xsd:date = '2031-06-01T00:00:00'^^xsd:dateTime", "false"},
      {"'PT24H'^^xsd:dayTimeDuration = 'P1D'^^xsd:duration", "true"},
      {"'P1M'^^xsd:duration < 'P32D'^^xsd:duration", "true"},
      {"'P1M'^^xsd:duration < 'P31D'^^xsd:duration", kError},
      {"'P1M'^^xsd:duration = 'P30D'^^xsd:duration", "false"},
  });
}

TEST_F(ExpressionTest, Arithmetic) {
  Check({
      {"0.1 + 0.2", "0.3"},
      {"9223372036854775807 + 1", "9223372036854775808"},
      {"99999999999999999999 * -99999999999999999999", "-9999999999999999999800000000000000000001"},
      {"10 / 3", "3.333333333333333333"},
      {"4 / 2", R"("2"^^xsd:decimal)"},
      {"1 / 0", kError},
      {"1 / 0e0", R"("INF"^^xsd:double)"},
      {"'1'^^xsd:byte - '0.5'^^xsd:float", R"("5.0E-1"^^xsd:float)"},
      {"-(1e0)", "-1.0E0"},
      {"+'1'", kError},
      {"ABS(-1.50)", "1.5"},
      {"ROUND(-2.5) = -2 && ROUND(2.5) = 3 && CEIL(-0.5) = 0 && FLOOR(-0.5) = -1", "true"},
      {"ROUND(0.49999999999999994e0)", "0.0E0"},
      {"RAND() < 1 && RAND() != RAND()", "true"},
      {"'2032-01-31'^^xsd:date + 'P1M'^^xsd:duration", R"("2032-02-29"^^xsd:date)"},
      {"NOW() - 'PT1.75S'^^xsd:duration", R"("1969-12-31T23:59:59.75Z"^^xsd:dateTime)"},
      {"'23:30:00+02:00'^^xsd:time + 'PT1H'^^xsd:duration = '00:30:00+02:00'^^xsd:time", "true"},
      {"'2031-06-01Z'^^xsd:date - '2031-06-02-01:00'^^xsd:date",
       R"("-P1DT1H"^^xsd:dayTimeDuration)"},
      {"'PT1H'^^xsd:dayTimeDuration * 1.5", R"("PT1H30M"^^xsd:dayTimeDuration)"},
      {"'P1Y'^^xsd:yearMonthDuration / 5", R"("P2M"^^xsd:yearMonthDuration)"},
      {"'PT90M'^^xsd:duration / 'PT1H'^^xsd:duration", "1.5"},
      {"'P1M'^^xsd:duration - 'P1D'^^xsd:duration", kError},
      {"'99999999-12-31'^^xsd:date + 'P1D'^^xsd:duration", kError},
  });
}

TEST_F(ExpressionTest, Terms) {
  Check({
      {"STR(007)", R"("007")"},
      {"STR(1 + 1)", R"("2")"},
      {"STR(BNODE())", kError},
      {"LANG('a'@EN-gb)", R"("en-gb")"},
      {"DATATYPE('a'@en)", "rdf:langString"},
      {"DATATYPE(1 / 2)", "xsd:decimal"},
      {"sameTerm(1 + 1, 2) && !sameTerm(02, 2)", "true"},
      {"isNumeric('300'^^xsd:byte)", "false"},
      {"isLiteral(1 + 1) && isURI(:a) && isBlank(BNODE())", "true"},
      {"isIRI(?u)", kError},
      {"IRI('../b')", ":b"},
      {"IRI('a b')", kError},
      {"BNODE('x') = BNODE('x') && BNODE('x') != BNODE('y') && BNODE() != BNODE()", "true"},
      {"STRDT('07', xsd:integer) + 1", "8"},
      {"STRDT('a', rdf:langString)", kError},
      {"STRLANG('a', 'EN')", R"("a"@en)"},
      {"STRLANG('a', '')", kError},
      {"REGEX(STR(UUID()), '^urn:uuid:[0-9a-f]{8}-.{4}-4.{3}-[89ab].{3}-.{12}$')", "true"},
      {"STRUUID() = STRUUID()", "false"},
  });
}

TEST_F(ExpressionTest, ANamedBlankNodeLastsForOneSolution) {
  const std::string first = Evaluate("BNODE('x')");
  EXPECT_EQ(Evaluate("BNODE('x')"), first);
  evaluator_.StartSolution();
  EXPECT_NE(Evaluate("BNODE('x')"), first);
}

TEST_F(ExpressionTest, Strings) {
  Check({
      {"STRLEN('a😀é')", "3"},
      {"STRLEN(12)", kError},
      {"SUBSTR('a😀éb'@en, 2, 2)", R"("😀é"@en)"},
      {"SUBSTR('12345', 0, 3)", R"("12")"},
      {"SUBSTR('12345', 1.5)", R"("2345")"},
      {"SUBSTR('12345', 99999999999999999999, -1)", R"("")"},
      {"UCASE('straße'@de)", R"("STRASSE"@de)"},
      {"LCASE('ΟΔΟΣ AB')", R"("οδος ab")"},
      {"STRSTARTS('abc'@en, 'ab') && STRENDS('abc', 'bc') && CONTAINS('abc', '')", "true"},
      {"CONTAINS('abc', 'b'@en)", kError},
      {"STRBEFORE('abc'@en, 'c')", R"("ab"@en)"},
      {"STRAFTER('abc'@en, 'x')", R"("")"},
      {"STRAFTER('abc'@en, '')", R"("abc"@en)"},
      {"ENCODE_FOR_URI('é ~/'@fr)", R"("%C3%A9%20~%2F")"},
      {"CONCAT('a'@en, UCASE('b'@en))", R"("aB"@en)"},
      {"CONCAT('a'@en, 'b')", R"("ab")"},
      {"CONCAT()", R"("")"},
      {"LANGMATCHES('pt-br', 'PT') && !LANGMATCHES('ptx', 'pt') && !LANGMATCHES('', '*')", "true"},
      {"REGEX(:a, 'a')", kError},
      {"REGEX('a', CONCAT('(', 'a'))", kError},
      {R"(REPLACE('abcd'@en, '(b)(x)?', '[$1$2$10\\$]'))", R"("a[bb0$]cd"@en)"},
      {"REPLACE('aaa', '^a', REPLACE('b', 'B', 'c', 'i'))", R"("caa")"},
      {"REPLACE('a.b', '.', '$', 'q')", R"("a$b")"},
      {"REPLACE('abc', 'x*', '-')", kError},
      {"REPLACE('abc', 'b', '$')", kError},
      {"MD5('abc')", R"("900150983cd24fb0d6963f7d28e17f72")"},
      {"SHA1('abc')", R"("a9993e364706816aba3e25717850c26c9cd0d89d")"},
      {"SUBSTR(SHA256('abc'), 1, 8)", R"("ba7816bf")"},
      {"STRLEN(SHA384('')) + STRLEN(SHA512(''))", "224"},
  });
}

TEST_F(ExpressionTest, Times) {
  Check({
      {"YEAR('2031-12-31T24:00:00'^^xsd:dateTime)", "2032"},
      {"MONTH('2031-06-01+14:00'^^xsd:date)", "6"},
      {"DAY('2031-06'^^xsd:gYearMonth)", kError},
      {"HOURS('2031-06-01T23:10:00-09:00'^^xsd:dateTime)", "23"},
      {"MINUTES('23:10:00+05:30'^^xsd:time)", "10"},
      {"SECONDS(NOW())", "1.5"},
      {"TIMEZONE('2031-06-01-05:30'^^xsd:date)", R"("-PT5H30M"^^xsd:dayTimeDuration)"},
      {"TIMEZONE('2031-06-01'^^xsd:date)", kError},
      {"TZ(NOW())", R"("Z")"},
  });
}

TEST_F(ExpressionTest, Casts) {
  Check({
      {"xsd:integer(' 007 ')", "7"},
      {"xsd:integer('7.5')", kError},
      {"xsd:integer(-7.9e0)", "-7"},
      {"xsd:integer('INF'^^xsd:double)", kError},
      {"xsd:integer('7'@en)", kError},
      {"xsd:byte(127.5)", R"("127"^^xsd:byte)"},
      {"xsd:byte(128)", kError},
      {"xsd:decimal('0.1'^^xsd:float)", "0.1"},
      {"xsd:double(true)", "1.0E0"},
      {"xsd:boolean(0.0)", "false"},
      {"xsd:boolean('yes')", kError},
      {"xsd:string(1.50e0)", R"("1.5")"},
      {"xsd:string(1e6)", R"("1.0E6")"},
      {"xsd:string(:a)", R"("http://example.org/a")"},
      {"xsd:date('2031-06-01T23:00:00-09:00'^^xsd:dateTime)", R"("2031-06-01-09:00"^^xsd:date)"},
      {"xsd:dateTime('2031-06-01'^^xsd:date)", R"("2031-06-01T00:00:00"^^xsd:dateTime)"},
      {"xsd:time(NOW()) = '00:00:01.5Z'^^xsd:time", "true"},
      {"xsd:dateTime(1)", kError},
      {"xsd:dayTimeDuration('P1Y2D'^^xsd:duration)", R"("P2D"^^xsd:dayTimeDuration)"},
  });
}

TEST_F(ExpressionTest, Aggregates) {
  constexpr const char* kUnbound = nullptr;
  const struct {
    Aggregate::Kind kind;
    std::vector<const char*> values;
    const char* result;
  } kCases[] = {
      {Aggregate::kCount, {":a", kUnbound, "1"}, "2"},
      {Aggregate::kSum, {}, "0"},
      {Aggregate::kSum, {"0.1", "0.2", "9007199254740993"}, "9007199254740993.3"},
      {Aggregate::kSum, {"1", "'2'", "3"}, kError},
      {Aggregate::kSum, {"1", kUnbound}, kError},
      {Aggregate::kAvg, {}, "0"},
      {Aggregate::kAvg, {"1", "2"}, "1.5"},
      {Aggregate::kAvg,
       {"'PT1H'^^xsd:duration", "'PT2H'^^xsd:duration"},
       R"("PT1H30M"^^xsd:duration)"},
      {Aggregate::kMin, {}, kError},
      {Aggregate::kMin, {"10", "9.0", "1e1"}, "9.0"},
      {Aggregate::kMax, {"007", ":a", "6"}, "007"},
      {Aggregate::kSample, {kUnbound, ":a"}, ":a"},
      {Aggregate::kGroupConcat, {"''", "'a'@en", "07"}, R"(" a 07")"},
  };
  for (const auto& [kind, values, result] : kCases) {
    const Aggregate aggregate{kind};
    Accumulator accumulator(aggregate, terms_);
    for (const char* value : values) {
      accumulator.Add(value == kUnbound ? rdf::kNoTerm : terms_.Intern(test::ParseTerm(value)));
    }
    EXPECT_EQ(Show(accumulator.Finish()), result) << "aggregate " << int{kind};
  }
}

}  // namespace
}  // namespace owlpost::sparql
