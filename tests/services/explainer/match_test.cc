#include <gmock/gmock.h>
#include <simdjson.h>

#include "common/base/strings.h"
#include "common/explanation/print.h"
#include "tests/services/explainer/desk.h"

namespace owlpost::test {
namespace {

using explanation::Explanation;
using explanation::Statement;
using testing::HasSubstr;

// "rule(premise; premise)" for an inferred statement, and the text of any other.
std::string Outlined(const Explanation& answer, explanation::StatementId id) {
  const Statement& statement = answer.statements[id];
  if (statement.origin != Statement::Origin::kInferred) return statement.text;
  std::string text;
  for (const auto premise : statement.premises)
    Append(text, text.empty() ? "" : "; ", Outlined(answer, premise));
  return Cat(statement.rule, "(", text.empty() ? statement.text : text, ")");
}

// For each solution, its row if it has one, and its triples, with a star after the news.
std::string Sources(const Explanation& answer) {
  std::string text;
  for (const explanation::Solution& solution : answer.solutions) {
    Append(text, text.empty() ? "" : " | ", solution.row ? Cat(*solution.row + 1, ":") : "-:");
    for (const auto& [id, news] : solution.evidence)
      Append(text, " ", answer.statements[id].text, news ? "*" : "", " .");
  }
  return text;
}

TEST(ExplainMatchTest, ProvesEachKindOfInference) {
  const struct {
    const char *knowledge, *event, *triple, *proof;
  } kCases[] = {
      {":A rdfs:subClassOf :B . :B rdfs:subClassOf :C .", ":x a :A .", ":x a :C",
       "cax-sco(cax-sco(:x a :A; :A rdfs:subClassOf :B); :B rdfs:subClassOf :C)"},
      {":A rdfs:subClassOf :B, :C . :B rdfs:subClassOf :C . :C rdfs:subClassOf :A .", ":x a :A .",
       ":x a :C", "cax-sco(:x a :A; :A rdfs:subClassOf :C)"},
      {":p rdfs:domain :D . :q rdfs:subPropertyOf :p .", ":x :q :y .", ":x a :D",
       "prp-dom(prp-spo1(:x :q :y; :q rdfs:subPropertyOf :p); :p rdfs:domain :D)"},
      {":p owl:inverseOf :q . :q a owl:TransitiveProperty . :y :p :z .", ":x :p :y .", ":x :p :z",
       "prp-trp(:x :p :y; :y :p :z; :q a owl:TransitiveProperty; :p owl:inverseOf :q)"},
      {":r owl:propertyChainAxiom (:p :q :s) . :b :q :c . :c :s :d .", ":a :p :b .", ":a :r :d",
       "prp-spo2(:a :p :b; :b :q :c; :c :s :d; :r owl:propertyChainAxiom (:p :q :s))"},
      {"[owl:intersectionOf (:A :B :C)] rdfs:subClassOf :D . :x a :A, :B .", ":x a :C .", ":x a :D",
       "cax-sco(cls-int1(:x a :A; :x a :B; :x a :C); (:A and :B and :C) rdfs:subClassOf :D)"},
      {":D owl:unionOf (:A :B) .", ":x a :B .", ":x a :D",
       "cax-eqc2(cls-uni(:x a :B); :D owl:unionOf (:A :B))"},
      {":A rdfs:subClassOf [owl:onProperty :p; owl:allValuesFrom :B] . :x a :A .", ":x :p :y .",
       ":y a :B", "cls-avf(cax-sco(:x a :A; :A rdfs:subClassOf (:p only :B)); :x :p :y)"},
      {"[owl:onProperty :p; owl:hasValue 7] rdfs:subClassOf :A .", ":x :p 7.0 .", ":x a :A",
       "cax-sco(cls-hv2(:x :p 7.0; dt-eq(7.0 = 7)); (:p value 7) rdfs:subClassOf :A)"},
      {":Fever owl:equivalentClass [owl:onProperty :t; owl:someValuesFrom [owl:onDatatype "
       "xsd:decimal;"
       " owl:withRestrictions ([xsd:minInclusive 38])]] .",
       ":x :t 38.5e0 .", ":x a :Fever",
       "cax-eqc2(cls-svf1(:x :t 38.5e0; dt-facet(38.5e0 is in xsd:decimal[>= 38])); "
       ":Fever owl:equivalentClass (:t some xsd:decimal[>= 38]))"},
      {":badge a owl:InverseFunctionalProperty . :p :badge 77; :name 'P' .", ":q :badge 077 .",
       ":q :name 'P'",
       "eq-rep-s(:p :name \"P\"; prp-ifp(:p :badge 77; :q :badge 077; dt-eq(77 = 077); "
       ":badge a owl:InverseFunctionalProperty))"},
      {":A owl:sameAs :B .", ":x a :A .", ":x a :B", "eq-rep-o(:x a :A; :A owl:sameAs :B)"},
      {":p owl:sameAs :q .", ":x :q :y .", ":x :p :y",
       "eq-rep-p(:x :q :y; eq-sym(:p owl:sameAs :q))"},
      {":Satay rdfs:subClassOf [owl:onProperty :has; owl:someValuesFrom :Peanut] . :Peanut "
       "rdfs:subClassOf :Allergen ."
       "[owl:onProperty :has; owl:someValuesFrom :Allergen] rdfs:subClassOf :Risky .",
       ":x a :Satay .", ":x a :Risky",
       "cax-sco(el-some(cax-sco(:x a :Satay; :Satay rdfs:subClassOf (:has some :Peanut)); "
       "scm-svf1(:Peanut rdfs:subClassOf :Allergen)); (:has some :Allergen) rdfs:subClassOf "
       ":Risky)"},
      {":A rdfs:subClassOf [owl:onProperty :p; owl:someValuesFrom :B] . :p rdfs:domain :D .",
       ":x a :A .", ":x a :D",
       "el-domain(el-some(cax-sco(:x a :A; :A rdfs:subClassOf (:p some :B)); "
       "scm-svf1((:p some :B) rdfs:subClassOf (:p some owl:Thing))); :p rdfs:domain :D)"},
      {":in a owl:TransitiveProperty . :Toe rdfs:subClassOf [owl:onProperty :in; "
       "owl:someValuesFrom :Leg] ."
       "[owl:onProperty :in; owl:someValuesFrom :Body] rdfs:subClassOf :Part ."
       ":Leg rdfs:subClassOf [owl:onProperty :in; owl:someValuesFrom :Body] .",
       ":x a :Toe .", ":x a :Part",
       "cax-sco(el-chain(cax-sco(:x a :Toe; :Toe rdfs:subClassOf (:in some :Leg)); "
       ":Leg rdfs:subClassOf (:in some :Body); :in a owl:TransitiveProperty); "
       "(:in some :Body) rdfs:subClassOf :Part)"},
      {":p a owl:ReflexiveProperty .", ":x :q :y .", ":y :p :y",
       "el-self(el-reflexive(owl-thing(:x :q :y); :p a owl:ReflexiveProperty))"},
      {":narrower rdfs:subPropertyOf rdfs:subClassOf . :A :narrower :B .", ":x a :A .", ":x a :B",
       "cax-sco(:x a :A; prp-spo1(:A :narrower :B; :narrower rdfs:subPropertyOf rdfs:subClassOf))"},
      {":A rdfs:subClassOf :B . :B owl:equivalentClass :C .", ":x :about :A .",
       ":A rdfs:subClassOf :C",
       "scm-sco(:A rdfs:subClassOf :B; scm-eqc1(:B owl:equivalentClass :C))"},
      {"", ":x :p :y .", ":y a owl:Thing", "owl-thing(:x :p :y)"},
      // The event is why this fires, although the type is stored as well.
      {":by rdfs:range :Sensor . :s a :Sensor .", ":o :by :s .", ":s a :Sensor",
       "prp-rng(:o :by :s; :by rdfs:range :Sensor)"},
  };
  for (const auto& [knowledge, event, triple, proof] : kCases) {
    SCOPED_TRACE(knowledge);
    const Explanation answer = Desk(knowledge).Ask(Cat("ASK { ", triple, " . ?s ?p ?o }"), event);
    ASSERT_THAT(answer.solutions, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(Outlined(answer, answer.solutions[0].evidence.at(0).statement), proof);
  }
}

TEST(ExplainMatchTest, FindsTheTriplesBehindEachPartOfSparql) {
  const struct {
    const char *query, *event, *sources;
  } kCases[] = {
      {"SELECT ?o { ?o :by ?s . ?s :in :lab }", ":o :by :s .", "1: :o :by :s* . :s :in :lab ."},
      {"SELECT ?o { ?o :by/:in+ :site }", ":o :by :s .",
       "1: :o :by :s* . :s :in :lab . :lab :in :site ."},
      {"ASK { :site (^:in|!:in)+ :t }", ":t :in :lab .", "-: :lab :in :site . :t :in :lab* ."},
      {"SELECT * { { ?s :in :lab } UNION { ?s :hot true } }", ":s :hot true .",
       "1: :s :hot true* ."},
      {"SELECT * { ?o :by ?s OPTIONAL { ?s :in ?r } OPTIONAL { ?s :tag ?t } }", ":o :by :s .",
       "1: :o :by :s* . :s :in :lab ."},
      {"SELECT * { ?s :in :lab OPTIONAL { ?s :hot ?h FILTER(?h) } }", ":s :hot true .",
       "1: :s :in :lab . :s :hot true* ."},
      {"SELECT * { ?s :in ?r; :limit ?l FILTER EXISTS { ?s :v ?v FILTER(?v > ?l) } FILTER NOT "
       "EXISTS { ?s :off true } }",
       ":s :v 20, 40 .", "1: :s :in :lab . :s :limit 30 . :s :v 40* ."},
      {"SELECT * { GRAPH <urn:owlpost:event> { ?o :by ?s } GRAPH ?g { ?s :limit ?l } }",
       ":o :by :s .", "1: :o :by :s* . :s :limit 30 ."},
      {"SELECT * { { SELECT ?s (COUNT(*) AS ?n) { ?o :by ?s } GROUP BY ?s } }", ":o :by :s .",
       "1: :o :by :s* . :old :by :s ."},
      {"SELECT (?v * 2 AS ?w) { ?s :v ?v } ORDER BY DESC(?v) LIMIT 2", ":s :v 1, 3, 2 .",
       "1: :s :v 3* . | 2: :s :v 2* ."},
      {"SELECT ?s (SUM(?v) AS ?t) { ?s :v ?v } GROUP BY ?s HAVING(SUM(?v) > 5)",
       ":s :v 1 . :t :v 9 .", "1: :t :v 9* ."},
      {"SELECT (UUID() AS ?id) { ?s :v ?v }", ":s :v 1 .", "-: :s :v 1* ."},
      {"CONSTRUCT { ?v :of ?s } { ?s :v ?v }", ":s :v 1, :high .", "-: :s :v :high* ."},
  };
  Desk desk(":s :in :lab . :lab :in :site . :old :by :s . :limits { :s :limit 30 }");
  for (const auto& [query, event, sources] : kCases)
    EXPECT_EQ(Sources(desk.Ask(query, event)), sources) << query;
}

TEST(ExplainMatchTest, PrintsRowsTreesAndRules) {
  Desk desk(":schema { :Probe rdfs:subClassOf :Sensor } :site { :s a :Probe }",
            reasoner::Mode::kRdfs);
  EXPECT_EQ(ToText(desk.Ask("SELECT ?o { ?o :by ?s . ?s a :Sensor }", ":o :by :s .")),
            R"(q fires on event, with 1 row.

  o
  --
  :o

Behind row 1, where ?o = :o, ?s = :s:
  :o :by :s   [event, news]
  :s a :Sensor   [inferred by cax-sco]
  ├─ :s a :Probe   [stored in :site]
  └─ :Probe rdfs:subClassOf :Sensor   [axiom in :schema]

Rules:
  cax-sco       a member of a class is a member of its superclass
)");
}

TEST(ExplainMatchTest, KeepsUsersTextAsText) {
  const Explanation answer = Desk().Ask("SELECT ?v { ?s :v ?v }", R"(:s :v "\u001B[2J\"\n" .)");
  EXPECT_THAT(ToText(answer), testing::Not(HasSubstr("\x1B")));
  simdjson::dom::parser parser;
  const simdjson::dom::element json = parser.parse(ToJson(answer));
  EXPECT_EQ(std::string_view(json.at_pointer("/bindings/0/v/value")), "\x1B[2J\"\n");
  EXPECT_EQ(std::string_view(json.at_pointer("/statements/0/origin")), "event");
  EXPECT_TRUE(bool{json.at_pointer("/solutions/0/evidence/0/news")});
}

TEST(ExplainMatchTest, SaysWhatItLeavesOut) {
  Desk desk(":A owl:disjointWith :B .");
  desk.solutions = 2;
  std::string event = ":s a :A, :B .";
  for (int n = 0; n < 1500; ++n) Append(event, ":s :v ", n, " .");
  const Explanation answer = desk.Ask("SELECT ?v { ?s :v ?v }", event);
  EXPECT_EQ(answer.solutions.size(), 2);
  EXPECT_THAT(ToText(answer),
              testing::AllOf(HasSubstr("with 1500 rows"), HasSubstr("and 500 more"),
                             HasSubstr("than the 2 traced"), HasSubstr("contradiction (cax-dw)")));
  desk.limits.steps = 1000;
  const Explanation cut = desk.Ask("ASK { ?s :v ?a, ?b FILTER(?a + ?b < 0) }", event);
  EXPECT_TRUE(cut.fires);
  EXPECT_EQ(cut.cut, notification::Cut::kAtWorkLimit);
  EXPECT_EQ(cut.causes.at(0).kind, "work-limit");
}

// Desk::Ask() fails if a triple is left with no proof.
TEST(ExplainMatchTest, ProvesWithinItsLimitsOnLongChainsAndLargeGroups) {
  const struct {
    const char *axioms, *link, *event, *pattern;
    int length;
  } kCases[] = {
      {"", ":n# rdfs:subClassOf :n+ .", ":x a :n0 .", ":x a :n300", 300},
      {":in a owl:TransitiveProperty .", ":n# :in :n+ .", ":x :in :n0 .", ":x :in :n300", 300},
      {"[owl:onProperty :p; owl:someValuesFrom :A] rdfs:subClassOf :A .", ":n+ :p :n# .",
       ":n0 a :A .", ":n20000 a :A", 20000},
      {":n0 :tag 1 .", ":n# owl:sameAs :n+ .", ":x :by :n1000 .", ":n1000 :tag 1; ^:by :x", 1000},
      {":key a owl:InverseFunctionalProperty . :n7 :tag 1 .", ":n# :key 5 .", ":x :by :n99 .",
       ":n99 :tag 1; ^:by :x", 500},
      {":by rdfs:range :S . :made owl:inverseOf :by .", ":s :made :n# .", ":x :near :s .",
       ":s a :S; ^:near :x", 20000},
  };
  for (const auto& [axioms, link, event, pattern, length] : kCases) {
    SCOPED_TRACE(link);
    std::string knowledge = axioms;
    for (int n = 0; n < length; ++n) {
      for (const char* c = link; *c != 0; ++c)
        knowledge += *c == '#' ? Cat(n) : *c == '+' ? Cat(n + 1) : std::string(1, *c);
    }
    const Explanation answer = Desk(knowledge).Ask(Cat("ASK { ", pattern, " }"), event);
    EXPECT_EQ(answer.solutions.size(), 1);
    EXPECT_LT(ToText(answer).size(), 1000 * answer.statements.size());
  }
}

}  // namespace
}  // namespace owlpost::test
