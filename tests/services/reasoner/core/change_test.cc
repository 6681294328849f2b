#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "common/base/strings.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

using test::Workbench;
using testing::ElementsAre;
using testing::HasSubstr;

std::string ShowTypes(const Workbench& bench, const std::vector<rdf::Triple>& triples) {
  test::TripleSet types(triples.begin(), triples.end());
  std::erase_if(types, [](const rdf::Triple& triple) { return triple.p != rdf::vocab::kType; });
  return bench.Show(types);
}

TEST(ChangeTest, RemovingAnAxiomTakesOnlyWhatRestedOnIt) {
  const std::string first = ":Kayak rdfs:subClassOf :Canoe .";
  Workbench bench;
  bench.Add(first +
            ":Canoe rdfs:subClassOf :Boat . :Boat rdfs:subClassOf :Craft . :a a :Kayak . :c a "
            ":Kayak, :Boat .");
  const std::string lost = ":a a :Canoe . :a a :Boat . :a a :Craft . :c a :Canoe . ";
  ClosureChange net;
  EXPECT_TRUE(bench.Apply({.removed = bench.QuadsOf(first)}, &net).schema_changed);
  EXPECT_EQ(ShowTypes(bench, net.triples.removed), lost);
  EXPECT_TRUE(net.triples.added.empty());
  bench.Apply({.added = bench.QuadsOf(first)}, &net);
  EXPECT_EQ(ShowTypes(bench, net.triples.added), lost);
  EXPECT_TRUE(net.triples.removed.empty());
}

TEST(ChangeTest, WhatLeavesTheUnionAsItWasChangesNothing) {
  const std::string text = ":A rdfs:subClassOf :B . :x a :A .";
  Workbench bench;
  bench.Add(text);
  const std::vector<rdf::Quad> unnamed = bench.QuadsOf(text),
                               named = bench.QuadsOf(Cat(":g {", text, "}"));
  for (const rdf::Change& change :
       {rdf::Change{unnamed, unnamed}, {{}, named}, {unnamed, {}}, {named, unnamed}}) {
    ClosureChange net;
    EXPECT_FALSE(bench.Apply(change, &net).schema_changed);
    EXPECT_TRUE(net.triples.added.empty() && net.triples.removed.empty());
    EXPECT_EQ(bench.Closure().size(), 3);
  }
}

TEST(ChangeTest, AHeaderOrAListOfFactsIsNoChangeToTheSchema) {
  Workbench bench;
  bench.Add(":U owl:unionOf (:A :B) .");
  EXPECT_FALSE(
      bench.Add("<urn:data> a owl:Ontology . :x a :A, owl:NamedIndividual ; :likes (:y :z) .")
          .schema_changed);
}

TEST(ChangeTest, RemovalLeavesNothingThatSupportsOnlyItself) {
  // clang-format off
  const struct { const char* kept; const char* removed; } kCases[] = {
      {":A owl:equivalentClass :B .", ":x a :A ."},
      {":p a owl:TransitiveProperty, owl:SymmetricProperty . :x :p :y .", ":y :p :z ."},
      {":p a owl:TransitiveProperty . :x owl:sameAs :y .", ":x :p :y ."},
      {":p a owl:InverseFunctionalProperty . :x :p :k ; a :A .", ":y :p :k ."},
      {":broader rdfs:subPropertyOf rdfs:subClassOf . :x a :A .", ":A :broader :B ."},
  };
  // clang-format on
  for (const auto& [kept, removed] : kCases) {
    SCOPED_TRACE(kept);
    Workbench bench;
    bench.Add(removed);
    bench.Add(kept);
    bench.Remove(removed);
    const test::TripleSet actual = bench.Closure();
    bench.Remove(kept);
    EXPECT_TRUE(bench.Closure().empty());
    bench.Add(kept);
    EXPECT_EQ(bench.ShowDifference(actual, bench.Closure()), "");
  }
}

TEST(ChangeTest, ALargeGroupIsStoredOnce) {
  constexpr size_t kMembers = 5000;
  std::string text;
  for (size_t n = 1; n < kMembers; ++n)
    Append(text, ":n", n - 1, " owl:sameAs :n", n, "; :own ", n, " . ");
  Workbench bench;
  EXPECT_EQ(bench.Add(text).closure, kMembers);
  const rdf::Triple ends = bench.Parse(":n4999 :own 1 .")[0];
  EXPECT_TRUE(bench.snapshot()->knowledge.closure.Contains(ends));
  bench.Remove(":n2500 owl:sameAs :n2501 .");
  EXPECT_FALSE(bench.snapshot()->knowledge.closure.Contains(ends));
}

// The writer goes on changing the schema until events have been expanded wholly within one change.
TEST(ChangeTest, EventsFlowWhileASchemaCompiles) {
  std::string schema;
  for (int n = 1; n < 5000; ++n) Append(schema, ":C", n, " rdfs:subClassOf :C", n / 2, " . ");
  Workbench bench;
  bench.Add(schema);
  const std::vector<rdf::Quad> axiom = bench.QuadsOf(":C0 rdfs:subClassOf :Top .");
  rdf::TermScope terms(bench.dictionary());
  const std::vector<rdf::Triple> event = test::Triples(":x a :C1 .", terms);

  constexpr int kEnough = 2000;
  std::atomic<int> expanded = 0;
  std::jthread publisher([&](const std::stop_token& stop) {
    Expander expander;
    rdf::EventGraph graph;
    std::vector<Contradiction> none;
    for (; !stop.stop_requested(); ++expanded) {
      const std::shared_ptr<const Snapshot> snapshot = bench.snapshot();
      ASSERT_TRUE(expander.Expand(*snapshot, terms, event, graph, none).ok());
      ASSERT_EQ(graph.size(), snapshot->knowledge.revision % 2 == 0 ? 3 : 2);
    }
  });
  int most_in_one_change = 0;
  for (int n = 0; n < 1000 && (n < 4 || most_in_one_change < kEnough); ++n) {
    const int before = expanded;
    ASSERT_TRUE(
        bench.Apply(n % 2 == 0 ? rdf::Change{.added = axiom} : rdf::Change{.removed = axiom})
            .schema_changed);
    most_in_one_change = std::max(most_in_one_change, expanded - before);
  }
  EXPECT_GE(most_in_one_change, kEnough);
}

