#include "common/sparql/parse/parser.h"

#include <gmock/gmock.h>

#include "common/base/strings.h"
#include "common/sparql/algebra/hash.h"
#include "common/sparql/algebra/print.h"
#include "tests/support/status.h"

namespace owlpost::sparql {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct Refusal {
  const char* text;
  const char* error;
  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
};
constexpr absl::StatusCode kUnsupported = absl::StatusCode::kUnimplemented;

void ExpectRefusal(const absl::Status& status, const Refusal& expected) {
  SCOPED_TRACE(expected.text);
  EXPECT_EQ(status.code(), expected.code);
  EXPECT_THAT(std::string(status.message()), StartsWith(expected.error));
}

// `piece` `times` over, with each # replaced by its number.
std::string Repeated(std::string_view piece, size_t times) {
  std::string text;
  for (size_t n = 0; n < times; ++n) {
    for (const char c : piece) text += c == '#' ? Cat(n) : std::string(1, c);
  }
  return text;
}

TEST(ParseQueryTest, SaysWhereAndWhyItRefusesAQuery) {
  const Refusal kCases[] = {
      {"", "line 1, column 1: expected SELECT, ASK, CONSTRUCT or DESCRIBE"},
      {"SELECT * {?s ex:p ?o}", "line 1, column 14: unknown prefix 'ex:'"},
      {"SELECT * {\n  ?s ?p }", "line 2, column 9: expected an object"},
      {"SELECT * {\r\n  ?s ?p }", "line 2, column 9: expected an object"},
      {"SELECT * {?s ?p 'éé' 7}", "line 1, column 22: expected '.', ';' or ','"},
      {"SELECT * {?s ?p 'owl}", "line 1, column 17: unterminated string"},
      {"SELECT * {?s ?p 'a\\d'}", "line 1, column 19: wrong escape in a string"},
      {"SELECT * {?s ?p '\xe9'}", "line 1, column 18: this string is not UTF-8"},
      {"SELECT * {?s ?p “owl”}", "line 1, column 17: unexpected character"},
      {"SELECT * {?s ?p ?o", "line 1, column 19: expected '}', but found the end"},
      {"SELECT * {?s <p> ?o}", "line 1, column 14: <p> is relative"},
      {"@prefix : <a:> . ASK {}", "line 1, column 1: this is Turtle's form"},
      {"INSERT DATA {}", "line 1, column 1: this is an update"},
      {"ASK {FILTER(?a == 1)}", "line 1, column 17: equality is '='"},
      {"ASK {FILTER(LENGTH(?a))}", "line 1, column 13: SPARQL has no function called LENGTH"},
      {"ASK {FILTER(COUNT(?a) > 1)}", "line 1, column 13: COUNT is an aggregate"},
      {"ASK {FILTER(REGEX(?a, '('))}", "line 1, column 13: "},
      {"ASK {?s ?p ?o BIND(1 AS ?o)}", "line 1, column 25: ?o is already bound here"},
      {"ASK {?s ?p ?o UNION {}}", "line 1, column 15: each side of UNION needs braces"},
      {"ASK {VALUES (?a ?b) {(1)}}", "line 1, column 22: this row has 1 values for 2 variables"},
      {"ASK {_:a ?p 1 OPTIONAL {_:a ?p 2}}", "line 1, column 25: _:a is already used"},
      {"SELECT ?o {?s ?p ?o} GROUP BY ?s", "line 1, column 8: ?o is not grouped"},
      {"SELECT * {?s ?p ?o} GROUP BY ?s", "line 1, column 8: SELECT * cannot go with grouping"},
      {"SELECT * {} LIMIT -1", "line 1, column 19: expected a whole number"},
      {"ASK {SERVICE <a:b> {}}", "line 1, column 6: SERVICE is not supported", kUnsupported},
      {"ASK {FILTER(<a:f>(1))}", "line 1, column 13: the function <a:f> is not", kUnsupported},
      {"ASK {SERVICE <a:b> {} ?s}", "line 1, column 25: expected a predicate"},
  };
  for (const Refusal& one : kCases) ExpectRefusal(ParseQuery(one.text).status(), one);
}

TEST(ParseSubscriptionTest, RefusesWhatOnlyAOneOffQueryCanMean) {
  const Refusal kCases[] = {
      {"SELECT * FROM <a:g> {?s ?p ?o}", "line 1, column 10: a subscription cannot have FROM"},
      {"DESCRIBE <a:b>", "line 1, column 1: a subscription cannot be a DESCRIBE"},
  };
  for (const Refusal& one : kCases) {
    ExpectRefusal(ParseSubscription(one.text).status(), one);
    EXPECT_OK(ParseQuery(one.text));
  }
}

TEST(ParseUpdateTest, SaysWhereAndWhyItRefusesAnUpdate) {
  const Refusal kCases[] = {
      {"INSERT DATA {?s <a:p> 1}", "line 1, column 14: DATA cannot have variables"},
      {"DELETE DATA {_:a <a:p> 1}", "line 1, column 14: DELETE cannot have blank nodes"},
      {"INSERT {<a:s> <a:p> 1}", "line 1, column 23: expected WHERE (or DATA"},
      {"INSERT DATA {'s' <a:p> 1}", "line 1, column 14: a literal cannot be a subject"},
      {"DROP ALL\nDROP ALL", "line 2, column 1: expected ';' or the end"},
      {"LOAD <a:b>", "line 1, column 1: LOAD is not supported", kUnsupported},
  };
  for (const Refusal& one : kCases) ExpectRefusal(ParseUpdate(one.text).status(), one);
}

TEST(ParseQueryTest, TakesTextNearEachLimitAndRefusesTextPastIt) {
  const struct {
    size_t limit;
    std::string (*make)(size_t);
    const char* error;
  } kCases[] = {
      {kMaxQueryBytes, [](size_t n) { return "ASK {}" + std::string(n - 6, ' '); }, "4 MiB"},
      {kMaxNesting, [](size_t n) { return "ASK " + Repeated("{", n) + Repeated("}", n); },
       "nested"},
      {kMaxNesting,
       [](size_t n) { return "ASK {FILTER" + Repeated("(", n) + "1" + Repeated(")", n) + "}"; },
       "nested"},
      {kMaxVariables, [](size_t n) { return "SELECT" + Repeated(" ?v#", n) + " {}"; }, "variables"},
      {kMaxGroups, [](size_t n) { return "ASK {" + Repeated("{} UNION ", n) + "{}}"; }, "groups"},
      {kMaxJoinedPatterns, [](size_t n) { return "ASK {" + Repeated("?s ?p #. ", n) + "}"; },
       "patterns are joined"},
      {kMaxArithmetic, [](size_t n) { return "ASK {FILTER(1" + Repeated(" + 1", n) + ")}"; },
       "arithmetic"},
  };
  for (const auto& [limit, make, error] : kCases) {
    SCOPED_TRACE(error);
    EXPECT_OK(ParseQuery(make(limit - 2)));
    for (const size_t size : {limit + 1, limit * 4}) {
      EXPECT_THAT(ParseQuery(make(size)).status().ToString(), HasSubstr(error));
    }
  }
  const std::string long_prefix = "PREFIX : <a:" + std::string(100'000, 'x') + "> ";
  EXPECT_THAT(ParseQuery(long_prefix + "ASK {VALUES ?v {" + Repeated(":a ", 1000) + "}}")
                  .status()
                  .ToString(),
              HasSubstr("prefixes make the text"));
}

TEST(ParseQueryTest, QueriesThatDifferOnlyInConstantsShareAPlan) {
  const Plan plan = ParseQuery("SELECT ?s {?s <a:p> ?v FILTER(?v > 1)}")->plan;
  const Plan twin = ParseQuery("select ?s where { ?s <a:q> ?v . filter (?v > 'x') }")->plan;
  EXPECT_EQ(plan, twin);
  EXPECT_EQ(Hash(plan), Hash(twin));
  EXPECT_NE(plan, ParseQuery("SELECT ?s {?s <a:p> ?v FILTER(?v < 1)}")->plan);
}

TEST(PrinterTest, WritesAQueryThatParsesToTheSamePlan) {
  for (const char* text : {
           "SELECT ?s {?s :p ?o OPTIONAL {?o :q ?v FILTER(?v > 1 + 2 * ?o)} MINUS {?s a :C}}",
           "SELECT DISTINCT ?s {{?s (:p|^:q)+ ?o} UNION {GRAPH ?g {?s !:p ?o}}} LIMIT 3",
           "SELECT ?s (SUM(?v) AS ?n) {?s :p ?v FILTER NOT EXISTS {?v :q 1}} GROUP BY ?s",
       }) {
    const absl::StatusOr<Query> query = ParseQuery(Cat("PREFIX : <a:> ", text));
    ASSERT_OK(query);
    const std::string printed = Printer(*query).Print(query->plan.select);
    const absl::StatusOr<Query> again = ParseQuery("PREFIX : <a:> " + printed);
    ASSERT_OK(again) << printed;
    EXPECT_TRUE(again->plan == query->plan && again->constants == query->constants) << printed;
  }
}

}  // namespace
}  // namespace owlpost::sparql
