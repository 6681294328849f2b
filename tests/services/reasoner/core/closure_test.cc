#include <gmock/gmock.h>

#include "common/base/strings.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

using test::TripleSet;
using test::Workbench;
using testing::HasSubstr;

struct Entailment {
  const char* name;
  const char* schema;
  const char* facts;
  const char* follows;
  const char* does_not_follow = "";
};

// clang-format off
constexpr Entailment kEntailments[] = {
    {"class and property hierarchies",
     ":A rdfs:subClassOf :B . :B owl:equivalentClass :C . :p rdfs:subPropertyOf :q . :q rdfs:domain :A ; rdfs:range :R .",
     ":x :p :y .", ":x a :A, :B, :C ; :q :y . :y a :R .", ":y a :A ."},
    {"inverse, symmetric and transitive properties",
     ":in a owl:TransitiveProperty ; owl:inverseOf :has . :by a owl:SymmetricProperty .",
     ":x :in :y . :z :has :y ; :by :w .", ":x :in :z . :z :has :x . :w :by :z .", ":z :in :x ."},
    {"a chain through an unnamed inverse",
     ":sibling owl:propertyChainAxiom (:parent [owl:inverseOf :parent]) .",
     ":x :parent :m . :y :parent :m .", ":x :sibling :y, :x ."},
    {"unions and enumerations as subclasses",
     "[owl:unionOf (:A [owl:oneOf (:y)])] rdfs:subClassOf :U .",
     ":x a :A . :z owl:sameAs :y .", ":x a :U . :z a :U ."},
    {"universal restrictions",
     ":A rdfs:subClassOf [owl:onProperty :p ; owl:allValuesFrom :B] .",
     ":x a :A ; :p :y . :z :p :w .", ":y a :B .", ":w a :B ."},
    {"a qualified cardinality",
     ":A rdfs:subClassOf [owl:onProperty :p ; owl:maxQualifiedCardinality 1 ; owl:onClass :B] .",
     ":x a :A ; :p :y, :z, :w . :y a :B . :z a :B .", ":y owl:sameAs :z .", ":y owl:sameAs :w ."},
    {"a key needs all its properties",
     ":A owl:hasKey (:p :q) .",
     ":x a :A ; :p 1 ; :q 'a' . :y a :A ; :p 1.0 ; :q 'a' . :z a :A ; :p 1 ; :q 'b' . :w :p 1 ; :q 'a' .",
     ":x owl:sameAs :y .", ":x owl:sameAs :z, :w ."},
    {"keys compare values",
     ":badge a owl:InverseFunctionalProperty .",
     ":p :badge 77 ; :name 'P' . :q :badge 077 . :r :badge 7.7e1 . :s :badge '77' .",
     ":q :name 'P' . :r :name 'P' .", ":s :name 'P' ."},
    {"long keys lose no digit",
     ":serial a owl:InverseFunctionalProperty .",
     ":x :serial 9007199254740993 . :y :serial 9007199254740992 .", "", ":x owl:sameAs :y ."},
    {"literals are never merged or rewritten",
     ":mark a owl:FunctionalProperty .",
     ":a :mark 'oak'^^:Wood . :b :mark 'elm'^^:Wood . :c :mark true . :d :mark 1, 1.0 . :e :mark 1 .",
     "", ":b :mark 'oak'^^:Wood . :c :mark 1 . :d :mark true . :e :mark 1.0 ."},
    {"hasValue compares values",
     "[owl:onProperty :floor ; owl:hasValue 7] rdfs:subClassOf :Seventh .",
     ":x :floor 007 . :y :floor 7e0 . :z :floor '7' .", ":x a :Seventh . :y a :Seventh .",
     ":z a :Seventh . :x :floor 7 ."},
    {"facets cross numeric types",
     ":Fever owl:equivalentClass [owl:onProperty :t ; owl:someValuesFrom"
     " [owl:onDatatype xsd:decimal ; owl:withRestrictions ([xsd:minInclusive 38] [xsd:maxExclusive 45.0])]] .",
     ":a :t 38 . :b :t 38.5e0 . :c :t '39'^^xsd:float . :d :t 37.99999999999999999999 . :e :t 45 ."
     " :f :t '39' . :g :t 'NaN'^^xsd:double .",
     ":a a :Fever . :b a :Fever . :c a :Fever .", ":d a :Fever . :e a :Fever . :f a :Fever . :g a :Fever ."},
    {"facets of times and texts, in a named datatype",
     ":Late a rdfs:Datatype ; owl:equivalentClass [owl:onDatatype xsd:dateTime ;"
     "  owl:withRestrictions ([xsd:minExclusive '2031-06-01T14:30:00Z'^^xsd:dateTime])] ."
     "[owl:onProperty :at ; owl:someValuesFrom :Late] rdfs:subClassOf :L ."
     "[owl:onProperty :code ; owl:someValuesFrom [owl:onDatatype xsd:string ;"
     "  owl:withRestrictions ([xsd:pattern 'E[0-9]+'] [xsd:maxLength 3])]] rdfs:subClassOf :E .",
     ":x :at '2031-06-01T15:00:00Z'^^xsd:dateTime ; :code 'E42' ."
     ":y :at '2031-06-01T23:00:00+09:00'^^xsd:dateTime ; :code 'xE4', 'E420' .",
     ":x a :L, :E .", ":y a :L, :E ."},
    {"an unnamed successor",
     ":Arm rdfs:subClassOf [owl:onProperty :partOf ; owl:someValuesFrom :Body] . :partOf rdfs:domain :Part ; rdfs:range :Whole ."
     "[owl:onProperty :partOf ; owl:someValuesFrom [owl:intersectionOf (:Body :Whole)]] rdfs:subClassOf :Limb .",
     ":x a :Arm .", ":x a :Limb, :Part ."},
    {"a chain from a named to an unnamed individual",
     ":in owl:propertyChainAxiom (:in :partOf) . :partOf a owl:TransitiveProperty ."
     ":Hand rdfs:subClassOf [owl:onProperty :partOf ; owl:someValuesFrom :Arm] ."
     ":Arm rdfs:subClassOf [owl:onProperty :partOf ; owl:someValuesFrom :Body] ."
     "[owl:onProperty :in ; owl:someValuesFrom :Body] rdfs:subClassOf :Injury .",
     ":cut :in :h . :h a :Hand .", ":cut a :Injury .", ":h a :Injury ."},
    {"a successor that leads back to a named individual",
     ":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom [owl:onProperty :q ; owl:hasValue :n]] ."
     ":r owl:propertyChainAxiom (:p :q) .",
     ":x a :A .", ":x :r :n .", ":x :q :n ."},
    {"a transitive path through unnamed individuals",
     ":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom [owl:onProperty :p ; owl:someValuesFrom :B]] ."
     ":B rdfs:subClassOf [owl:onProperty :p ; owl:hasValue :n] . :p rdfs:subPropertyOf :t . :t a owl:TransitiveProperty .",
     ":w :p :x . :x a :A . :n :t :m .", ":x :t :n, :m . :w :t :n .", ":x :p :n ."},
    {"reflexive properties and self restrictions",
     ":knows a owl:ReflexiveProperty . :Vain owl:equivalentClass [owl:onProperty :loves ; owl:hasSelf true] .",
     ":x :loves :x, :y . :z a :Vain .", ":x a :Vain ; :knows :x . :y :knows :y . :z :loves :z .", ":y a :Vain ."},
    {"owl:Thing as a subclass", "owl:Thing rdfs:subClassOf :Any .", ":x :p :y, 1 .", ":x a :Any . :y a :Any ."},
    {"what is never listed",
     ":A rdfs:subClassOf owl:Thing, rdfs:Resource . :p a owl:FunctionalProperty .",
     ":x a :A, owl:Thing ; :p :y ; owl:sameAs :x .", "", ":x a owl:Thing, rdfs:Resource ; owl:sameAs :x . :y owl:sameAs :y ."},
    {"a class that is defined by itself",
     "_:r owl:onProperty :p ; owl:allValuesFrom _:r ; rdfs:subClassOf :B . :A rdfs:subClassOf _:r .",
     ":x a :A ; :p :y . :y :p :z .", ":z a :B ."},
};
// clang-format on

