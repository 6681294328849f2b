// The reasoner against the naive reference, and against itself starting from scratch.

#include <gtest/gtest.h>

#include <algorithm>

#include "common/base/strings.h"
#include "tests/property/generators/random_ontology.h"
#include "tests/reference/closure/naive_closure.h"
#include "tests/support/reasoner/stories.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

using test::CheckStories;
using test::RandomOntology;
using test::Step;
using test::Story;
using test::TripleSet;
using test::Workbench;

Story TellKnowledge(test::Dice& dice, RandomOntology::Language language) {
  RandomOntology random(dice, language);
  Story story = {{Step::kAdd, RandomOntology::Declarations()}};
  for (int n = 1 + dice.Below(10); n > 0; --n) story.push_back({Step::kAdd, random.Axiom()});
  for (int n = dice.Below(14); n > 0; --n) story.push_back({Step::kAdd, random.Fact()});
  if (dice.Chance(20)) {  // What only the RDF-based semantics allows.
    story.push_back(
        {Step::kAdd,
         dice.Pick({":C0 owl:sameAs :C1 .", ":p1 owl:sameAs :p2 .",
                    ":p0 rdfs:subPropertyOf owl:sameAs .", "owl:sameAs rdfs:subPropertyOf :p1 .",
                    ":p1 owl:equivalentProperty owl:sameAs .",
                    ":p2 rdfs:subPropertyOf owl:differentFrom .",
                    ":kind rdfs:subPropertyOf rdf:type . :i0 :kind :C1 ."})});
  }
  return story;
}

// The individuals from :i3 up are mostly new to the knowledge.
Story TellEvent(test::Dice& dice, RandomOntology::Language language, bool with_axioms) {
  Story story = TellKnowledge(dice, language);
  if (dice.Chance(50)) {
    std::erase_if(story, [](const Step& step) {
      return step.turtle.find(":i3") != std::string::npos ||
             step.turtle.find(":i4") != std::string::npos;
    });
  }
  RandomOntology random(dice, language);
  for (int n = 1 + dice.Below(6); n > 0; --n) {
    const std::string fact = random.Fact();
    if (fact.starts_with(":i")) story.push_back({Step::kEvent, fact});
  }
  if (with_axioms && dice.Chance(20)) {
    story.push_back({Step::kEvent, dice.Chance(70) ? random.Axiom() : ":C0 owl:sameAs :C1 ."});
  }
  return story;
}

Story TellChanges(test::Dice& dice, RandomOntology::Language language) {
  Story story = TellKnowledge(dice, language);
  RandomOntology random(dice, language);
  for (int change = 0; change < 12; ++change) {
    story.push_back({Step::kCommit, ""});
    for (int n = 1 + dice.Below(3); n > 0; --n) {
      const std::string earlier = story[dice.Below(story.size())].turtle;
      const int roll = dice.Below(100);
      if (roll < 45) {
        story.push_back({Step::kAdd, roll < 3 ? random.Axiom() : random.Fact()});
      } else if (earlier.starts_with(":i") || roll < 55) {
        story.push_back({Step::kRemove, earlier});
        if (roll > 95)
          story.push_back({Step::kAdd, dice.Chance(50) ? earlier : Cat(":g {", earlier, "}")});
      }
    }
  }
  story.push_back({Step::kCommit, ""});
  return story;
}

TripleSet Assertions(TripleSet triples) {
  std::erase_if(triples, reference::IsInSchema);
  return triples;
}

TripleSet Intersection(TripleSet triples, const TripleSet& other) {
  std::erase_if(triples, [&](const rdf::Triple& triple) { return !other.contains(triple); });
  return triples;
}

std::string CompareClosureWithReference(const Story& story, Mode mode) {
  Workbench bench(mode);
  const Report report = bench.Add(TextOf(story, Step::kAdd));
  const auto [expected, contradictory] =
      reference::NaiveClosure(bench.Stated(), mode, bench.terms());
  if (contradictory == report.contradictions.empty()) return Cat("contradictory: ", contradictory);
  TripleSet about_names = expected;
  std::erase_if(about_names, [&](const rdf::Triple& triple) {
    return bench.terms()[triple.s].is_blank() || bench.terms()[triple.o].is_blank();
  });
  // The schema rules do not look through owl:sameAs between classes or properties.
  if (bench.snapshot()->knowledge.closure.aliases.Estimate({}) != 0) about_names.clear();
  if (mode != Mode::kOwl) return bench.ShowDifference(bench.Closure(), expected);
  return bench.ShowDifference(Assertions(bench.Closure()), Assertions(expected)) +
         bench.ShowMissing(about_names, bench.Closure());
}

std::string CompareEventWithReference(const Story& story, Mode mode) {
  Workbench bench(mode);
  bench.Add(TextOf(story, Step::kAdd));
  const std::vector<rdf::Triple> event = bench.Parse(TextOf(story, Step::kEvent));
  const Workbench::Expansion actual = bench.Expand(event);
  const reference::Expansion expected =
      reference::NaiveExpansion(bench.Stated(), {event.begin(), event.end()}, mode, bench.terms());
  if (!expected.knowledge_is_contradictory &&
      expected.world_is_contradictory == actual.contradictions.empty()) {
    return Cat("contradictory: ", expected.world_is_contradictory);
  }
  return bench.ShowDifference(actual.triples, expected.expanded) +
         bench.ShowDifference(actual.stored, Intersection(actual.triples, bench.Closure()));
}

