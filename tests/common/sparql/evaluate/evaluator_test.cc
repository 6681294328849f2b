#include <gmock/gmock.h>

#include "tests/common/sparql/evaluate/sandbox.h"

namespace owlpost::sparql {
namespace {

TEST(EvaluatorTest, AnswersAsTheAlgebraSays) {
  Sandbox sandbox(R"(
      :a :p :b ; :n 1 . :b :p :c ; :n 2 ; :kind owl:Thing . :c :p :c ; :q [ :n 3 ] .
      :g { :a :in 1 ; :twice 0 } :h { :a :in 2 ; :twice 0 . :b :in 3 })");
  const struct {
    const char* query;
    Lines rows;
  } kCases[] = {
      {"SELECT ?x {?x :p ?x}", {":c"}},
      // A binding from outside a group is not seen within it.
      {"SELECT ?x {?x :n ?v {?x :p ?y FILTER(BOUND(?v))}}", {}},
      {"SELECT ?x ?z {?x :n 1 {?y :n 2 OPTIONAL {?y :p ?x} BIND(?y AS ?z)}}", {}},
      {"SELECT ?x ?y {?x :n ?v {?y :n ?w BIND(?w + 1 AS ?v)} FILTER(isIRI(?x))}", {":b :a"}},
      {"SELECT ?x {?x :n 1 MINUS {?y :n 1}}", {":a"}},
      {"SELECT ?x {?x :p ?y MINUS {?s :n ?v OPTIONAL {?s :p ?y FILTER(?v = 1)}}}", {":b", ":c"}},
      {"SELECT ?x {?x :n ?v FILTER EXISTS {?y :n ?w FILTER(?w > ?v + 1)}}", {":a"}},
      {"SELECT ?x {?x :p ?y {SELECT ?x {?x :n ?v} ORDER BY ?v LIMIT 1}}", {":a"}},
      {"SELECT (COUNT(DISTINCT ?r) AS ?n) {?x :p ?y {SELECT (UUID() AS ?r) {}}}", {"1"}},
      {"SELECT ?x {?x :n ?v FILTER(?v = 1.0)}", {":a"}},
      {"SELECT ?y {?x :p ?y FILTER(?x = :a)}", {":b"}},
      // An empty path joins a constant to itself, but a variable only to a node of the graph.
      {"SELECT ?y {:nowhere :p* ?y}", {":nowhere"}},
      {"SELECT ?y {VALUES ?x {:nowhere} ?x :p* ?y}", {}},
      {"SELECT ?x {?x :p+ ?x}", {":c"}},
      {"SELECT ?y {:a (:p|:p) ?y}", {":b", ":b"}},
      {"SELECT ?y {:a (:p+/:q|:n)+ ?y}", {"1", "3", "[]"}},
      {"SELECT ?x {?x (:p/:p|^:p) :c}", {":a", ":b", ":c", ":c"}},
      // Only a pattern that names owl:Thing finds every individual.
      {"SELECT ?x {?x :p :b ; a owl:Thing}", {":a"}},
      {"SELECT ?x {:b :kind ?class . ?x a ?class}", {}},
      {"SELECT ?g ?v {?x :p :b GRAPH ?g {?x :in ?v}}", {":g 1", ":h 2"}},
      {"SELECT ?v {GRAPH <urn:owlpost:knowledge> {:a :n ?v}}", {"1"}},
      {"SELECT ?v {VALUES ?g {<urn:owlpost:knowledge>} GRAPH ?g {:a :n ?v}}", {}},
      {"SELECT ?v FROM :g FROM :h {:a ?p ?v}", {"0", "1", "2"}},
      {"SELECT ?g FROM NAMED :h FROM NAMED :absent {GRAPH ?g {}}", {":h"}},
      {"DESCRIBE ?x {?x :p ?x}", {":c :p :c", ":c :q []", "[] :n 3"}},
      {"CONSTRUCT {[] :of :all . ?v :of ?x . :all :is 1} {?x :n ?v FILTER(?v < 3)}",
       {":all :is 1", "[] :of :all", "[] :of :all"}},
  };
  for (const auto& [query, rows] : kCases) EXPECT_EQ(Sorted(sandbox.Run(query)), rows) << query;
}

TEST(EvaluatorTest, TracksWhatEachSolutionUses) {
  Sandbox sandbox(":s a :Sensor ; :in :lab . :lab :in :site . :g { :s :by :acme }",
                  ":o :madeBy :s . :s a :Sensor . :site :in :lab .");
  const struct {
    const char* where;
    bool fires;
  } kCases[] = {
      {":s :in :lab", false},
      {":s a :Sensor", true},
      {":s a :Sensor ; :in :lab", false},
      {":s a :Sensor OPTIONAL {:s :in ?x}", true},
      {":s a :Sensor FILTER EXISTS {:s :in ?x}", true},
      {":s :in :lab OPTIONAL {?o :madeBy :s}", true},
      {":s :in :lab FILTER(true || EXISTS {?o :madeBy :s})", true},
      {":s :in :lab FILTER(!NOT EXISTS {?o :madeBy :s})", false},
      {":s :in :lab FILTER EXISTS {:s a :Sensor}", false},
      {":s :in :lab BIND(EXISTS {?o :madeBy :s} AS ?seen)", true},
      {":s :in? :lab", false},
      {":s :in+ :lab", true},  // By way of :site.
      {":s a :Sensor GRAPH <urn:owlpost:knowledge> {:s :in :lab} GRAPH :g {:s :by ?x}", true},
      {"GRAPH <urn:owlpost:knowledge> {:s a :Sensor}", false},
      {"{SELECT (COUNT(*) AS ?n) {?x :in ?y}}", true},
      {"{SELECT DISTINCT ?y {{:s :in ?y} UNION {:site :in ?y}} LIMIT 1}", true},
  };
  for (const auto& [where, fires] : kCases) {
    std::vector<bool> fired;
    sandbox.evaluator.Solve(sandbox.Prepare(Cat("ASK {", where, "}")), nullptr,
                            [&](const rdf::TermId*, rdf::Use use) {
                              fired.push_back(rdf::Fires(use));
                              return true;
                            });
    EXPECT_EQ(fired, std::vector{fires}) << where;
  }
}

// Steps stand in for time, so that a quadratic plan fails on any machine.
class LargeEvaluationTest : public testing::Test {
 protected:
  static constexpr int kNodes = 20'000;

