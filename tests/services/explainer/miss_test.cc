#include <gmock/gmock.h>

#include "common/base/strings.h"
#include "common/explanation/print.h"
#include "common/sparql/parse/parser.h"
#include "tests/services/explainer/desk.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {
namespace {

constexpr const char* kSite = R"(
  :Probe rdfs:subClassOf :Sensor . :madeBy rdfs:range :Sensor . :inside rdfs:subPropertyOf :in .
  :Hot owl:equivalentClass [owl:onProperty :value; owl:someValuesFrom
      [owl:onDatatype xsd:decimal; owl:withRestrictions ([xsd:minInclusive 38])]] .
  :Hot rdfs:subClassOf :Alarm .
  [owl:onProperty [owl:inverseOf :about]; owl:someValuesFrom :Hot] rdfs:subClassOf :Ill .
  :s17 a :Probe; :in :lab; :floor 7; :label 'cold room'@en; :muted true . :lab :in :site .
  :s18 a :Sensor; :in :office .
  :old :madeBy :s17; :value 35 .
  :plans { :lab :area 40 })";

struct MissCase {
  const char* query;
  const char* event;
  const char* failing;  // The steps that fail, with " | " between them.
  const char* cause;    // The kind of the first cause, if there is one.
  const char* shown = "";
};

void CheckMiss(Desk& desk, const MissCase& miss) {
  const explanation::Explanation answer = desk.Ask(miss.query, miss.event);
  const std::string text = ToText(answer);
  SCOPED_TRACE(Cat(miss.query, "\n", miss.event, "\n", text));
  std::string failing;
  for (const explanation::Step& step : answer.steps) {
    if (step.state == explanation::Step::State::kFails)
      Append(failing, failing.empty() ? "" : " | ", step.text);
  }
  EXPECT_FALSE(answer.fires);
  EXPECT_EQ(failing, miss.failing);
  EXPECT_EQ(answer.causes.empty() ? "" : answer.causes[0].kind, miss.cause);
  EXPECT_THAT(text, testing::HasSubstr(miss.shown));
}