void ExpectEntailment(Workbench& bench, const Entailment& one, const TripleSet& triples) {
  for (const rdf::Triple& triple : bench.Parse(one.follows)) {
    EXPECT_TRUE(triples.contains(triple)) << bench.Show({triple});
  }
  for (const rdf::Triple& triple : bench.Parse(one.does_not_follow)) {
    EXPECT_FALSE(triples.contains(triple)) << bench.Show({triple});
  }
}

TEST(EntailmentTest, HoldsOfFactsInAnEventAndInTheKnowledgeUntilTheyAreRemoved) {
  for (const Entailment& one : kEntailments) {
    SCOPED_TRACE(one.name);
    Workbench bench;
    bench.Add(one.schema);
    const TripleSet of_schema = bench.Closure();
    const Workbench::Expansion event = bench.Expand(one.facts);
    ExpectEntailment(bench, one, event.triples);
    EXPECT_TRUE(event.contradictions.empty());
    const Report report = bench.Add(one.facts);
    EXPECT_FALSE(report.schema_changed);
    EXPECT_TRUE(report.contradictions.empty());
    ExpectEntailment(bench, one, bench.Closure());
    bench.Remove(one.facts);
    EXPECT_EQ(bench.ShowDifference(bench.Closure(), of_schema), "");
  }
}

