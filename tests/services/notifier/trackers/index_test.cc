#include <gmock/gmock.h>

#include "common/base/strings.h"
#include "services/notifier/trackers/selection.h"
#include "services/notifier/trackers/tracker_index.h"
#include "tests/services/notifier/trackers/world.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::trackers {
namespace {

using test::ParseTerm;
using tracking::Tracker;

std::unique_ptr<CompiledTracker> Compiled(const Tracker& tracker) {
  return CompiledTracker::Make(tracker).value();
}

TEST(TrackerIndexTest, AgreesWithTestingEveryTracker) {
  size_t hits = 0;
  for (uint32_t seed = 1; seed <= 20; ++seed) {
    test::Dice dice(seed);
    World world;
    for (int n = 0; n < 60; ++n) world.CommitAtRandom(dice, 3);
    TrackerIndex index;
    std::vector<std::unique_ptr<CompiledTracker>> held;
    std::map<const CompiledTracker*, std::set<rdf::Quad>> expected, found;
    for (int n = 0; n < 150; ++n) {
      const Tracker tracker = RandomTracker(dice);
      index.Add(*held.emplace_back(Compiled(tracker)));
      std::set<rdf::Quad> covered = world.Covered({{"", tracker}}, world.revision());
      if (!covered.empty()) expected[held.back().get()] = std::move(covered);
      if (!dice.Chance(30)) continue;
      const auto removed = held.begin() + dice.Below(held.size());
      index.Remove(**removed);
      expected.erase(removed->get());
      held.erase(removed);
    }
    CoverageTest test(world.dictionary);
    for (const Statement& statement : world.At(world.revision())) {
      index.ForEachCandidate(statement, world.dictionary, [&](const CompiledTracker& tracker) {
        if (test.Covers(tracker, statement)) found[&tracker].insert(statement.quad);
        return true;
      });
    }
    ASSERT_EQ(found, expected) << "seed " << seed;
    hits += found.size();
    for (const auto& tracker : held) index.Remove(*tracker);
    ASSERT_TRUE(index.empty());
  }
  EXPECT_GT(hits, 500);
}

TEST(TrackerIndexTest, VisitsFewOfManyTrackersThatDifferInOneThing) {
  const auto iri = [](auto... name) {
    return rdf::OwnedTerm::Iri(Cat("http://example.org/", name...));
  };
  const std::function<Tracker(int)> kKinds[] = {
      [&](int n) { return Tracker{.subjects = {iri("s", n)}, .predicates = {iri("p")}}; },
      [&](int n) {
        return Tracker{.subjects = {iri("s", 500 + n % 30)}, .graphs = {iri("g", 484 + n / 30)}};
      },
      [&](int n) { return Tracker{.subjects = {iri("s", n)}, .filter = Cat("?o > ", n - 1)}; },
      [](int n) { return Tracker{.subject_prefixes = {Cat("http://example.org/s", n)}}; },
      [](int n) { return Tracker{.authors = {Cat("client ", n)}}; },
      [](int n) { return Tracker{.filter = Cat("?o >= ", n, " && ?o < ", n + 1)}; },
      [](int n) { return Tracker{.filter = Cat("?o IN (", n, ", 'none')")}; },
      [](int n) { return Tracker{.filter = Cat("STRENDS(STR(?g), '/g", n, "')")}; },
      [](int n) { return Tracker{.filter = Cat("REGEX(STR(?s), '/s", n, "$')")}; },
  };
  World world;
  world.Commit("", ":g500 { :s500 :p 500.0 }", "client 500");
  CoverageTest test(world.dictionary);
  const Statement statement = world.At(1)[0];
  for (const auto& kind : kKinds) {
    TrackerIndex index;
    std::vector<std::unique_ptr<CompiledTracker>> held;
    for (int n = 100; n < 1000; ++n) index.Add(*held.emplace_back(Compiled(kind(n))));
    int visited = 0, covering = 0;
    index.ForEachCandidate(statement, world.dictionary, [&](const CompiledTracker& tracker) {
      covering += test.Covers(tracker, statement) ? 1 : 0;
      return ++visited > 0;
    });
    EXPECT_EQ(covering, 1) << "kind " << &kind - kKinds;
    EXPECT_LE(visited, 2) << "kind " << &kind - kKinds;
  }
}

TEST(SelectionTest, AgreesWithTestingEveryStatement) {
  for (uint32_t seed = 1; seed <= 18; ++seed) {
    test::Dice dice(seed);
    World world(static_cast<reasoner::Mode>(seed % 3));
    TermOrder order(world.dictionary);
    CoverageTest test(world.dictionary);
    for (int step = 0; step < 200; ++step) {
      world.CommitAtRandom(dice, seed % 2 == 0 ? 3 : 30);
      const Tracker tracker = RandomTracker(dice);
      std::multiset<rdf::Quad> found;
      Selection(*world.feed.Latest(), order, test)
          .ForEachCovered(*Compiled(tracker),
                          [&](const rdf::Quad& quad) { return found.insert(quad) != found.end(); });
      const std::set<rdf::Quad> expected = world.Covered({{"", tracker}}, world.revision());
      ASSERT_TRUE(std::ranges::equal(found, expected))
          << "seed " << seed << ", step " << step << ": " << found.size() << " statements, not "
          << expected.size() << ", with the filter " << tracker.filter;
    }
  }
}

TEST(SelectionTest, LooksAtLittleMoreThanItFinds) {
  for (const int graphs : {1, 500}) {
    World world;
    std::string statements;
    for (int n = 1000; n < 3000; ++n) {
      Append(statements, ":g", n % graphs, " { :s", n, " :level ", n, " ; :in :room", n / 10,
             " ; :name 'n", n, "' } ");
    }
    world.Commit("", statements + ":in rdfs:subPropertyOf :near .");
    world.Commit("", ":g0 { :x :y :z } :mine { :x :y :w }", "ann");
    const std::pair<Tracker, size_t> kCases[] = {
        {{.subjects = {ParseTerm(":s1001"), ParseTerm(":s1002")}}, 6},
        {{.subject_prefixes = {"http://example.org/s120"}, .predicates = {ParseTerm(":in")}}, 10},
        {{.objects = {ParseTerm(":room150")}, .inferred = true}, 20},
        {{.graphs = {ParseTerm(":mine")}}, 1},
        {{.graph_prefixes = {"http://example.org/m"}}, 1},
        {{.authors = {"ann"}}, 2},
        {{.predicates = {ParseTerm(":level")}, .filter = "?o > 2990"}, 9},
        {{.filter = "STRSTARTS(?o, 'n123')"}, 10},
    };
    TermOrder order(world.dictionary);
    CoverageTest test(world.dictionary);
    for (const auto& one : kCases) {
      SCOPED_TRACE(Cat("case ", &one - kCases, " in ", graphs, " graphs"));
      Selection selection(*world.feed.Latest(), order, test);
      size_t found = 0;
      selection.ForEachCovered(*Compiled(one.first), [&](const rdf::Quad&) { return ++found > 0; });
      EXPECT_EQ(found, one.second);
      EXPECT_LE(selection.examined(), found + 2);
    }
  }
}

TEST(CompiledTrackerTest, SaysWhyItRefusesATracker) {
  const std::pair<Tracker, const char*> kCases[] = {
      {{.subjects = {ParseTerm("'a'")}}, "\"a\" cannot be a subject"},
      {{.predicates = {rdf::OwnedTerm::Blank("b")}}, "_:b cannot be a predicate"},
      {{.objects = {rdf::OwnedTerm()}}, "one of the objects is empty"},
      {{.graph_prefixes = {"<http://example.org/>"}}, "write the graph prefix bare"},
      {{.authors = {"ann"}, .inferred = true}, "inferred statements have no graph and no author"},
      {{.filter = "?o >"}, "the filter: line 1, column 5: expected"},
      {{.filter = "?o > 1) || (true"}, "line 1, column 7: expected the end of the expression"},
      {{.filter = "?o = ex:a"}, "line 1, column 6: unknown prefix 'ex:'"},
      {{.filter = "?value > 1"}, "?value is never bound"},
      {{.filter = "EXISTS { ?o ?p ?s }"}, "must depend on the statement alone"},
      {{.filter = "?o < NOW()"}, "must depend on the statement alone"},
      {{.filter = "RAND() < 0.5"}, "must depend on the statement alone"},
  };
  for (const auto& [tracker, error] : kCases) {
    const absl::Status status = CompiledTracker::Make(tracker).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << error;
    EXPECT_THAT(status.ToString(), testing::HasSubstr(error));
  }
}

}  // namespace
}  // namespace owlpost::trackers