TEST(ExplainMissTest, NamesThePatternAndWhatIsThereInstead) {
  const MissCase kCases[] = {
      {"ASK { ?s :in :lab . ?o :madeBy ?s }", ":o :madeBy :s18 .", "?s :in :lab", "",
       "seen: :s18 :in :office"},
      {"ASK { ?o :madeBy ?s; :value ?v }", ":o :madeBy :s17 .", "?o :value ?v", "",
       "seen: :o :madeBy :s17"},
      {"ASK { ?o :madeBy :s17 }", ":o :madeBy :s18 .", "", "other-value",
       "the event has :o :madeBy :s18"},
      {"ASK { ?o :madeBy ?s }", "", "", "no-news", "the event has no triples"},
      {"ASK { ?o :unit ?u; :level ?l }",
       "PREFIX s: <https://example.org/> :o s:unit 1; s:level 2 .", "?o :unit ?u | ?o :level ?l",
       "near-iri", "one has http and the other https"},
      {"ASK { ?o :value ?v }", ":o <http://example.org/ns#value> 1 .", "", "near-iri",
       "different namespaces"},
      {"ASK { ?o :value ?v; :madeBy ?s }", ":o :value 1; :madeby :s17 .", "?o :madeBy ?s",
       "near-iri", "letter case"},
      {"ASK { ?o :temperature ?v }", ":o :temprature 1 .", "?o :temperature ?v", "near-iri",
       "spelled nearly alike"},
      {"ASK { ?o :madeBy ?s . ?s :in :lab }", ":o :madeBy <https://example.org/s17> .",
       "?s :in :lab", "near-iri", "?s is <https://example.org/s17>, but the knowledge has :s17"},
      {"ASK { ?o :madeBy ?s . ?s :in :lab }", ":o :madeBy 'http://example.org/s17' .",
       "?s :in :lab", "text-for-iri"},
      {"ASK { ?o :value ?v . ?s :madeBy ?o }", ":o :value 1; :madeBy :s17 .", "?s :madeBy ?o",
       "direction"},
      {"ASK { ?s :madeBy ?o . ?o :value ?v }", ":o :value 1; :madeBy :s17 .", "?o :value ?v",
       "direction", "?o :madeBy ?s in place of ?s :madeBy ?o"},
      {"ASK { ?a :next ?b . ?b :next ?c }", ":a :next :b .", "?b :next ?c", ""},
      {"ASK { ?o :madeBy/:label 'cold room' }", ":o :madeBy :s17 .", "_:b1 :label \"cold room\"",
       "language"},
      {"ASK { ?o :madeBy ?s . ?s :floor 7.0 }", ":o :madeBy :s17 .", "?s :floor 7.0",
       "lexical-form"},
      {"ASK { ?o :count 7 }", ":o :count '7' .", "?o :count 7", "text-for-number"},
      {"ASK { ?o :on '2031-01-01'^^xsd:date }", ":o :on '2031-01-01' .",
       "?o :on \"2031-01-01\"^^xsd:date", "datatype"},
      {"ASK { ?o :state 'open' }", ":o :state 'Open ' .", "?o :state \"open\"", "near-text"},
      {"ASK { ?o :madeBy ?s . ?s :in+ :site }", ":o :madeBy :s18 .", "?s :in+ :site", "",
       "seen: :s18 :in :office"},
      {"ASK { ?o :madeBy ?s . :site :in+ ?s }", ":o :madeBy :s17 .", ":site :in+ ?s", "direction"},
      {"ASK { ?o :at ?r GRAPH :plan { ?r :area ?a } }", ":o :at :lab .",
       "GRAPH :plan { ?r :area ?a }", "graph", "no graph :plan"},
      {"ASK { GRAPH <urn:owlpost:event> { ?o :madeBy ?s . ?s :in ?r } }", ":o :madeBy :s17 .",
       "GRAPH <urn:owlpost:event> { ?s :in ?r }", "graph", ":s17 :in :lab holds, but"},
      {"ASK { GRAPH ?g { ?o :at ?r } }", ":o :at :lab .", "GRAPH ?g { ?o :at ?r }", "graph",
       "never sees the event"},
      {"ASK { ?o :at ?r VALUES ?r { :Lab } }", ":o :at :lab .", "VALUES (?r) { (:Lab) }",
       "near-iri", "seen: ?r = :lab"},
  };
  Desk desk(kSite);
  for (const MissCase& miss : kCases) CheckMiss(desk, miss);
}

TEST(ExplainMissTest, SaysWhyReasoningGaveNothing) {
  const MissCase kCases[] = {
      {"ASK { ?o a :Hot }", ":s9 :in :lab . :o :value 37.5 .", "?o a :Hot", "definition",
       "the :value of :o is 37.5"},
      {"ASK { ?o a :Alarm }", ":o :value '39' .", "?o a :Alarm", "text-for-number",
       "would be a :Hot, and so a :Alarm,"},
      {"ASK { ?o :madeBy ?s . ?s a :Probe }", ":o :madeBy :s18 .", "?s a :Probe", "too-general"},
      {"ASK { ?p a :Ill }", ":o :about :ann; :value 37 .", "?p a :Ill", "definition",
       ":ann would be a :Ill if it were a ((inverse :about) some :Hot), but :o is not known to "
       "be a :Hot"},
      {"ASK { ?p a :Ill }", ":o :unit 1 .", "?p a :Ill", "definition",
       "has no (inverse :about) known to be a :Hot"},
      {"ASK { ?s :inside ?r }", ":s9 :in :lab .", "?s :inside ?r", "too-general"},
      {"ASK { ?s a :Vehicle }", ":v a :Van .", "?s a :Vehicle", "no-axioms"},
      {"ASK { ?s a :Vehicle }", ":v a :Van . :Van rdfs:subClassOf :Vehicle .", "?s a :Vehicle",
       "axiom-in-event"},
      {"ASK { ?s a :Sensor; :in :lab }", ":o :madeBy :s17 .", "", "no-news",
       "only :s17 a :Sensor, a type that was known"},
      {"ASK { ?s a :Sensor; :in :lab }", ":o :madeBy :s18 .", "?s :in :lab", ""},
      {"ASK { ?s :in :office }", ":o :value 1 .", "", "no-news", "stored facts alone never fire"},
  };
  Desk desk(kSite);
  for (const MissCase& miss : kCases) CheckMiss(desk, miss);
  Desk rdfs(kSite, reasoner::Mode::kRdfs), none(kSite, reasoner::Mode::kNone);
  CheckMiss(rdfs, {"ASK { ?o a :Hot }", ":o :value 40 .", "?o a :Hot", "reasoning-off"});
  CheckMiss(none, {"ASK { ?s a :Sensor; :new true }", ":s a :Probe; :new true .", "?s a :Sensor",
                   "reasoning-off"});
  desk.dropped = {R"(the key "made_by" is dropped: the context does not define it)"};
  CheckMiss(desk,
            {"ASK { ?o :value ?v; :madeBy ?s }", ":o :value 1 .", "?o :madeBy ?s", "dropped-key"});
  CheckMiss(desk,
            {"ASK { ?o :value ?v; :unit ?u }", ":o :value 1 .", "?o :unit ?u", "", "made_by"});
}

