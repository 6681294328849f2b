// The reasoner and the matcher against the naive reference, while subscriptions and knowledge
// change. Each repeat tries new seeds, so --gtest_repeat=100 searches a hundred times as far,
// and --gtest_random_seed=N starts somewhere else.

#include <gtest/gtest.h>

#include <iostream>
#include <string>
#include <vector>

#include "common/base/strings.h"
#include "tests/property/comparison.h"
#include "tests/property/generators/random_data.h"
#include "tests/property/generators/random_query.h"

namespace owlpost::test {
namespace {

// Some of the matcher's ways are kept for data that plain statements would seldom make.
enum class Data {
  kPlain,
  kWebs,  // Events of many links, and subscriptions to match.
  kHubs,  // Stored individuals with many links.
};

struct Scenario {
  const char* name;
  int trials;
  int subscriptions;
  int depth;
  int templates = 0;  // If not 0, all of a trial's subscriptions come from this few.
  matcher::Methods methods;
  Data data = Data::kPlain;
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

// One random history.
class Trial {
 public:
  Trial(const Scenario& scenario, uint32_t seed, Tally& tally)
      : scenario_(scenario), seed_(seed), tally_(tally) {}

  testing::AssertionResult Run() {
    // Knowledge starts small, so that predicates and classes gain their first facts under way.
    ChangeKnowledge(0, 4, 3);
    Subscribe(scenario_.subscriptions);
    for (int round = 0; round < 5; ++round) {
      if (testing::AssertionResult result = Publish(3); !result) return result;
      const int churn = dice_.Below(scenario_.subscriptions * 19 / 20);
      for (int n = 0; n < churn; ++n) both_.Unsubscribe(dice_.Below(both_.subscription_count()));
      ChangeKnowledge(3, 2, 8);
      if (testing::AssertionResult result = Publish(dice_.Below(2)); !result) return result;
      Subscribe(churn);
    }
    return testing::AssertionSuccess();
  }

 private:
  static constexpr reasoner::Mode kModes[] = {reasoner::Mode::kNone, reasoner::Mode::kRdfs,
                                              reasoner::Mode::kOwl, reasoner::Mode::kOwl};

  void Subscribe(int count) {
    // Even a mixed trial repeats its templates, so that plans are shared.
    const int templates = scenario_.templates > 0 ? scenario_.templates : scenario_.subscriptions;
    for (; count > 0; --count) {
      const uint32_t which = seed_ * 1009 + dice_.Below(templates);
      const bool web = scenario_.data == Data::kWebs;
      both_.Subscribe(
          FillIn(web ? RandomWebTemplate(which) : RandomTemplate(which, scenario_.depth), dice_));
      if (dice_.Chance(10)) both_.OrderSomeChains();
    }
  }

  // Each number is a bound.
  void ChangeKnowledge(int removals, int axioms, int facts) {
    const std::vector<std::string> stored = both_.Knowledge();
    std::vector<std::string> removed, added;
    for (int n = stored.empty() ? 0 : dice_.Below(removals); n > 0; --n) {
      removed.push_back(dice_.Pick(stored));
    }
    for (int n = dice_.Below(axioms); n > 0; --n) added.push_back(RandomAxiom(dice_));
    for (int n = dice_.Below(facts); n > 0; --n) {
      const std::string& fact = facts_.emplace_back(RandomAssertion(dice_));
      added.push_back(Cat(dice_.Pick({"", ":g0", ":g0", ":g1"}), "{ ", fact, " }"));
    }
    if (scenario_.data == Data::kHubs && dice_.Chance(40)) added.push_back(RandomHub(dice_));
    both_.ChangeKnowledge(removed, added);
  }

  testing::AssertionResult Publish(int events) {
    for (; events > 0; --events) {
      std::vector<std::string> event(1 + dice_.Below(12));
      for (std::string& statement : event) {
        const bool restates = !facts_.empty() && dice_.Chance(15);
        statement = restates ? dice_.Pick(facts_) : RandomEventStatement(dice_);
      }
      for (int n = scenario_.data == Data::kWebs ? 30 : 0; n > 0; --n) {
        event.push_back(FillIn("{individual} {link} {individual} .", dice_));
      }
      if (const auto disagreement = both_.Publish(event, tally_)) {
        return testing::AssertionFailure()
               << "seed " << seed_ << ", mode " << static_cast<int>(mode_) << "\n"
               << disagreement->results << "\n\n"
               << ShrinkAndDescribe(
                      {mode_, scenario_.methods, both_.Knowledge(), event, disagreement->query});
      }
    }
    return testing::AssertionSuccess();
  }

  const Scenario& scenario_;
  const uint32_t seed_;
  Tally& tally_;
  // OWL would link everything in webs and hubs with everything else, too much for the reference.
  const reasoner::Mode mode_ = kModes[seed_ % (scenario_.data == Data::kPlain ? 4 : 2)];
  Dice dice_{seed_};
  Comparison both_{mode_, scenario_.methods};
  std::vector<std::string> facts_;
};

class MatchingTest : public testing::TestWithParam<Scenario> {};

TEST_P(MatchingTest, AgreesWithTheNaiveReference) {
  static uint32_t seeds_used = 0;
  Tally tally;
  for (int n = 0; n < GetParam().trials; ++n) {
    EXPECT_TRUE(Trial(GetParam(), GTEST_FLAG_GET(random_seed) + seeds_used++, tally).Run());
  }
  std::cout << GetParam().name << ": " << tally.compared << " compared, " << tally.matched
            << " matched, " << tally.matched_with_knowledge << " thanks to knowledge, "
            << tally.too_large << " too large\n";
  EXPECT_GT(tally.matched, tally.compared / 50);
  EXPECT_GT(tally.matched_with_knowledge, tally.matched / 50);
  EXPECT_LT(tally.too_large, tally.compared / 20);
}

constexpr Scenario kScenarios[] = {
    {"PatternsAndFilters", 20, 100, 0},
    {"WholeLanguage", 28, 100, 1},
    {"WholeLanguageNested", 20, 100, 2},
    {"WholeLanguageNestedDeeply", 8, 100, 3},
    {"CrowdsOfPatternsAndFilters", 4, 2000, 0, 8},
    {"CrowdsOfTheWholeLanguage", 4, 1500, 1, 8},
    {"Webs", 6, 100, 0, 0, {}, Data::kWebs},
    {"CrowdsAroundHubs", 4, 400, 0, 8, {}, Data::kHubs},
    {"WholeLanguageAroundHubs", 4, 100, 1, 0, {}, Data::kHubs},
    {"WithoutIndex", 6, 100, 1, 0, {.index = false}},
    {"WithoutLinking", 8, 100, 0, 0, {.linking = false}},
    {"WithoutSelectivityOrder", 8, 100, 0, 0, {.selectivity_order = false}},
    {"WithoutSaturation", 2, 100, 0, 0, {.saturation = false}, Data::kWebs},
    {"WithoutChainOrdering", 8, 100, 0, 0, {.chain_ordering = false}},
};
INSTANTIATE_TEST_SUITE_P(, MatchingTest, testing::ValuesIn(kScenarios),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace owlpost::test
