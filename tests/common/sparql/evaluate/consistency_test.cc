// The evaluator's ways in must agree with each other on random queries. tests/property compares it
// with an independent one. Each repeat tries new seeds.

#include <gtest/gtest.h>

#include "tests/common/sparql/evaluate/sandbox.h"
#include "tests/property/generators/random_data.h"
#include "tests/property/generators/random_query.h"

namespace owlpost::sparql {
namespace {

using Row = std::vector<rdf::TermId>;
using Bag = std::vector<std::pair<Row, bool>>;  // Sorted, each with whether it fires.

Bag SolutionsOf(Sandbox& sandbox, const Evaluation& evaluation, const rdf::TermId* seed) {
  Bag bag;
  const size_t width = evaluation.plan->variable_names.size();
  sandbox.evaluator.Solve(evaluation, seed, [&](const rdf::TermId* row, rdf::Use use) {
    bag.emplace_back(Row(row, row + width), rdf::Fires(use));
    return true;
  });
  std::ranges::sort(bag);
  return bag;
}

std::string RandomStatements(int count, test::Dice& dice) {
  std::string text;
  while (count-- > 0) Append(text, test::RandomAssertion(dice), "\n");
  return text;
}

// A few cells, from one solution or from two, so that some seeds have no solution.
Row RandomSeed(const Bag& all, test::Dice& dice) {
  Row seed = all[dice.Below(all.size())].first;
  for (size_t n = 0; n < seed.size(); ++n) {
    if (dice.Chance(15)) seed[n] = all[dice.Below(all.size())].first[n];
    if (dice.Chance(50)) seed[n] = rdf::kNoTerm;
  }
  return seed;
}

void CheckQuery(Sandbox& sandbox, const std::string& query, test::Dice& dice, int& checked) {
  constexpr int64_t kMostSteps = 5000;
  Budget budget = {kMostSteps};
  Evaluation evaluation = sandbox.Prepare(query, &budget);
  const Bag all = SolutionsOf(sandbox, evaluation, nullptr);
  if (budget.exhausted()) return;

  budget.steps = dice.Below(kMostSteps - budget.steps);
  EXPECT_TRUE(std::ranges::includes(all, SolutionsOf(sandbox, evaluation, nullptr)))
      << "an evaluation that was cut short found a solution of its own";
  EXPECT_TRUE(budget.exhausted());
  evaluation.budget = nullptr;

  Table table = {evaluation.plan->variable_names.size()};
  for (const auto& solution : all) table.Add(solution.first.data());
  Answer finished, whole;
  sandbox.evaluator.Finish(evaluation, table, finished);
  sandbox.evaluator.Run(evaluation, whole);
  EXPECT_EQ(Sorted(sandbox.Show(whole)), Sorted(sandbox.Show(finished)));

  if (all.empty()) return;
  ++checked;
  for (int n = 0; n < 4; ++n) {
    const Row seed = RandomSeed(all, dice);
    Bag agreeing = all;
    std::erase_if(agreeing, [&](const auto& solution) {
      return !std::ranges::equal(seed, solution.first, [](rdf::TermId wanted, rdf::TermId found) {
        return wanted == rdf::kNoTerm || wanted == found;
      });
    });
    EXPECT_EQ(SolutionsOf(sandbox, evaluation, seed.data()), agreeing) << sandbox.Show(seed);
  }
}

TEST(ConsistencyTest, SeedsBudgetsAndWholeRunsAgreeWithThePlainSearch) {
  static uint32_t seed = 0;
  int checked = 0;
  for (int world = 0; world < 30; ++world) {
    test::Dice dice(++seed);
    std::string knowledge = RandomStatements(25, dice);
    for (const char* graph : {":g0 {", ":g1 {"}) {
      Append(knowledge, graph, RandomStatements(6, dice), "}");
    }
    Sandbox sandbox(knowledge, RandomStatements(8, dice));
    for (int n = 0; n < 100 && !HasFailure(); ++n) {
      const std::string query = test::FillIn(test::RandomTemplate(dice.Seed(), 1 + n % 3), dice);
      SCOPED_TRACE(Cat("seed ", seed, ": ", query));
      CheckQuery(sandbox, query, dice, checked);
    }
  }
  EXPECT_GT(checked, 300);
}

TEST(ConsistencyTest, TheNodesOnCyclesAreThoseThatASearchLeadsBackTo) {
  test::Dice dice(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::string arcs;
    for (int n = 0; n < 14; ++n) {
      Append(arcs, ":n", dice.Below(10));
      Append(arcs, " :p :n", dice.Below(10), " . ");
    }
    Sandbox sandbox(arcs);
    EXPECT_EQ(Sorted(sandbox.Run("SELECT ?a {?a :p+ ?a}")),
              Sorted(sandbox.Run("SELECT ?a {?a :p+ ?b FILTER(STR(?a) = STR(?b))}")))
        << arcs;
  }
}

}  // namespace
}  // namespace owlpost::sparql
