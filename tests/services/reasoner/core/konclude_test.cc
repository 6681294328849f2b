// The reasoner against Konclude, which is complete for OWL 2 DL.

#include <gtest/gtest.h>
#include <re2/re2.h>

#include <iostream>
#include <map>

#include "common/base/strings.h"
#include "services/reasoner/konclude/classify.h"
#include "tests/property/generators/random_ontology.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/reasoner/stories.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

using test::RandomOntology;

// Konclude answers with classes only. So each predicate and object that a fact can have gets one.
std::map<std::string, std::string> ProbeClasses(std::string& definitions) {
  std::map<std::string, std::string> probes;
  for (int c = 0; c < RandomOntology::kClasses; ++c) probes[Cat("C", c)] = Cat("a :C", c);
  for (int i = 0; i < RandomOntology::kIndividuals; ++i) {
    probes[Cat("is", i)] = Cat("owl:sameAs :i", i);
    Append(definitions, ":is", i, " a owl:Class; owl:equivalentClass [a owl:Class; owl:oneOf (:i",
           i, ")] .\n");
    for (int p = 0; p < RandomOntology::kProperties; ++p) {
      const std::string name = Cat("p", p, "to", i);
      probes[name] = Cat(":p", p, " :i", i);
      Append(definitions, ":", name,
             " a owl:Class; owl:equivalentClass [a owl:Restriction; owl:onProperty :p", p,
             "; owl:hasValue :i", i, "] .\n");
    }
  }
  return probes;
}

// Konclude's reader of RDF passes over owl:sameAs and its like.
std::string WithClassAssertionsOnly(std::string turtle) {
  const auto replace = [&](const char* form, const char* by) {
    RE2::GlobalReplace(&turtle, form, by);
  };
  replace("owl:sameAs (:i.)", "a [a owl:Class; owl:oneOf (\\1)]");
  replace("owl:differentFrom (:i.)",
          "a [a owl:Class; owl:complementOf [a owl:Class; owl:oneOf (\\1)]]");
  replace(R"(\[\] a owl:Negative\w+; \S+ (:i.); \S+ (:p.); \S+ (:i.))",
          "\\1 a [a owl:Class; owl:complementOf [a owl:Restriction; owl:onProperty \\2; "
          "owl:hasValue \\3]]");
  return turtle;
}

class KoncludeTest : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto program = konclude::FindProgram(); !program.ok())
      GTEST_SKIP() << program.status();
  }

  void Compare(RandomOntology::Language language, int count) {
    const auto tell = [&](test::Dice& dice) {
      RandomOntology random(dice, language);
      test::Story story;
      for (int n = 3 + dice.Below(14); n > 0; --n)
        story.push_back({test::Step::kAdd, random.Axiom()});
      for (int n = 2 + dice.Below(8); n > 0; --n)
        story.push_back({test::Step::kAdd, random.Fact()});
      return story;
    };
    test::CheckStories(count, tell, [&](const test::Story& story) {
      return FindFault(RandomOntology::Declarations() + TextOf(story, test::Step::kAdd),
                       language == RandomOntology::kEl);
    });
    std::cout << compared_ << " consistent ontologies compared, with " << agreed_
              << " assertions\n";
    EXPECT_GT(compared_, count / 3);
  }

 private:
  static absl::StatusOr<konclude::Answer> Realize(const std::string& turtle) {
    return konclude::Run("realization", "in.ttl", Cat(test::kPrefixes, "\n", turtle),
                         {.seconds = 5});
  }

  std::string FindFault(const std::string& ontology, bool must_be_complete) {
    test::Workbench bench;
    const bool consistent = bench.Add(ontology).contradictions.empty();
    const test::TripleSet closure = bench.Closure();
    std::string probed = WithClassAssertionsOnly(ontology);
    const std::map<std::string, std::string> probes = ProbeClasses(probed);
    const absl::StatusOr<konclude::Answer> answer = Realize(probed);
    if (!answer.ok()) return "";  // Konclude's own fault. Compare() sees if that is common.
    if (!answer->consistent)
      return consistent && must_be_complete ? "a contradiction is missed" : "";
    if (!consistent) return "the contradiction is false";
    ++compared_;

    std::set<std::vector<std::string>> realized;
    for (const auto& [kind, iris] : answer->axioms) {
      if (kind == "ClassAssertion") realized.insert(iris);
    }
    for (int i = 0; i < RandomOntology::kIndividuals; ++i) {
      for (const auto& [name, predicate_and_object] : probes) {
        const std::string fact = Cat(":i", i, " ", predicate_and_object, " .");
        const bool ours = name == Cat("is", i) || closure.contains(bench.Parse(fact)[0]);
        const bool theirs =
            realized.contains({"http://example.org/" + name, Cat("http://example.org/i", i)});
        agreed_ += ours && theirs;
        if (ours == theirs || (theirs && !must_be_complete)) continue;
        // Realization can miss an entailment, so refutation has the last word.
        const auto denied =
            Realize(Cat(probed, ":i", i, " a [a owl:Class; owl:complementOf :", name, "] ."));
        if (denied.ok() && denied->consistent == ours)
          return Cat(ours ? "not entailed: " : "missed: ", fact);
      }
    }
    return "";
  }

  int compared_ = 0;
  int agreed_ = 0;
};