TEST(ExplainMissTest, SaysWhatNoFactsCanGive) {
  const MissCase kCases[] = {
      {"ASK { ?x :partOf ?y }", ":x a :Arm .", "?x :partOf ?y", "unnamed-value",
       ":x is a (:limbOf some :Body), but its :partOf has no name"},
      {"ASK { ?x a :Vegan }", ":x a :Dish; :has :y . :y a :Plant .", "?x a :Vegan", "definition",
       "(:has only :Plant), which the values seen never show"},
      {"ASK { ?x a :Pair }", ":x :has :y, :z .", "?x a :Pair", "definition", "no rule concludes"},
      {"ASK { ?x a :Mineral }", ":x a :Dish .", "?x a :Mineral", "definition", "no rule concludes"},
  };
  Desk desk(R"(
      :Arm rdfs:subClassOf [owl:onProperty :limbOf; owl:someValuesFrom :Body] .
      :limbOf rdfs:subPropertyOf :partOf .
      :Vegan owl:intersectionOf (:Dish [owl:onProperty :has; owl:allValuesFrom :Plant]) .
      :Pair owl:equivalentClass [owl:onProperty :has; owl:minCardinality 2] .
      :Mineral owl:equivalentClass [owl:complementOf :Plant] .)");
  for (const MissCase& miss : kCases) CheckMiss(desk, miss);
}

TEST(ExplainMissTest, StopsWhenItIsCancelled) {
  Desk desk(kSite);
  const rdf::EventBatch batch = ParseEvents(":o :value 1 .");
  int asked = 0;
  const explainer::Question question = {
      .query = sparql::ParseSubscription("ASK { ?o <urn:a> ?v; <urn:b> ?w }", "").value(),
      .batch = batch,
      .event = batch.events[0],
      .is_cancelled = [&] { return ++asked > 0; }};
  EXPECT_TRUE(absl::IsCancelled(
      explainer::Explain(*desk.reasoner.snapshot(), desk.dictionary, question).status()));
  EXPECT_EQ(asked, 2) << "once by the search, which then ends, and once for the status";
}

