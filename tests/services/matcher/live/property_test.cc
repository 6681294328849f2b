// Random queries over the whole language, through random transactions. OWLPOST_SEEDS=N runs more.

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <iterator>

#include "absl/strings/str_join.h"
#include "common/base/strings.h"
#include "tests/property/generators/random_data.h"
#include "tests/property/generators/random_ontology.h"
#include "tests/support/live/rig.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::live {
namespace {

struct Score {
  int compared = 0;
  int changes = 0;  // With rows, after the snapshot.
  int too_large = 0;
};

class History {
 public:
  History(uint32_t seed, Limits limits, Score& score)
      : dice_(seed),
        rig_(limits, seed % 8 == 0 ? reasoner::Mode::kNone : reasoner::Mode::kOwl),
        score_(score) {
    for (std::string& form : templates_) form = RandomSelect(dice_);
    Transact(0, 2, 4 + dice_.Below(25));
    // Enough of the first template for the index to split its buckets.
    for (int n = 0; n < 40; ++n) Open(templates_[n < 24 ? 0 : dice_.Below(std::size(templates_))]);
  }

  void Change() {
    if (dice_.Chance(20)) {
      const auto closed = watchers_.begin() + dice_.Below(watchers_.size());
      rig_.engine().Close(closed->id);
      watchers_.erase(closed);
      Open(templates_[dice_.Below(std::size(templates_))]);
    }
    const int size = dice_.Chance(60) ? 1 : 2 + dice_.Below(8);
    const int removals = dice_.Below(size + 1);
    Transact(removals, dice_.Chance(12) ? 1 : 0, size - removals);
  }

  // Lets the queries and their clients catch up: all the way, or a random part of it.
  testing::AssertionResult CatchUpAndCompare(bool fully) {
    if (fully) rig_.WorkOffAll();
    for (int n = dice_.Below(30); n > 0; --n) rig_.WorkOffOne();
    for (Watcher& watcher : watchers_) {
      while (fully || dice_.Chance(25)) {
        const bool begun = watcher.revision.has_value();
        const std::optional<Lines> change = watcher.Read();
        if (!change) break;
        if (begun && !change->empty()) ++score_.changes;
        if (auto result = Compare(watcher, *watcher.revision); !result) return result;
      }
      if (!watcher.failure.ok()) {
        if (rig_.Evaluate(watcher.query, *revisions_.back()) &&
            !too_large_.contains(watcher.text)) {
          return testing::AssertionFailure() << watcher.text << "\n" << watcher.failure;
        }
      } else if (fully && watcher.revision != revisions_.size() - 1) {
        if (auto result = Compare(watcher, revisions_.size() - 1); !result) return result;
      }
      if (dice_.Chance(10)) rig_.engine().ReportProgress(watcher.id);
    }
    return testing::AssertionSuccess();
  }

 private:
  struct Stated {
    std::string text;
    std::vector<rdf::Quad> quads;
  };

  void Open(const std::string& form) { watchers_.push_back(rig_.Watch(test::FillIn(form, dice_))); }

  void Transact(int removals, int axioms, int facts) {
    rdf::Change change;
    Append(log_, "\n", revisions_.size(), ":");
    for (; removals > 0 && !stated_.empty(); --removals) {
      const auto it = stated_.begin() + dice_.Below(stated_.size());
      change.removed.insert(change.removed.end(), it->quads.begin(), it->quads.end());
      Append(log_, " -", it->text);
      stated_.erase(it);
    }
    for (int n = 0; n < axioms + facts; ++n) {
      const std::string graph = n < axioms ? "" : dice_.Pick({"", ":g0", ":g0", ":g0", ":g1"});
      const std::string text = Cat(graph, "{", n < axioms ? Axiom() : Fact(), "}");
      const Stated& added = stated_.emplace_back(text, test::Quads(text, rig_.dictionary));
      change.added.insert(change.added.end(), added.quads.begin(), added.quads.end());
      Append(log_, " +", text);
    }
    rig_.Apply(change);
    revisions_.push_back(rig_.feed.Latest());
  }

  std::string Axiom() {
    if (dice_.Chance(70)) return test::RandomAxiom(dice_);
    return test::RandomOntology(dice_, test::RandomOntology::Language::kFull).Axiom();
  }

  // Now and then, one that a graph states and the closure does not list.
  std::string Fact() {
    if (dice_.Chance(95)) return test::RandomAssertion(dice_);
    return test::FillIn(dice_.Pick({"{individual} a owl:Thing", "{individual} a rdfs:Resource",
                                    ":i0 owl:sameAs :i0", ":i6 a owl:Thing"}),
                        dice_);
  }

  testing::AssertionResult Compare(const Watcher& watcher, uint64_t revision) {
    const std::optional<Lines> expected = rig_.Evaluate(watcher.query, *revisions_[revision]);
    ++(expected ? score_.compared : score_.too_large);
    if (!expected) too_large_.insert(watcher.text);
    if (!expected || *expected == watcher.rows) return testing::AssertionSuccess();
    return testing::AssertionFailure() << watcher.text << "\nat revision " << revision << " of"
                                       << log_ << "\nexpected: " << absl::StrJoin(*expected, "; ")
                                       << "\nactual:   " << absl::StrJoin(watcher.rows, "; ");
  }

  test::Dice dice_;
  Rig rig_;
  Score& score_;
  std::string templates_[12];
  std::vector<Watcher> watchers_;
  std::set<std::string> too_large_;
  std::vector<Stated> stated_;
  std::vector<std::shared_ptr<const knowledge::Revision>> revisions_ = {rig_.feed.Latest()};
  std::string log_;
};

void RunHistories(uint32_t first_seed, Limits limits, int percent_caught_up) {
  const char* asked = std::getenv("OWLPOST_SEEDS");
  const uint32_t seeds = asked != nullptr ? std::strtoul(asked, nullptr, 10) : 100;
  Score score;
  for (uint32_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    History history(seed, limits, score);
    test::Dice dice(seed);
    for (int left = 25; left > 0; --left) {
      history.Change();
      ASSERT_TRUE(history.CatchUpAndCompare(left == 1 || dice.Chance(percent_caught_up)))
          << "seed " << seed;
    }
  }
  std::cout << score.compared << " results compared, " << score.changes << " changes, "
            << score.too_large << " too large\n";
  EXPECT_GT(score.changes, score.compared / 25);
  EXPECT_LT(score.too_large, score.compared / 25);
}

TEST(LiveQueryProperty, SnapshotPlusChangesIsAFreshEvaluationAtEachRevision) {
  RunHistories(1, {}, 100);
}

TEST(LiveQueryProperty, SoItIsWhenQueriesAndClientsFallBehind) {
  RunHistories(1'000'001, {.quick_steps = 20, .backlog = 2, .unread_bytes = 600}, 5);
}

}  // namespace
}  // namespace owlpost::live