TEST_F(KoncludeTest, GivesTheSameAssertionsWithinOwlEl) { Compare(RandomOntology::kEl, 60); }
TEST_F(KoncludeTest, GivesEveryAssertionThatTheReasonerDoes) { Compare(RandomOntology::kDl, 40); }

std::string CompareHierarchies(const test::Story& story) {
  namespace vocab = rdf::vocab;
  test::Workbench bench;
  const std::vector<rdf::Quad>& schema = bench.QuadsOf(TextOf(story, test::Step::kAdd));
  const auto direct = konclude::Classify(bench.dictionary(), schema, {.seconds = 5});
  if (absl::IsFailedPrecondition(direct.status())) {
    return bench.Apply({.added = schema}).contradictions.empty() ? "a contradiction is missed" : "";
  }
  if (!direct.ok()) return direct.status().ToString();
  bench.Apply({.added = schema});
  const test::TripleSet ours = bench.Closure();
  test::TripleSet theirs(direct->begin(), direct->end());
  if (std::string missed = bench.ShowMissing(theirs, ours); !missed.empty())
    return "missed: " + missed;
  for (int round = 0; round < RandomOntology::kClasses; ++round) {
    for (const rdf::Triple& lower : test::TripleSet(theirs)) {
      for (const rdf::Triple& upper : *direct) {
        if (lower.o == upper.s || upper.s == vocab::kThing)
          theirs.insert({lower.s, lower.p, upper.o});
      }
    }
  }
  for (const auto& [s, p, o] : ours) {
    const bool trivial = s == o || s == vocab::kNothing || o == vocab::kThing ||
                         theirs.contains({s, p, vocab::kNothing}) ||
                         theirs.contains({vocab::kThing, p, o});
    const bool named = bench.terms()[s].is_iri() && bench.terms()[o].is_iri();
    if (p == vocab::kSubClassOf && named && !trivial && !theirs.contains({s, p, o})) {
      return "not entailed: " + bench.Show({{s, p, o}});
    }
  }
  return "";
}

TEST_F(KoncludeTest, GivesTheSameHierarchyWithinOwlElWithoutIndividuals) {
  const auto tell = [](test::Dice& dice) {
    RandomOntology random(dice, RandomOntology::kEl);
    test::Story story;
    for (int n = 4 + dice.Below(14); n > 0; --n) {
      const std::string axiom = random.Axiom();
      if (axiom.find(" :i") == std::string::npos && axiom.find("(:i") == std::string::npos) {
        story.push_back({test::Step::kAdd, axiom});
      }
    }
    return story;
  };
  test::CheckStories(40, tell, CompareHierarchies);
}