TEST(EntailmentTest, HoldsOfTheSchema) {
  // clang-format off
  constexpr Entailment kCases[] = {
      {"classification", ":A rdfs:subClassOf :B, [owl:onProperty :p ; owl:someValuesFrom :C] . :C rdfs:subClassOf :D ."
       ":E owl:equivalentClass [owl:intersectionOf (:B [owl:onProperty :p ; owl:someValuesFrom :D])] .",
       "", ":A rdfs:subClassOf :E . :E rdfs:subClassOf :B .", ":B rdfs:subClassOf :E ."},
      {"an empty class", ":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom [owl:intersectionOf (:B :C)]] ."
       ":B owl:disjointWith :C .", "", ":A rdfs:subClassOf owl:Nothing ."},
      {"a cycle", ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .", "", ":B owl:equivalentClass :A ."},
      {"facts that imply axioms", ":broader rdfs:subPropertyOf rdfs:subClassOf .", ":A :broader :B . :x a :A .", ":x a :B ."},
      {"a stated class expression", "", ":x a [owl:onProperty :p ; owl:hasValue :y] .", ":x :p :y ."},
      {"circular imports", ":g { :g a owl:Ontology ; owl:imports :h . :A rdfs:subClassOf :B }",
       ":h { :h a owl:Ontology ; owl:imports :g . :B rdfs:subClassOf :C }", ":A rdfs:subClassOf :C ."},
  };
  // clang-format on
  for (const Entailment& one : kCases) {
    SCOPED_TRACE(one.name);
    Workbench bench;
    bench.Add(one.schema);
    bench.Add(one.facts);
    ExpectEntailment(bench, one, bench.Closure());
  }
}

TEST(EntailmentTest, FollowsTheMode) {
  const std::string text = ":p rdfs:domain :A ; owl:inverseOf :q . :x :p :y ; owl:sameAs :z .";
  for (const auto& [mode, size] : {std::pair(Mode::kNone, 4), {Mode::kRdfs, 7}, {Mode::kOwl, 10}}) {
    Workbench bench(mode);
    bench.Add(text);
    EXPECT_EQ(bench.Closure().size(), size) << bench.Show(bench.Closure());
  }
}

TEST(ContradictionTest, IsReportedByItsRuleInAnEventAndInTheKnowledge) {
  // clang-format off
  const struct { const char* rule; const char* schema; const char* facts; } kCases[] = {
      {"cax-dw", ":A owl:disjointWith :B .", ":x a :A, :B ."},
      {"cax-adc", "[] a owl:AllDisjointClasses ; owl:members (:A :B :C) .", ":x a :A, :C ."},
      {"cax-adc", "[] a owl:AllDisjointClasses ; owl:members (:A :B :C :D :E :F :G :H :I :J :K :L :M :N :O :P :Q) .",
       ":x a :A, :Q ."},
      {"cls-com", ":A rdfs:subClassOf [owl:complementOf :B] .", ":x a :A, :B ."},
      {"cls-nothing2", ":A rdfs:subClassOf [owl:onProperty :p ; owl:someValuesFrom owl:Nothing] .", ":x a :A ."},
      {"cls-maxc1", ":A rdfs:subClassOf [owl:onProperty :p ; owl:maxCardinality 0] .", ":x a :A ; :p 1 ."},
      {"cls-maxc2", ":A rdfs:subClassOf [owl:onProperty :p ; owl:maxCardinality 1] .", ":x a :A ; :p 1, 2 ."},
      {"cls-maxqc1", ":A rdfs:subClassOf [owl:onProperty :p ; owl:maxQualifiedCardinality 0 ; owl:onClass :B] .",
       ":x a :A ; :p :y . :y a :B ."},
      {"eq-diff1", ":p a owl:FunctionalProperty .", ":z :p :x, :y . :x owl:differentFrom :y ; a :A ."},
      {"eq-diff2", "[] a owl:AllDifferent ; owl:members (:x :y) .", ":x owl:sameAs :y ."},
      {"eq-diff3", "[] a owl:AllDifferent ; owl:distinctMembers (:x :y) .", ":x owl:sameAs :y ."},
      {"prp-fp", ":p a owl:FunctionalProperty .", ":x :p 1, 2 ."},
      {"prp-irp", ":p a owl:IrreflexiveProperty .", ":x :p :x ."},
      {"prp-asyp", ":p a owl:AsymmetricProperty .", ":x :p :y . :y :p :x ."},
      {"prp-pdw", ":p owl:propertyDisjointWith :q .", ":x :p 1 ; :q 1.0 ."},
      {"prp-adp", "[] a owl:AllDisjointProperties ; owl:members (:p :q :r) .", ":x :p :y ; :r :y ."},
      {"prp-npa1", "[] owl:sourceIndividual :x ; owl:assertionProperty :p ; owl:targetIndividual :y .", ":x :p :y ."},
      {"prp-npa2", "[] owl:sourceIndividual :x ; owl:assertionProperty :p ; owl:targetValue 1 .", ":x :p 01 ."},
      {"dt-not-type", ":p rdfs:range xsd:integer .", ":x :p 'one' ."},
      {"dt-not-type", ":p rdfs:range xsd:byte .", ":x :p '-129'^^xsd:byte ."},
  };
  // clang-format on
  for (const auto& [rule, schema, facts] : kCases) {
    SCOPED_TRACE(Cat(schema, facts));
    Workbench bench;
    EXPECT_TRUE(bench.Add(schema).contradictions.empty());
    const std::vector<Contradiction> of_event = bench.Expand(facts).contradictions;
    for (const std::vector<Contradiction>& found : {of_event, bench.Add(facts).contradictions}) {
      ASSERT_EQ(found.size(), 1);
      EXPECT_EQ(found[0].rule, rule);
      EXPECT_THAT(found[0].message, testing::AnyOf(HasSubstr("/x>"), HasSubstr("/y>")));
    }
    EXPECT_TRUE(bench.Add(":other :fact 1 .").contradictions.empty());
    EXPECT_TRUE(bench.Expand(":other :event 1 .").contradictions.empty());
  }
}

TEST(ContradictionTest, DoesNotPutAThingInEveryClass) {
  Workbench bench;
  bench.Add(":A rdfs:subClassOf owl:Nothing, :B . :Admin a owl:Class .");
  EXPECT_EQ(bench.Show(bench.Expand(":x a :A .").triples),
            ":x a owl:Nothing . :x a :A . :x a :B . ");
}

TEST(ContradictionTest, AtMostSoManyAreReported) {
  std::string facts;
  for (size_t n = 0; n < 2 * kMostContradictions; ++n) Append(facts, ":x", n, " a owl:Nothing . ");
  Workbench bench;
  EXPECT_EQ(bench.Expand(facts).contradictions.size(), kMostContradictions);
  EXPECT_EQ(bench.Add(facts).contradictions.size(), kMostContradictions);
}

}  // namespace
}  // namespace owlpost::reasoner
