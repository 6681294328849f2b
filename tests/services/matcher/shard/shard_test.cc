#include "services/matcher/shard/shard.h"

#include <gmock/gmock.h>

#include <shared_mutex>
#include <thread>

#include "common/notification/matches.h"
#include "common/rpc/wire/encode.h"
#include "tests/support/status.h"

namespace owlpost::matcher {
namespace {

using Part = cluster::v1::FollowSubscriptionsResponse;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class NoKnowledge final : public KnowledgeSource {
 public:
  std::shared_ptr<const rdf::Knowledge> At(uint64_t revision) const override {
    return revision == 0 ? std::make_shared<rdf::Knowledge>() : nullptr;
  }
};

class ShardTest : public ::testing::Test {
 protected:
  ShardTest() { EXPECT_OK(shard_.Prepare(0)); }

  // An empty inbox deletes the subscription.
  void Change(uint64_t revision, const std::string& name, const std::string& inbox,
              bool last = true, const std::string& query = "ASK { ?s <urn:p> ?o }") {
    Part part;
    part.set_revision(revision);
    part.set_last(last);
    if (inbox.empty()) {
      part.add_deleted(name);
    } else {
      v1::Subscription& put = *part.add_put();
      put.set_name(name);
      put.set_inbox(inbox);
      put.set_query(query);
    }
    shard_.Apply(part);
  }

  void Drain(uint64_t oldest) {
    Part news;
    news.set_oldest_in_use(oldest);
    shard_.Apply(news);
  }

  // The inboxes that one event reaches, or the error.
  std::multiset<std::string> InboxesAt(uint64_t revision) {
    cluster::v1::MatchRequest request;
    request.mutable_revisions()->set_subscriptions(revision);
    request.add_triple_counts(1);
    for (const char* iri : {"urn:s", "urn:p", "urn:o"}) {
      request.add_triples(wire::AppendTerm(rdf::OwnedTerm::Iri(iri), *request.mutable_terms()));
    }
    cluster::v1::MatchResponse response;
    const absl::Status status = shard_.Match(request, response);
    if (!status.ok()) return {absl::StatusCodeToString(status.code())};
    std::string matches;
    notification::AppendMatchedEvent(1, "", matches);
    std::multiset<std::string> inboxes;
    EXPECT_OK(notification::ReadMatches(matches + response.records(),
                                        [&](const auto& match) { inboxes.emplace(match.inbox); }));
    return inboxes;
  }

  rdf::Dictionary dictionary_;
  NoKnowledge knowledge_;
  Shard shard_{dictionary_, knowledge_};
};

TEST_F(ShardTest, AnswersAtEachRevisionUntilItHasDrained) {
  Change(1, "a", "old");
  Change(2, "a", "new", /*last=*/false);
  EXPECT_THAT(InboxesAt(1), ElementsAre("old"));
  EXPECT_THAT(InboxesAt(2), ElementsAre("UNAVAILABLE"));
  Change(2, "b", "b");
  Change(3, "a", "");
  EXPECT_THAT(InboxesAt(1), ElementsAre("old"));
  EXPECT_THAT(InboxesAt(2), ElementsAre("b", "new"));
  EXPECT_THAT(InboxesAt(3), ElementsAre("b"));
  EXPECT_EQ(shard_.subscriptions(), 3);

  Drain(2);
  EXPECT_EQ(shard_.subscriptions(), 2);
  EXPECT_THAT(InboxesAt(1), ElementsAre("UNAVAILABLE"));
  Change(4, "c", "c");  // It may take the id that was just freed.
  EXPECT_THAT(InboxesAt(2), ElementsAre("b", "new"));
  Drain(4);
  EXPECT_EQ(shard_.subscriptions(), 2);
  EXPECT_THAT(InboxesAt(4), ElementsAre("b", "c"));
}

TEST_F(ShardTest, LeavesOutAStoredQueryThatDoesNotParseAndSaysSo) {
  Change(1, "a", "a", true, "ASK {");
  EXPECT_THAT(InboxesAt(1), IsEmpty());
  cluster::v1::DescribeRequest request;
  request.add_subscriptions()->set_query("ASK {");
  cluster::v1::DescribeResponse response;
  shard_.Describe(request, response);
  EXPECT_THAT(response.reports(0).warnings(), ElementsAre(::testing::HasSubstr("does not parse")));
}

TEST(TurnLockTest, ReadersThatWaitedGoBeforeTheNextWriter) {
  TurnLock lock;
  int written = 0;
  std::atomic<bool> done = false;
  std::jthread writer([&] {
    while (!done) {
      const std::lock_guard turn(lock);
      written += 1;
      std::this_thread::yield();
      written += 1;
    }
  });
  // With a lock that starves either side, this never ends.
  for (int seen = 0; seen < 400;) {
    const std::shared_lock turn(lock);
    seen = written;
    EXPECT_EQ(seen % 2, 0);
  }
  done = true;
}

}  // namespace
}  // namespace owlpost::matcher