TEST(ExplainMissTest, NamesTheFilterAndItsValues) {
  const MissCase kCases[] = {
      {"ASK { ?o :value ?v FILTER(?v > 10 && ?v * 2 > 50) }", ":o :value 20 .",
       "FILTER((?v * 2) > 50)", "", "?v = 20, ?v * 2 = 40"},
      {"ASK { ?o :value ?v FILTER(?v > 30) }", ":o :value '31.5' .", "FILTER(?v > 30)",
       "text-for-number", "xsd:double(?v)"},
      {"ASK { ?o :value ?v FILTER(?v > '30') }", ":o :value 31 .", "FILTER(?v > \"30\")",
       "text-for-number", "without quotes"},
      {"ASK { ?o :value ?v FILTER(?v > '30') }", ":o :value '100' .", "FILTER(?v > \"30\")",
       "text-for-number", "letter by letter"},
      {"ASK { ?o :value ?v BIND(?v + 1 AS ?w) FILTER(?w > 3) }", ":o :value '5' .",
       "FILTER(?w > 3)", "text-for-number"},
      {"ASK { ?o :value ?v FILTER(?v > 3) }", ":o :value '3,5'^^xsd:decimal .", "FILTER(?v > 3)",
       "datatype", "not a valid decimal"},
      {"ASK { ?o :at ?t FILTER(?t < NOW()) }", ":o :at '1960-01-01T00:00:00Z' .",
       "FILTER(?t < NOW())", "datatype"},
      {"ASK { ?o :at ?t FILTER(?t < NOW()) }", ":o :at '1969-12-31T23:00:00'^^xsd:dateTime .",
       "FILTER(?t < NOW())", "time-zone"},
      {"ASK { ?o :name ?n FILTER(?n = 'oak') }", ":o :name 'oak'@en .", "FILTER(?n = \"oak\")",
       "language"},
      {"ASK { ?o :at ?r FILTER(?r IN (:hall, :Lab)) }", ":o :at :lab .",
       "FILTER(?r IN (:hall, :Lab))", "near-iri"},
      {"ASK { ?o :at ?r FILTER(?r != :lab) }", ":o :at :lab .", "FILTER(?r != :lab)", ""},
      {"ASK { ?o :at ?r FILTER CONTAINS(?r, 'lab') }", ":o :at :lab .",
       "FILTER(CONTAINS(?r, \"lab\"))", "datatype", "STR()"},
      {"ASK { ?o :name ?n FILTER REGEX(?n, 'oak') }", ":o :name 'Oak' .",
       "FILTER(REGEX(?n, \"oak\"))", "near-text"},
      {"ASK { ?o :value ?v OPTIONAL { ?o :limit ?l } FILTER(?v > ?l) }", ":o :value 1 .",
       "FILTER(?v > ?l)", "unbound"},
      {"ASK { ?o :value ?v { ?o :at ?r FILTER(?v > 0) } }", ":o :value 1; :at :lab .",
       "FILTER(?v > 0)", "unbound", "outside the braces"},
  };
  Desk desk(kSite);
  for (const MissCase& miss : kCases) CheckMiss(desk, miss);
}