TEST(ReportTest, IsSilentWhereNothingIsLost) {
  const Report report = Workbench().Add(R"(
      :A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom :B] ; rdfs:label 'a' .
      :p rdfs:domain :C . :q owl:inverseOf :p ; rdfs:range :C . :bag rdfs:member :x .
      :t rdfs:range [owl:onDatatype xsd:double ; owl:withRestrictions ([xsd:minInclusive 0])] .)");
  EXPECT_TRUE(report.unused.empty()) << report.unused[0].example;
}

TEST(ReportTest, NamesTheIndividualsThatShouldDiffer) {
  const Report report =
      Workbench().Add("[] a owl:AllDifferent ; owl:members (:x :y :z) . :x owl:sameAs :z .");
  ASSERT_EQ(report.contradictions.size(), 1);
  EXPECT_THAT(report.contradictions[0].message,
              testing::ContainsRegex("/x> and <.*/z> are the same, although"));
}

TEST(ReportTest, NamesEachKindOfAxiomThatIsNotUsedInFull) {
  // clang-format off
  const struct { const char* schema; const char* kind; const char* example; size_t count = 1; } kCases[] = {
      {":A rdfs:subClassOf [owl:unionOf (:B :C)] . :p rdfs:domain [owl:unionOf (:B :D)] .", "owl:unionOf", "owl:unionOf (", 2},
      {":Z rdfs:subClassOf [owl:onProperty :p ; owl:allValuesFrom :B] . :A owl:equivalentClass [owl:onProperty :p ; owl:allValuesFrom :B] .", "owl:allValuesFrom as a subclass", "/A> owl:equivalentClass ["},
      {"[owl:complementOf :B] rdfs:subClassOf :A .", "owl:complementOf as a subclass", "/B>"},
      {":A rdfs:subClassOf [owl:onProperty :p ; owl:minCardinality 2] .", "owl:minCardinality", "/p>"},
      {":A rdfs:subClassOf [owl:onProperty :p ; owl:maxCardinality 2] .", "above 1", "/p>"},
      {":A owl:disjointUnionOf (:B :C) .", "owl:disjointUnionOf", "/C> )"},
      {":A rdfs:subClassOf [owl:someValuesFrom :B] .", "without owl:onProperty", "/B>"},
      {":A owl:intersectionOf _:l . _:l rdf:first :B ; rdf:rest _:l .", "malformed list", "/A>"},
      {":p rdfs:range [owl:onDatatype xsd:string ; owl:withRestrictions ([xsd:pattern '('])] .", "data range", "xsd:pattern"},
      {":p rdfs:range [owl:onDatatype xsd:decimal ; owl:withRestrictions ([xsd:minInclusive '38'])] .", "data range", "\"38\""},
      {":p rdfs:range [owl:onDatatype xsd:dateTime ; owl:withRestrictions ([xsd:minInclusive '2030-01-01'^^xsd:date])] .", "data range", "2030"},
      {":p rdfs:range [owl:onDatatype xsd:string ; owl:withRestrictions ([xsd:minLength '2'])] .", "data range", "xsd:minLength"},
      {":A rdfs:subClassOf 'B' . :p owl:inverseOf 'q' .", "literal in place", "\"", 2},
      {":A owl:subClassOf :B ; rdfs:subclassOf :C . :p a rdfs:TransitiveProperty .", "wrong namespace", "/", 3},
      {":r a <http://www.w3.org/2003/11/swrl#Imp> .", "SWRL", "/r>"},
      {":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom :B] . :p rdfs:subPropertyOf :q . :q a owl:FunctionalProperty .", "owl:someValuesFrom as", "/A>"},
      {":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom :B], [owl:onProperty :p ; owl:allValuesFrom :C] .", "owl:someValuesFrom as", "/B>"},
      {":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom :B] . :q owl:inverseOf :p ; rdfs:range :C .", "owl:someValuesFrom as", "/A>"},
  };
  // clang-format on
  for (const auto& [schema, kind, example, count] : kCases) {
    SCOPED_TRACE(schema);
    const std::vector<UnusedAxioms> unused = Workbench().Add(schema).unused;
    ASSERT_EQ(unused.size(), 1);
    EXPECT_THAT(unused[0].kind, HasSubstr(kind));
    EXPECT_THAT(unused[0].example, HasSubstr(example));
    EXPECT_EQ(unused[0].count, count);
  }
}

TEST(ReportTest, NamesTheImportsThatAreNotLoaded) {
  Workbench bench;
  bench.Add("<urn:a#> a owl:Ontology ; owl:versionIRI <urn:a/2> . <urn:graph> { :x :p :y }");
  EXPECT_THAT(
      bench.Add(":o owl:imports <urn:a>, <urn:a/2>, <urn:graph>, <urn:b> .").missing_imports,
      ElementsAre("urn:b"));
}

}  // namespace
}  // namespace owlpost::reasoner
