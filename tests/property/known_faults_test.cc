// Faults with values and blank nodes that users of similar systems have met. Each goes through the
// evaluator, through the index alone, and through the index among many look-alikes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/strings/str_replace.h"
#include "common/base/strings.h"
#include "tests/property/engine.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {
namespace {

using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

struct Fault {
  const char* knowledge;
  const char* event;
  const char* query;  // Has # in place of one constant.
  const char* constant;
  const char* variants;  // The look-alikes' constant, with # in place of a number from 1000 on.
  Lines rows;
};

constexpr const char* kFloors = ":a :floor '007'^^xsd:integer . :b :floor 8 . :c :floor 7.0 .";
constexpr const char* kSerials = ":a :serial 9007199254740993 . :b :serial 9007199254740992 .";
constexpr const char* kMarks =
    ":a :mark 'oak'^^:Wood . :b :mark 'elm'^^:Wood . :c :mark true . :d :mark 1 .";
constexpr const char* kHours =
    ":a :opens '2031-06-01T23:00:00+09:00'^^xsd:dateTime ;"
    "   :shuts '2031-06-01T15:00:00Z'^^xsd:dateTime .";
constexpr const char* kWords =
    ":a :word 'trem'@pt-BR . :b :word 'trem'@pt-br . :c :word 'trem'@pt .";
constexpr const char* kMarksAreFunctional = ":mark a owl:FunctionalProperty .";

// clang-format off
const Fault kFaults[] = {
    // Numbers compared by spelling.
    {"", kFloors, "SELECT ?s { ?s :floor ?n FILTER(?n != #) }", "7", "#", {":b"}},
    {"", kFloors, "SELECT ?s { ?s :floor ?n FILTER(?n = #) }", "7", "#", {":a", ":c"}},
    {"", kFloors, "SELECT ?s { ?s :floor ?n FILTER(?n IN (#, 9)) }", "7e0", "#", {":a", ":c"}},
    {"", kFloors, "SELECT ?n { ?s :floor ?n FILTER(?n <= #) }", "7", "-#", {"007", "7.0"}},
    {"", kFloors, "SELECT ?s { ?s :floor # }", "7", "#", {}},
    // Precision lost in an index.
    {"", kSerials, "SELECT ?s { ?s :serial ?n FILTER(?n > #) }", "9007199254740992",
     "900719925474#", {":a"}},
    {"", kSerials, "SELECT ?s { ?s :serial ?n FILTER(?n < #) }", "9007199254740993",
     "900719925474#", {":b"}},
    {"", kSerials, "SELECT ?s { ?s :serial ?n FILTER(?n = #) }", "9007199254740993",
     "900719925474#", {":a"}},
    {"", ":a :level '0.1'^^xsd:float .", "SELECT ?s { ?s :level ?n FILTER(?n <= #) }", "0.1", "0.#",
     {":a"}},
    // Reasoning merges literals.
    {kMarksAreFunctional, kMarks, "SELECT ?s { ?s :mark # }", "'oak'^^:Wood", "'#'^^:Wood", {":a"}},
    {kMarksAreFunctional, kMarks, "SELECT ?s { ?s :mark # }", "true", "#", {":c"}},
    {"", kMarks, "SELECT ?s { ?s :mark ?m FILTER(?m = #) }", "true", "#", {":c"}},
    // Times compared as text.
    {"", kHours, "SELECT ?s { ?s :opens ?o ; :shuts ?c FILTER(?o < ?c && ?s != #) }", ":z", ":z#",
     {":a"}},
    {"", kHours, "SELECT ?s { ?s :opens ?o FILTER(?o < #) }",
     "'2031-06-01T15:00:00Z'^^xsd:dateTime", "'#-06-01T15:00:00Z'^^xsd:dateTime", {":a"}},
    // Keys compared by spelling.
    {":badge a owl:InverseFunctionalProperty . :p :badge 77 ; :name 'P' .",
     ":q :badge 077 ; :entered :lab .", "SELECT ?n { # :entered ?z ; :name ?n }", ":q", ":q#",
     {"\"P\""}},
    // Language tag case.
    {"", kWords, "SELECT ?s { ?s :word # }", "'trem'@pt-BR", "'#'@pt-BR", {":a", ":b"}},
    {"", kWords, "SELECT ?s { ?s :word ?w FILTER(?w = #) }", "'trem'@PT-br", "'#'@pt", {":a", ":b"}},
    // Blank nodes shared between the knowledge and an event.
    {"_:r :smoke true .", "_:r :heat true .", "SELECT ?s { ?s :smoke true ; :heat # }", "true", "#",
     {}},
};
// clang-format on

std::string With(std::string_view form, const std::string& filler) {
  return absl::StrReplaceAll(ToAbsl(form), {{"#", filler}});
}

TEST(KnownFaultsTest, TheEvaluatorAvoidsThem) {
  for (const Fault& fault : kFaults) {
    const std::string query = With(fault.query, fault.constant);
    Engine engine;
    engine.Load(fault.knowledge);
    engine.Load(fault.event);
    EXPECT_THAT(engine.Query(query), UnorderedElementsAreArray(fault.rows)) << query;
  }
}

TEST(KnownFaultsTest, TheIndexAvoidsThem) {
  for (const Fault& fault : kFaults) {
    for (const int look_alikes : {0, 300}) {
      const std::string query = With(fault.query, fault.constant);
      Engine engine;
      engine.Load(fault.knowledge);
      const matcher::SubscriptionId id = engine.matcher().Add(Engine::Parse(query));
      for (int n = 0; n < look_alikes; ++n) {
        engine.matcher().Add(Engine::Parse(With(fault.query, With(fault.variants, Cat(1000 + n)))));
      }
      EXPECT_THAT(engine.Publish(fault.event)[id], UnorderedElementsAreArray(fault.rows))
          << query << " among " << look_alikes;
    }
  }
}

TEST(KnownFaultsTest, EventsOfOneBatchShareNoBlankNode) {
  Engine engine;
  engine.matcher().Add(Engine::Parse("ASK { ?s :smoke true ; :heat true }"));
  engine.terms().Reset();
  const auto smoke = Triples("_:r :smoke true .", engine.terms());
  const auto heat = Triples("_:r :heat true .", engine.terms());
  EXPECT_THAT(engine.Publish(smoke), IsEmpty());
  EXPECT_THAT(engine.Publish(heat), IsEmpty());
  EXPECT_EQ(engine.Publish("_:r :smoke true ; :heat true .").size(), 1);
}

TEST(KnownFaultsTest, APublisherCannotChangeTheSchema) {
  Engine engine;
  engine.Load(":Guest a owl:Class . :Admin a owl:Class . :g a :Guest .");
  engine.matcher().Add(Engine::Parse("SELECT ?s { ?s a :Admin }"));
  EXPECT_THAT(engine.Publish(":Guest owl:sameAs :Admin ."), IsEmpty());
  EXPECT_THAT(engine.Publish(":Guest rdfs:subClassOf :Admin . :h a :Guest ."), IsEmpty());
  EXPECT_EQ(engine.Publish(":g a :Admin .").size(), 1);
}

TEST(KnownFaultsTest, OntologiesThatImportEachOtherBothApply) {
  Engine engine;
  engine.Load(":one a owl:Ontology ; owl:imports :two . :Kayak rdfs:subClassOf :Boat .");
  engine.Load(":two a owl:Ontology ; owl:imports :one . :Boat rdfs:subClassOf :Craft .");
  const matcher::SubscriptionId id =
      engine.matcher().Add(Engine::Parse("SELECT * { ?s a :Craft }"));
  EXPECT_EQ(engine.Publish(":a a :Kayak .")[id], Lines{":a"});
}

TEST(KnownFaultsTest, UnsubscribingLeavesATwinAlone) {
  for (const int removed : {0, 1}) {
    Engine engine;
    const sparql::Query query = Engine::Parse("ASK { ?s :note ?n FILTER REGEX(?n, 'le+ak', 'i') }");
    const matcher::SubscriptionId twins[] = {engine.matcher().Add(query),
                                             engine.matcher().Add(query)};
    EXPECT_EQ(engine.Publish(":a :note 'Leak' .").size(), 2);
    engine.matcher().Remove(twins[removed]);
    EXPECT_THAT(engine.Publish(":a :note 'Leak' ."),
                testing::ElementsAre(testing::Key(twins[1 - removed])));
  }
}

}  // namespace
}  // namespace owlpost::test
