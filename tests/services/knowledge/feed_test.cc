#include "common/knowledge/feed.h"

#include <map>
#include <set>

#include "services/reasoner/state/revision_maker.h"
#include "tests/property/generators/random_ontology.h"
#include "tests/services/knowledge/fixture.h"

namespace owlpost::test {
namespace {

using Triples = std::set<rdf::Triple>;

Triples AllShownBy(const knowledge::Revision& revision) {
  Triples all;
  const auto add = [&](const rdf::Triple& triple) { return all.insert(triple).second; };
  revision.knowledge.closure.Find({}, add);
  revision.knowledge.closure.Find({.p = rdf::vocab::kInternalType}, add);
  return all;
}

// Keeps a copy of the closure from the changes alone.
struct ClosureCopy : knowledge::Follower {
  void Start(const std::shared_ptr<const knowledge::Revision>& revision) override {
    triples = AllShownBy(*revision);
    position = revision->position();
  }

  void Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) override {
    EXPECT_EQ(transaction->before()->position(), position);
    position = transaction->after()->position();
    for (const auto* change : {&transaction->closure(), &transaction->internal_types()}) {
      for (const rdf::Triple& added : change->added) EXPECT_TRUE(triples.insert(added).second);
      for (const rdf::Triple& removed : change->removed) EXPECT_EQ(triples.erase(removed), 1);
    }
    last = transaction;
  }

  Triples triples;
  knowledge::Position position;
  std::shared_ptr<const knowledge::Transaction> last;
};

TEST(FeedTest, TheChangesAddUpToEachRevision) {
  for (uint32_t seed = 1; seed <= 150; ++seed) {
    Dice dice(seed);
    RandomOntology random(dice, seed % 2 ? RandomOntology::kRl : RandomOntology::kFull);
    const auto dictionary = std::make_unique<rdf::Dictionary>();
    knowledge::Feed feed;
    reasoner::RevisionMaker maker(*dictionary, reasoner::Mode::kOwl, feed);
    ClosureCopy copy;
    feed.Follow(copy);
    std::map<rdf::Quad, rdf::TermId> authors;
    for (uint64_t revision = 1; revision <= 20; ++revision) {
      SCOPED_TRACE(Cat("seed ", seed, ", revision ", revision));
      const rdf::TermId author = knowledge::InternAuthor(dice.Pick({"", "a", "b"}), *dictionary);
      const std::string same = Cat(":i", dice.Below(5), " owl:sameAs :i", dice.Below(5), " .");
      const std::string text = dice.Pick({random.Axiom(), random.Fact(), random.Fact(), same});
      knowledge::Difference<knowledge::Statement> change;
      std::vector<knowledge::Statement> removed;
      for (const auto& [quad, adder] : authors) {
        if (!dice.Chance(6)) continue;
        change.removed.push_back({quad});
        removed.push_back({quad, adder});
      }
      for (const rdf::Quad& quad : Quads(text, *dictionary)) {
        if (authors.emplace(quad, author).second) change.added.push_back({quad, author});
      }
      for (const knowledge::Statement& statement : removed) authors.erase(statement.quad);
      maker.Apply(change, {revision, dice.Seed()});

      ASSERT_EQ(copy.triples, AllShownBy(*feed.Latest()));
      ASSERT_EQ(copy.last->stated().removed, removed);
      for (const auto& [quad, adder] : authors) ASSERT_EQ(feed.Latest()->authors.Of(quad), adder);

      // A bulk change takes this other way.
      const knowledge::Transaction compared(copy.last->before(), copy.last->after(), {}, {});
      ASSERT_THAT(compared.closure().added,
                  testing::UnorderedElementsAreArray(copy.last->closure().added));
      ASSERT_THAT(compared.closure().removed,
                  testing::UnorderedElementsAreArray(copy.last->closure().removed));
    }
    feed.Unfollow(copy);
  }
}

TEST(FeedTest, SaysWhenAChangeTouchesALargeGroup) {
  const auto dictionary = std::make_unique<rdf::Dictionary>();
  knowledge::Feed feed;
  reasoner::RevisionMaker maker(*dictionary, reasoner::Mode::kOwl, feed);
  ClosureCopy copy;
  feed.Follow(copy);
  uint64_t revision = 0;
  const auto touches = [&](const std::string& turtle) {
    knowledge::Difference<knowledge::Statement> change;
    for (const rdf::Quad& quad : Quads(turtle, *dictionary)) change.added.push_back({quad});
    maker.Apply(change, {++revision, 0});
    return copy.last->MayTouchLargeGroup();
  };
  std::string group;
  for (int n = 0; n < 200; ++n) Append(group, ":i", n, " owl:sameAs :i", n + 1, " . ");
  EXPECT_TRUE(touches(group));
  EXPECT_TRUE(
      knowledge::Transaction(copy.last->before(), copy.last->after(), {}, {}).MayTouchLargeGroup());
  EXPECT_FALSE(touches(":a owl:sameAs :b ; :p :c ."));
  EXPECT_TRUE(touches(":i3 :p :i4 ."));
  feed.Unfollow(copy);
}

TEST(FeedTest, APositionNamesTheHistoryAndTheReasoning) {
  const auto token = [](uint64_t stamp, reasoner::Mode mode) {
    const auto dictionary = std::make_unique<rdf::Dictionary>();
    knowledge::Feed feed;
    reasoner::RevisionMaker(*dictionary, mode, feed).Start({}, {7, stamp});
    return feed.Latest()->position().ToToken();
  };
  const std::string first = token(100, reasoner::Mode::kOwl);
  EXPECT_EQ(first, token(100, reasoner::Mode::kOwl));
  EXPECT_NE(first, token(200, reasoner::Mode::kOwl));
  EXPECT_NE(first, token(100, reasoner::Mode::kRdfs));
  EXPECT_EQ(knowledge::Position::FromToken(first).value_or(knowledge::Position()).revision, 7);
  EXPECT_EQ(knowledge::Position::FromToken(first.substr(1)), std::nullopt);
}

}  // namespace
}  // namespace owlpost::test