TEST(ExplainMissTest, LooksInsideNestedPatternsAndModifiers) {
  const MissCase kCases[] = {
      {"ASK { ?o :madeBy ?s FILTER NOT EXISTS { ?s :muted true } }", ":o :madeBy :s17 .",
       "FILTER(NOT EXISTS { ?s :muted true . })", "negation", "seen: :s17 :muted true   [stored]"},
      {"ASK { ?o :madeBy ?s MINUS { ?s a :Sensor } }", ":o :madeBy :s9 .",
       "MINUS { ?s a :Sensor . }", "negation", "inferred by prp-rng"},
      {"ASK { ?o :madeBy ?s; :value ?v FILTER EXISTS { ?s :floor ?f FILTER(?f > ?v) } }",
       ":o :madeBy :s17; :value 9 .",
       "FILTER(EXISTS { ?s :floor ?f . FILTER(?f > ?v) }) | FILTER(?f > ?v)", "", "?f = 7, ?v = 9"},
      {"ASK { ?s a :Probe FILTER EXISTS { ?s :level ?l FILTER(?l > 5) } }", ":s17 :level 2 .",
       "FILTER(EXISTS { ?s :level ?l . FILTER(?l > 5) }) | FILTER(?l > 5)", "", "?l = 2"},
      {"ASK { ?o :madeBy ?s { ?s :in :lab } UNION { ?s :in :hall } }", ":o :madeBy :s18 .",
       "{ ?s :in :lab . } UNION { ?s :in :hall . } | ?s :in :lab | ?s :in :hall", ""},
      {"ASK { { ?o :value ?v FILTER(?v > 30) } UNION { ?o :smoke true } }", ":o :value 20 .",
       "{ ?o :value ?v . FILTER(?v > 30) } UNION { ?o :smoke true . } | { ?o :value ?v . FILTER(?v "
       "> 30) } | "
       "FILTER(?v > 30) | ?o :smoke true",
       "", "seen: ?v = 20"},
      {"ASK { ?o :madeBy ?s { SELECT ?s { ?r :madeBy ?s } GROUP BY ?s HAVING(COUNT(*) > 2) } }",
       ":o :madeBy :s17 .",
       "{ SELECT ?s { ?r :madeBy ?s . } GROUP BY ?s HAVING (COUNT(*) > 2) } | HAVING(COUNT(*) > 2)",
       "having", "COUNT(*) = 2"},
      {"ASK { ?o :madeBy ?s { SELECT ?o { ?o :value ?v } ORDER BY DESC(?v) LIMIT 1 } }",
       ":o :madeBy :s17; :value 1 .", "{ SELECT ?o { ?o :value ?v . } ORDER BY DESC(?v) LIMIT 1 }",
       "modifier"},
      {"SELECT ?s { ?o :madeBy ?s } GROUP BY ?s HAVING(COUNT(*) > 1)", ":o :madeBy :s17 .",
       "HAVING(COUNT(*) > 1)", "having", "COUNT(*) = 1"},
      {"ASK { ?s a :Probe OPTIONAL { ?s :level ?l FILTER(?l > 5) } }", ":s17 :level 2 .",
       "FILTER(?l > 5)", "no-news", "seen: ?l = 2"},
      {"SELECT * { ?o :madeBy ?s } OFFSET 1", ":o :madeBy :s17 .", "OFFSET 1", "modifier"},
      {"CONSTRUCT { ?v :of ?o } { ?o :value ?v }", ":o :value 1 .", "CONSTRUCT { ?v :of ?o }",
       "template"},
  };
  Desk desk(kSite);
  for (const MissCase& miss : kCases) CheckMiss(desk, miss);
}

TEST(ExplainMissTest, PrintsEachStepWithWhatItMatches) {
  EXPECT_EQ(ToText(Desk(kSite).Ask(
                "ASK { ?o :madeBy ?s; :value ?v . ?s :near ?t . ?t :floor 7 FILTER(?v > 30) }",
                ":o :madeBy :s9; :value '31.5' .")),
            R"(q does not fire on event.

The furthest match, where ?o = :o, ?s = :s9, ?v = "31.5":
  ok    ?o :madeBy ?s
          by :o :madeBy :s9   [event, news]
  ok    ?o :value ?v
          by :o :value "31.5"   [event, news]
  FAILS ?s :near ?t
          seen: :s9 a :Sensor   [inferred by prp-rng, news]
  -     ?t :floor 7
  FAILS FILTER(?v > 30)
          seen: ?v = "31.5"

Likely causes:
  - ?v ("31.5") is text, where a number is needed; publish it as a number, or write xsd:double(?v)
)");
}

TEST(ExplainMissTest, StopsAtItsLimitOnAHugeQuery) {
  std::string query = "ASK { ?o :missing 1 ", event;
  for (int n = 0; n < 900; ++n) {
    Append(query, "; :p", n, " ?v", n);
    Append(event, ":o :p", n, " 1 . ");
  }
  const explanation::Explanation answer = Desk().Ask(query + " }", event);
  EXPECT_FALSE(answer.fires);
  EXPECT_EQ(answer.steps.at(0).state, explanation::Step::State::kFails);
  EXPECT_THAT(answer.notes, testing::ElementsAre(testing::HasSubstr("limit on work")));
}

}  // namespace
}  // namespace owlpost::test