TripleSet ClosureFromScratch(rdf::Dictionary& dictionary, const std::vector<TripleSet>& parts) {
  rdf::Change change;
  for (const TripleSet& part : parts) {
    for (const rdf::Triple& triple : part) change.added.push_back({triple});
  }
  Reasoner reasoner(dictionary, Mode::kOwl);
  reasoner.Apply(change, 1);
  return test::Listed(reasoner.snapshot()->knowledge.closure);
}

// Beyond OWL 2 RL there is no reference, so the formula for X takes the product's own closures.
std::string CompareEventWithFormula(const Story& story) {
  Workbench bench;
  TripleSet event;
  for (const rdf::Quad& quad : bench.QuadsOf(TextOf(story, Step::kEvent)))
    event.insert(quad.triple);
  bench.Add(TextOf(story, Step::kAdd));
  TripleSet schema = bench.Stated(), expected = event;
  std::erase_if(schema, std::not_fn(reference::IsInSchema));
  for (const TripleSet& base : {schema, bench.Stated()}) {
    std::ranges::set_difference(ClosureFromScratch(bench.dictionary(), {base, event}),
                                ClosureFromScratch(bench.dictionary(), {base}),
                                std::inserter(expected, expected.end()));
  }
  expected = Assertions(expected);
  std::erase_if(expected,
                [](const rdf::Triple& t) { return t.p == rdf::vocab::kSameAs && t.s == t.o; });
  return bench.ShowDifference(
      Assertions(bench.Expand(std::vector(event.begin(), event.end())).triples), expected);
}

std::string CheckDifference(const Workbench& bench, const ClosureChange::Difference& reported,
                            const rdf::Graph& before, const rdf::Graph& after) {
  const auto all_of = [](const rdf::Graph& graph) {
    TripleSet triples;
    graph.Find({}, [&](const rdf::Triple& triple) { return triples.insert(triple).second; });
    return triples;
  };
  TripleSet replayed = all_of(before);
  for (const rdf::Triple& triple : reported.added) {
    if (!replayed.insert(triple).second) return "wrongly added: " + bench.Show({triple});
  }
  for (const rdf::Triple& triple : reported.removed) {
    if (!before.Contains(triple) || replayed.erase(triple) == 0)
      return "wrongly removed: " + bench.Show({triple});
  }
  return bench.ShowDifference(replayed, all_of(after));
}

std::string CompareChangesWithScratch(const Story& story) {
  Workbench bench;
  rdf::Change change;
  for (const Step& step : story) {
    if (step.kind != Step::kCommit) {
      std::ranges::copy(
          bench.QuadsOf(step.turtle),
          std::back_inserter(step.kind == Step::kAdd ? change.added : change.removed));
      continue;
    }
    const rdf::Closure before = bench.snapshot()->knowledge.closure;
    const TripleSet listed_before = test::Listed(before);
    ClosureChange net;
    bench.Apply(std::exchange(change, {}), &net);
    const rdf::Closure after = bench.snapshot()->knowledge.closure;
    const std::string fault =
        bench.ShowDifference(bench.Closure(),
                             ClosureFromScratch(bench.dictionary(), {bench.Stated()})) +
        bench.ShowDifference(test::Listed(before), listed_before) +
        CheckDifference(bench, net.triples, before.triples, after.triples) +
        CheckDifference(bench, net.aliases, before.aliases, after.aliases);
    if (!fault.empty()) return fault;
  }
  return "";
}

TEST(RandomClosureTest, EqualsTheReferenceWithinOwlRl) {
  CheckStories(
      300, [](test::Dice& dice) { return TellKnowledge(dice, RandomOntology::kRl); },
      [](const Story& story) { return CompareClosureWithReference(story, Mode::kOwl); });
}

TEST(RandomEventTest, EqualsTheReferenceWithinOwlRl) {
  CheckStories(
      200, [](test::Dice& dice) { return TellEvent(dice, RandomOntology::kRl, true); },
      [](const Story& story) { return CompareEventWithReference(story, Mode::kOwl); });
}

TEST(RandomEventTest, EqualsTheReferenceInTheSimplerModes) {
  for (const Mode mode : {Mode::kNone, Mode::kRdfs}) {
    CheckStories(
        100, [](test::Dice& dice) { return TellEvent(dice, RandomOntology::kFull, true); },
        [&](const Story& story) {
          return CompareClosureWithReference(story, mode) + CompareEventWithReference(story, mode);
        });
  }
}

class RandomLanguageTest : public testing::TestWithParam<RandomOntology::Language> {};

TEST_P(RandomLanguageTest, AnEventExpandsByTheFormula) {
  CheckStories(
      200, [](test::Dice& dice) { return TellEvent(dice, GetParam(), false); },
      CompareEventWithFormula);
}

TEST_P(RandomLanguageTest, ChangesGiveTheClosureFromScratchAndItsExactDifference) {
  CheckStories(
      100, [](test::Dice& dice) { return TellChanges(dice, GetParam()); },
      CompareChangesWithScratch);
}

INSTANTIATE_TEST_SUITE_P(, RandomLanguageTest,
                         testing::Values(RandomOntology::kRl, RandomOntology::kEl,
                                         RandomOntology::kFull));

}  // namespace
}  // namespace owlpost::reasoner
