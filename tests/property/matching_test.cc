// The reasoner and the matcher against the naive reference, while subscriptions and knowledge
// change. Each repeat tries new seeds, so --gtest_repeat=100 searches a hundred times as far.

#include <gtest/gtest.h>

#include <iostream>
#include <string>
#include <vector>

#include "tests/property/generators/random_query.h"
#include "tests/property/trial.h"

namespace owlpost::test {
namespace {

struct Scenario {
  const char* name;
  int trials;
  int subscriptions;
  int depth;
  int templates = 0;  // If not 0, all of a trial's subscriptions come from this few.
  matcher::Methods methods;
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

void RunTrial(const Scenario& scenario, uint32_t seed, Tally& tally) {
  constexpr reasoner::Mode kModes[] = {reasoner::Mode::kOwl, reasoner::Mode::kNone,
                                       reasoner::Mode::kOwl, reasoner::Mode::kRdfs};
  Trial trial(seed, kModes[seed % 4], scenario.methods, tally);
  Dice& dice = trial.dice();
  const auto subscribe = [&](int count) {
    // Even a mixed trial repeats its templates, so that plans are shared.
    const int templates = scenario.templates > 0 ? scenario.templates : scenario.subscriptions;
    for (; count > 0; --count) {
      trial.Subscribe(RandomTemplate(seed * 1000 + dice.Below(templates), scenario.depth));
    }
  };

  // Knowledge starts small, so that predicates and classes gain their first facts under way.
  const int axioms = dice.Below(4);
  trial.ChangeKnowledge(0, axioms, dice.Below(3));
  subscribe(scenario.subscriptions);
  for (int round = 0; round < 5; ++round) {
    for (int event = 0; event < 3; ++event) {
      ASSERT_TRUE(trial.PublishAndCompare()) << "seed " << seed << ", round " << round;
    }
    const int churn = dice.Below(scenario.subscriptions * 3 / 4);
    for (int n = 0; n < churn; ++n) trial.UnsubscribeAtRandom();
    const int removals = dice.Below(3), more_axioms = dice.Below(2);
    trial.ChangeKnowledge(removals, more_axioms, dice.Below(8));
    if (dice.Chance(30)) {
      ASSERT_TRUE(trial.PublishAndCompare()) << "seed " << seed << ", after round " << round;
    }
    subscribe(churn);
  }
}

class MatchingTest : public testing::TestWithParam<Scenario> {};

TEST_P(MatchingTest, AgreesWithTheNaiveReference) {
  static uint32_t seeds_used = 0;
  Tally tally;
  for (int n = 0; n < GetParam().trials; ++n) RunTrial(GetParam(), ++seeds_used, tally);
  std::cout << GetParam().name << ": " << tally.compared << " compared, " << tally.matched
            << " matched, " << tally.matched_with_knowledge << " thanks to knowledge, "
            << tally.too_large << " too large\n";
  EXPECT_GT(tally.matched, tally.compared / 20);
  EXPECT_GT(tally.matched_with_knowledge, tally.matched / 20);
  EXPECT_LT(tally.too_large, tally.compared / 50);
}

constexpr Scenario kScenarios[] = {
    {"PatternsAndFilters", 40, 100, 0},
    {"WholeLanguage", 40, 100, 1},
    {"WholeLanguageNested", 30, 100, 2},
    {"CrowdsOfPatternsAndFilters", 8, 2000, 0, 8},
    {"CrowdsOfTheWholeLanguage", 4, 1500, 1, 8},
    {"WithoutIndex", 6, 100, 1, 0, {.index = false}},
    {"WithoutLinking", 8, 100, 0, 0, {.linking = false}},
    {"WithoutSelectivityOrder", 8, 100, 0, 0, {.selectivity_order = false}},
    {"WithoutSaturation", 8, 100, 0, 0, {.saturation = false}},
    {"WithoutChainOrdering", 8, 100, 0, 0, {.chain_ordering = false}},
};
INSTANTIATE_TEST_SUITE_P(, MatchingTest, testing::ValuesIn(kScenarios),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace owlpost::test
