#include "common/sparql/advice/advice.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "cli/io/input_files.h"
#include "cli/io/query_files.h"
#include "common/base/status.h"
#include "common/sparql/parse/parser.h"
#include "simdjson.h"
#include "tests/support/paths.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::sparql {
namespace {

Query Subscription(std::string_view text) {
  return ParseSubscription(Cat(test::kPrefixes, text)).value();
}

rdf::Knowledge KnowledgeOf(const std::vector<rdf::Quad>& quads) {
  rdf::MutableGraph graph;
  for (const rdf::Quad& quad : quads) graph.Insert(quad.triple);
  return {.closure = {graph.Snapshot()}};
}

TEST(AdviceTest, SaysWhyASubscriptionCanNeverFire) {
  const struct {
    const char* query;
    const char* reason;
  } kCases[] = {
      {"ASK {}", "none of its patterns reads the event"},
      {"ASK {GRAPH :g {?s :p ?o} GRAPH ?g {?s :q ?o}}", "none of its patterns reads"},
      {"ASK {FILTER NOT EXISTS {?s :p ?o} MINUS {?s :q ?o}}", "none of its patterns reads"},
      {"SELECT * {?s :p ?o} LIMIT 0", "LIMIT 0"},
      {"ASK {?s :p ?o VALUES ?o {}}", "VALUES has no rows"},
      {"ASK {'owl' :p ?o}", "a literal is never a subject"},
      {"ASK {?s :p ?value FILTER(ABS(?valeu) > 3)}", "a FILTER needs ?valeu"},
      {"ASK {?s :p ?v {FILTER(?v > 3)}}", "a FILTER needs ?v"},
      {"ASK {?s :p ?v FILTER(false)}", "FILTER(false)"},
      {"ASK {?s :p ?v FILTER(?v > 30 && 10.5 >= ?v)}", "?v > 30 and 10.5 >= ?v cannot both hold"},
      {"ASK {?s :p ?v FILTER(?v > 3) FILTER(?v = 3.0)}", "cannot both hold"},
      {"ASK {?s :p ?v FILTER(?v = :a && ?v = :b)}", "cannot both hold"},
      {"CONSTRUCT {?s :q ?w} {?s :p ?v}", "template needs ?w"},
  };
  for (const auto& [query, reason] : kCases) {
    EXPECT_THAT(WhyItNeverFires(Subscription(query)).value_or(""), testing::HasSubstr(reason))
        << query;
  }
}

TEST(AdviceTest, FindsNoFaultWithASubscriptionThatCanFire) {
  for (const char* query : {
           "ASK {GRAPH :g {?s :p ?o GRAPH <urn:owlpost:event> {?s :q ?v}}}",
           "ASK {FILTER EXISTS {?s :p ?o}}",
           "ASK {?s :p ?v FILTER(!BOUND(?w) && COALESCE(?w, 1) && (?w > 1 || ?v > 1))}",
           "ASK {?s :p ?v FILTER(?v >= 3 && ?v <= 3 && ?v = 3.0 && ?s = :a && :a = ?s)}",
           "ASK {?s :p ?v OPTIONAL {?s :q ?w FILTER(?v > ?w && false)}}",
           "ASK {?s :p ?v FILTER NOT EXISTS {?s :q ?w FILTER(?w > ?v)}}",
           "ASK {{'owl' :p ?o} UNION {?s :p ?o}}",
           "ASK {'owl' ^:p ?s {SELECT (COUNT(*) AS ?n) {FILTER(false)}}}",
           "CONSTRUCT {?s :q ?w . ?s :r ?v} {?s :p ?v}",
       }) {
    EXPECT_EQ(WhyItNeverFires(Subscription(query)), std::nullopt) << query;
  }
}

TEST(AdviceTest, NamesWhatTheOntologyDoesNotKnow) {
  constexpr char kWhole[] = R"(<http://example.org/> a owl:Ontology . :Sensor a owl:Class .
      :Thermometer a owl:Class . :locatedIn a owl:ObjectProperty . :s :serial 1 .)";
  constexpr char kSketch[] = ":Thermometer rdfs:subClassOf :Sensor, :Level1 . :s :locatedIn :lab .";
  const struct {
    const char* knowledge;
    const char* where;
    std::vector<std::string> warnings;
  } kCases[] = {
      {kWhole, "?s a :Sensor ; :serial ?n ; rdfs:seeAlso :s9 ; <urn:other:name> 1", {}},
      {kWhole,
       "?s a :Thermomter . ?t a :Thermomter",
       {"the loaded ontology has no class :Thermomter; did you mean :Thermometer?"}},
      {kWhole,
       "?s :serial 1 FILTER NOT EXISTS {?s (:locatedin|:colour)+ ?o}",
       {"the loaded ontology has no property :locatedin; did you mean :locatedIn?",
        "the loaded ontology has no property :colour"}},
      // A few axioms do not claim to list every name, so only a near miss is worth a word.
      {kSketch, "?s a :Reading, :Level2 ; :value ?v ; :sensor ?x", {}},
      {kSketch,
       "?s a :Senosr",
       {"the loaded ontology has no class :Senosr; did you mean :Sensor?"}},
      {"", "?s a :Sensor FILTER(false)", {"it can never fire: it has FILTER(false)"}},
  };
  for (const auto& [knowledge, where, warnings] : kCases) {
    rdf::Dictionary dictionary;
    Advisor advisor(KnowledgeOf(test::Quads(knowledge, dictionary)), dictionary);
    EXPECT_EQ(advisor.Warnings(Subscription(Cat("ASK {", where, "}"))), warnings) << where;
  }
}