  // One chain, in which every node also belongs to a hub, has a number and has a graph of its own.
  static Sandbox& sandbox() {
    static Sandbox chain([] {
      std::string text;
      for (int n = 0; n < kNodes; ++n) {
        Append(text, ":n", n, " :next :n", n + 1, " ; :hub :h ; :number ", n * 7919 % kNodes,
               " . :g", n, " { :n", n, " :tag ", n % 10, " }\n");
      }
      return text;
    }());
    return chain;
  }
};

TEST_F(LargeEvaluationTest, TakesLinearWork) {
  std::string many_values;
  for (int n = 0; n < kNodes; n += 2) Append(many_values, "(", n, " UNDEF) ");
  const struct {
    std::string where;
    int solutions;
  } kCases[] = {
      {"?a :hub ?h . ?b :hub ?h . ?a :next ?b", kNodes - 1},
      {"?a :hub :h MINUS {?a :next ?b . ?b :hub :h}", 1},
      {"?a :hub :h MINUS {?b :hub :h}", kNodes},
      {"?a :hub :h MINUS {?b :hub :h OPTIONAL {?b :next ?a}}", 1},
      {"?a :hub :h FILTER NOT EXISTS {?b :next ?a}", 1},
      {"?a :number ?v {?b :number ?w BIND(?w + 1 AS ?v)}", kNodes - 1},
      {"?a :number ?v OPTIONAL {?b :number ?w BIND(?w + 1 AS ?v)}", kNodes},
      {"?a :hub :h OPTIONAL {?b :hub :h OPTIONAL {?b :next ?a}}", kNodes},
      {"?a :number ?v OPTIONAL {?b :next ?c FILTER(?b = ?a)}", kNodes},
      {"?a :hub ?h OPTIONAL {SELECT ?h (COUNT(*) AS ?n) {?b :hub ?h} GROUP BY ?h}", kNodes},
      {"?a :hub :h OPTIONAL {SELECT ?a {?a :number ?v} ORDER BY ?v LIMIT 5000}", kNodes},
      {"?a :number ?v OPTIONAL {VALUES (?v ?a) {" + many_values + "}}", kNodes},
      {"?a :hub :h GRAPH ?g {?a :tag 3}", kNodes / 10},
      {"?a :next ?b . ?c :next ?d FILTER(?b = ?c)", kNodes - 1},
      {":n0 :next+ ?b", kNodes},
      {"?a :next+ ?a", 0},
      {"?a (:next|^:next)+ ?a", kNodes + 1},
      {":n0 ((:next*)*/:next?)* ?b", kNodes + 1},
      {Cat("?a :hub :h FILTER EXISTS {?a :next+ :n", kNodes, "}"), kNodes},
      {"?a :hub ?h . ?a :hub+ ?h", kNodes},
  };
  for (const auto& [where, solutions] : kCases) {
    Budget budget = {kNodes * 40};
    EXPECT_EQ(sandbox().Run("SELECT (COUNT(*) AS ?count) {" + where + "}", &budget),
              Lines{Cat(solutions)})
        << where.substr(0, 100);
  }
}

TEST_F(LargeEvaluationTest, StopsOnceItHasEnough) {
  for (const char* query : {
           "ASK {?a :hub ?h . ?b :hub ?h}",
           "SELECT DISTINCT ?b {?a :hub ?h . ?b :hub ?h} LIMIT 1 OFFSET 3",
           "SELECT * {{SELECT * {?a :next ?b}} OPTIONAL {?b :number ?v}} LIMIT 1",
           "SELECT * {:n0 :next* ?b} LIMIT 1",
           "SELECT * {?a :next ?b FILTER(?a = :n777)}",
           "SELECT * {?a :number ?v VALUES ?a {:n5}}",
       }) {
    Budget budget = {50};
    EXPECT_THAT(sandbox().Run(query, &budget), testing::SizeIs(1)) << query;
    EXPECT_FALSE(budget.exhausted()) << query;
  }
}

TEST_F(LargeEvaluationTest, FindsTheTopRowsInLittleMemory) {
  for (const char* query : {"SELECT ?a {?a :tag ?t ; :number ?v} ORDER BY DESC(?t) (-?t) ?v",
                            "SELECT DISTINCT ?t {?a :tag ?t ; :number ?v} ORDER BY DESC(?v)",
                            "SELECT ?a {?a :tag ?t} ORDER BY ?t"}) {
    const Lines all = sandbox().Run(query);
    Budget budget = {.bytes = 100'000};
    EXPECT_EQ(sandbox().Run(Cat(query, " OFFSET 2 LIMIT 5"), &budget),
              Lines(all.begin() + 2, all.begin() + 7));
  }
}

TEST_F(LargeEvaluationTest, StopsAtItsLimitOfMemory) {
  for (const char* query : {"SELECT * {?a :next ?b}", "ASK {?a :number ?v} ORDER BY ?v",
                            "ASK {?a :next ?b} GROUP BY ?a", "CONSTRUCT WHERE {?a :next ?b}",
                            "SELECT (COUNT(DISTINCT ?a) AS ?n) {?a :next ?b}",
                            "SELECT (COUNT(?u) AS ?n) {?a :next ?b BIND(UUID() AS ?u)}"}) {
    Budget budget = {.bytes = 100'000};
    sandbox().Run(query, &budget);
    EXPECT_TRUE(budget.exhausted() && budget.out_of_memory()) << query;
  }
}

TEST_F(LargeEvaluationTest, StopsWhenToldTo) {
  int polls = 0;
  Budget budget;
  budget.StopWhen([&] { return ++polls == 5; });
  EXPECT_EQ(sandbox().Run("SELECT (COUNT(*) AS ?n) {?a ?b ?c . ?d ?e ?f . ?g ?h ?i}", &budget),
            Lines{});
  EXPECT_EQ(polls, 5);
  EXPECT_TRUE(budget.exhausted() && !budget.out_of_memory());
}

TEST_F(LargeEvaluationTest, RunsTheDeepestQueriesThatParse) {
  std::string joins, options;
  for (size_t n = 0; n < kMaxJoinedPatterns - 1; ++n) {
    Append(joins, "?v", n, " :next ?v", n + 1, " . ");
    if (n < kMaxJoinedPatterns / 2 - 1)
      Append(options, "OPTIONAL {?v", n, " :next ?v", n + 1, "} ");
  }
  EXPECT_EQ(sandbox().Run("SELECT ?v999 {:n0 :next ?v0 . " + joins + "}"), Lines{":n1000"});
  EXPECT_EQ(sandbox().Run("SELECT ?v499 {:n0 :next ?v0 . " + options + "}"), Lines{":n500"});
}

}  // namespace
}  // namespace owlpost::sparql
