#include <gtest/gtest.h>

#include "common/base/strings.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

TEST(ExpansionTest, IsExactlyTheExpandedEvent) {
  // clang-format off
  const struct { const char* name; const char* knowledge; const char* event; const char* more; const char* stored = ""; } kCases[] = {
      {"what follows from the schema is in X even if it is known",
       ":by rdfs:range :Sensor . :Sensor rdfs:subClassOf :Device . :s a :Sensor, :Old .", ":o :by :s .",
       ":s a :Sensor, :Device .", ":s a :Sensor, :Device ."},
      {"what follows with the facts is in X only if it is new",
       ":in a owl:TransitiveProperty . :room :in :floor . :s :in :room .", ":s :in :room . :t :in :room .",
       ":t :in :floor .", ":s :in :room ."},
      {"the event can give stored individuals new classes",
       "[owl:onProperty :in ; owl:someValuesFrom :Fire] rdfs:subClassOf :AtRisk . :s :in :lab .", ":lab a :Fire .",
       ":s a :AtRisk ."},
      {"a stated axiom takes no effect", ":g a :Guest .",
       ":Guest rdfs:subClassOf :Admin . :h a :Guest ; :p :i . :p a owl:SymmetricProperty .", ""},
      {"an implied axiom takes no effect", ":broader rdfs:subPropertyOf rdfs:subClassOf . :g a :Guest .",
       ":Guest :broader :Admin .", ":Guest rdfs:subClassOf :Admin ."},
      {"an event cannot lengthen a list of the schema",
       "[owl:unionOf :list] rdfs:subClassOf :Admin . :list rdf:first :Root ; rdf:rest rdf:nil .",
       ":list rdf:first :Guest . :g a :Guest .", ""},
      {"classes are not merged", ":Guest a owl:Class . :Admin a owl:Class . :g a :Guest .",
       ":Guest owl:sameAs :Admin . :h a :Guest .", ""},
      {"undeclared classes are not merged", ":g a :Guest .", ":Guest owl:sameAs :Admin .", ""},
      {"classes are not merged by way of an individual", ":g a :Guest . :root a :Admin .",
       ":x owl:sameAs :Guest, :Admin .", ""},
      {"classes are not merged by a functional property", ":is a owl:FunctionalProperty . :g a :Guest .",
       ":x :is :Guest, :Admin .", ":Guest owl:sameAs :Admin . :Admin owl:sameAs :Guest ."},
      {"properties are not merged", ":g :reads :file .", ":reads owl:sameAs :owns . :h :reads :file .", ""},
      {"individuals are merged", ":p :name 'P' . :door :admits :p .", ":q owl:sameAs :p ; :entered :lab .",
       ":p owl:sameAs :q ; :entered :lab . :q :name 'P' . :door :admits :q ."},
      {"a key joins the event to the knowledge", ":badge a owl:InverseFunctionalProperty . :p :badge 77 ; :name 'P' .",
       ":q :badge 077 .", ":q owl:sameAs :p ; :badge 77 ; :name 'P' . :p owl:sameAs :q ; :badge 077 ."},
      {"a stored group is spelled out", ":p owl:sameAs :q .", ":o :by :p .", ":o :by :q ."},
      {"a blank node is the event's own", "_:r a :Smoke . [owl:intersectionOf (:Smoke :Heat)] rdfs:subClassOf :Fire .",
       "_:r a :Heat .", ""},
  };
  // clang-format on
  for (const auto& [name, knowledge, event, more, stored] : kCases) {
    SCOPED_TRACE(name);
    test::Workbench bench;
    bench.Add(knowledge);
    const test::TripleSet known = bench.Closure();
    const auto set_of = [&](const std::string& turtle) {
      const std::vector<rdf::Triple> triples = bench.Parse(turtle);
      return test::TripleSet(triples.begin(), triples.end());
    };
    const test::Workbench::Expansion expansion = bench.Expand(event);
    EXPECT_EQ(bench.ShowDifference(expansion.triples, set_of(Cat(event, more))), "");
    EXPECT_EQ(bench.ShowDifference(expansion.stored, set_of(stored)), "");
    EXPECT_EQ(bench.Closure(), known);
    EXPECT_EQ(bench.Expand(":next :has :nothing .").triples.size(), 1);
  }
}

TEST(ExpansionTest, RefusesAnEventThatImpliesTooMuchAndGoesOn) {
  test::Workbench bench;
  bench.Add(":p a owl:TransitiveProperty .");
  for (const char* predicate : {" :p ", " owl:sameAs "}) {
    std::string chain;
    for (int n = 0; n < 3000; ++n) Append(chain, ":n", n, predicate, ":n", n + 1, " . ");
    const test::Workbench::Expansion refused = bench.Expand(chain);
    EXPECT_TRUE(absl::IsResourceExhausted(refused.status)) << refused.status;
    EXPECT_TRUE(refused.triples.empty());
    EXPECT_EQ(bench.Expand(":n1 :p :n2 . :n2 :p :n3 .").triples.size(), 3);
  }
}

// The limit on steps is 50 times that on triples, so work that is cubic in the group would pass it.
TEST(ExpansionTest, SpellsOutALargeGroupWithinTheLimitOnSteps) {
  constexpr size_t kMembers = 600;
  test::Workbench bench;
  bench.Add(":key a owl:InverseFunctionalProperty .");
  std::string event;
  for (size_t n = 0; n < kMembers; ++n) Append(event, ":n", n, " :key 7 ; :own ", n, " . ");
  EXPECT_EQ(bench.Expand(event).triples.size(), 2 * kMembers * kMembers);
}

}  // namespace
}  // namespace owlpost::reasoner