// Konclude's own reader of RDF checks the functional syntax that Classify() writes.
TEST_F(KoncludeTest, ClassifyFindsWhatKoncludeFindsInDeclaredTurtle) {
  const auto tell = [](test::Dice& dice) {
    RandomOntology random(dice, RandomOntology::kDl);
    test::Story story;
    for (int n = 3 + dice.Below(8); n > 0; --n) {
      const std::string axiom = random.Axiom();
      if (axiom.find("Negative") == std::string::npos) story.push_back({test::Step::kAdd, axiom});
    }
    return story;
  };
  int compared = 0;
  test::CheckStories(25, tell, [&](const test::Story& story) -> std::string {
    const std::string schema = TextOf(story, test::Step::kAdd);
    const auto answer =
        konclude::Run("classification", "in.ttl",
                      Cat(test::kPrefixes, RandomOntology::Declarations(), schema), {.seconds = 5});
    if (!answer.ok() || !answer->consistent) return "";
    test::Workbench bench(Mode::kRdfs);
    const auto hierarchy =
        konclude::Classify(bench.dictionary(), bench.QuadsOf(schema), {.seconds = 5});
    if (!hierarchy.ok())
      return absl::IsDeadlineExceeded(hierarchy.status()) ? "" : hierarchy.status().ToString();
    ++compared;
    const auto closed = [&](const std::string& turtle) {
      bench.Add(turtle);
      test::TripleSet triples = bench.Closure();
      bench.Remove(turtle);
      std::erase_if(triples, [](const rdf::Triple& t) {
        return t.s == t.o || t.s == rdf::vocab::kNothing || t.o == rdf::vocab::kThing;
      });
      return triples;
    };
    std::string theirs;
    for (const auto& [kind, iris] : answer->axioms) {
      if (kind == "EquivalentClasses" &&
          std::ranges::count(iris, Cat(rdf::kOwlNamespace, "Thing")) > 0)
        return "";
      for (size_t sub = 0; sub < (kind == "SubClassOf" ? 1 : iris.size()); ++sub) {
        for (const std::string& super : iris) {
          if (!iris[sub].ends_with("#Nothing") && !super.ends_with("#Thing") &&
              (super.ends_with("#Nothing") ||
               std::ranges::count(iris, Cat(rdf::kOwlNamespace, "Nothing")) == 0)) {
            Append(theirs, "<", iris[sub], "> rdfs:subClassOf <", super, "> . ");
          }
        }
      }
    }
    bench.terms().Reset();
    return bench.ShowDifference(closed(bench.Show({hierarchy->begin(), hierarchy->end()})),
                                closed(theirs));
  });
  EXPECT_GT(compared, 12);
}

TEST_F(KoncludeTest, ClassifyTakesSchemasThatAreNotQuiteOwlDl) {
  // clang-format off
  const struct { const char* schema; const char* hierarchy; } kCases[] = {
      {"", ""},
      {":A rdfs:subClassOf [owl:intersectionOf (rdfs:Class)] .", ":A rdfs:subClassOf rdfs:Class ."},
      {":A owl:equivalentClass [owl:intersectionOf (:B :C [owl:onProperty :p])] . :D rdfs:subClassOf :B, :C .",
       ":A rdfs:subClassOf :B, :C . :D rdfs:subClassOf :B, :C ."},
      {":A rdfs:subClassOf _:x . _:x rdfs:subClassOf :B .", ":A rdfs:subClassOf :B ."},
      {":A rdfs:subClassOf [owl:onProperty :p ; owl:minCardinality 2] . :B owl:onProperty :p ; owl:minCardinality 1 .",
       ":A rdfs:subClassOf :B ."},
      {":t rdfs:range xsd:double ; a owl:InverseFunctionalProperty . :A rdfs:subClassOf [owl:onProperty :t ; owl:hasValue 40] ."
       ":B owl:onProperty :t ; owl:someValuesFrom [owl:onDatatype xsd:decimal ; owl:withRestrictions ([xsd:minInclusive 38])] .",
       ":A rdfs:subClassOf :B ."},
      {":A rdfs:subClassOf [owl:onProperty :t ; owl:hasValue 'a\")'] . :B owl:onProperty :t ; owl:someValuesFrom [owl:oneOf ('b' 'a\")')] .",
       ":A rdfs:subClassOf :B ."},
  };
  // clang-format on
  for (const auto& [schema, expected] : kCases) {
    SCOPED_TRACE(schema);
    test::Workbench bench;
    const auto hierarchy = konclude::Classify(bench.dictionary(), bench.QuadsOf(schema), {});
    ASSERT_TRUE(hierarchy.ok()) << hierarchy.status();
    bench.terms().Reset();
    const std::vector<rdf::Triple> wanted = bench.Parse(expected);
    EXPECT_EQ(bench.ShowDifference({hierarchy->begin(), hierarchy->end()},
                                   {wanted.begin(), wanted.end()}),
              "");
  }
}

}  // namespace
}  // namespace owlpost::reasoner