TEST(AdviceTest, WarnsOfAColumnThatNothingBinds) {
  const rdf::Dictionary dictionary;
  Advisor advisor({}, dictionary);
  EXPECT_THAT(advisor.Warnings(Subscription("SELECT ?valeu ?s (1 AS ?one) {?s :p ?value}")),
              testing::ElementsAre("it selects ?valeu, which nothing binds"));
  EXPECT_THAT(advisor.Warnings(
                  Subscription("SELECT ?k (COUNT(*) AS ?n) {?s :p ?v} GROUP BY (STR(?v) AS ?k)")),
              testing::IsEmpty());
}

TEST(AdviceTest, WarnsOfNoSubscriptionThatFiresInAScenario) {
  SKIP_WITHOUT_SHARED();
  size_t checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::SharedPath("scenarios"))) {
    if (!entry.is_directory()) continue;
    const std::filesystem::path& folder = entry.path();
    rdf::Dictionary dictionary;
    std::vector<rdf::Quad> quads;
    simdjson::dom::parser parser;
    cli::InputFiles files = cli::InputFiles::Create({}).value();
    for (const std::string_view file : parser.load(folder / "case.json")["knowledge"]) {
      ASSERT_OK(files.ReadKnowledge(folder / file, [&](const rdf::QuadBatch& part) {
        std::ranges::copy(test::Intern(part, dictionary), std::back_inserter(quads));
        return absl::OkStatus();
      }));
    }
    Advisor advisor(KnowledgeOf(quads), dictionary);
    const std::string expected = test::ReadFile(folder / "expected.jsonl");
    ASSERT_OK(cli::ReadSubscriptions(folder / "subscriptions.jsonl", "", [&](cli::QueryText& one) {
      if (expected.find(Cat("\"", one.name, "\"")) == std::string::npos) return absl::OkStatus();
      EXPECT_THAT(advisor.Warnings(ParseSubscription(one.text, one.base).value()),
                  testing::IsEmpty())
          << one.place;
      ++checked;
      return absl::OkStatus();
    }));
  }
  EXPECT_GT(checked, 50);
}

}  // namespace
}  // namespace owlpost::sparql
