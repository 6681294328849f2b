#include <gmock/gmock.h>

#include <limits>
#include <random>
#include <set>

#include "common/rdf/xsd/interval_index.h"
#include "services/matcher/chains/chain_ordering.h"

namespace owlpost::matcher {
namespace {

using ::testing::AnyOf;
using ::testing::ElementsAre;

TEST(IntervalIndexTest, AgreesWithTestingEveryInterval) {
  using Ends = std::pair<double, double>;
  constexpr double kMax = std::numeric_limits<double>::max();
  const double kPoints[] = {-HUGE_VAL, -kMax, -1e9, -1, -0.0, 0,       5e-324, 0.1,
                            0.3,       1,     2,    4,  1e9,  1e9 + 1, kMax,   HUGE_VAL};
  std::mt19937 random(1);
  const auto point = [&] {
    return random() % 2 == 0 ? kPoints[random() % std::size(kPoints)] : random() % 200 / 10.0;
  };
  const auto interval = [&] {
    const double a = point(), b = random() % 4 == 0 ? a : point();
    return xsd::Bounds{std::min(a, b), std::max(a, b)};
  };
  xsd::IntervalIndex<Ends> index;
  std::set<Ends> all;
  for (int step = 0; step < 2000; ++step) {
    const xsd::Bounds changed = interval();
    const Ends ends = {changed.low, changed.high};
    ASSERT_EQ(index.Find(changed) != nullptr, all.contains(ends));
    if (all.insert(ends).second) {
      index[changed] = ends;
    } else {
      all.erase(ends);
      index.Erase(changed);
    }
    const xsd::Bounds probe = interval();
    std::set<Ends> found, expected;
    index.ForEachOverlapping(probe, [&](const Ends& hit) { found.insert(hit); });
    for (const Ends& e : all) {
      if (e.first <= probe.high && e.second >= probe.low) expected.insert(e);
    }
    ASSERT_EQ(found, expected) << "step " << step;
    ASSERT_EQ(index.size(), all.size());
  }
}

TEST(ChainOrderingTest, PutsChainsThatShareCostlyNodesSideBySide) {
  // 0 and 2 share most, then 2 and 3, then 3 and 1. The pair 0 and 1 would close a cycle.
  EXPECT_THAT(OrderIntoQueue(
                  {{{10, 9}, {13, 1}}, {{12, 2}, {13, 1}}, {{10, 9}, {11, 5}}, {{11, 5}, {12, 2}}}),
              AnyOf(ElementsAre(0, 2, 3, 1), ElementsAre(1, 3, 2, 0)));
}

TEST(ChainOrderingTest, QueuesEveryChainOnce) {
  std::mt19937 random(2);
  for (size_t count = 0; count < 40; ++count) {
    std::vector<std::vector<WeighedNode>> chains(count);
    for (auto& chain : chains) {
      while (random() % 3 != 0) chain.push_back({random() % 12, 1.0F + random() % 3});
    }
    std::vector<size_t> queue = OrderIntoQueue(chains);
    std::ranges::sort(queue);
    ASSERT_EQ(queue.size(), count);
    for (size_t n = 0; n < count; ++n) ASSERT_EQ(queue[n], n);
  }
}

}  // namespace
}  // namespace owlpost::matcher
