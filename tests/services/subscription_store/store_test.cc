#include <gmock/gmock.h>

#include <future>
#include <map>
#include <thread>

#include "common/storage/memory_store.h"
#include "services/subscription_store/core/subscription_table.h"
#include "tests/support/status.h"

namespace owlpost::store {
namespace {

using Failure = storage::MemoryStore::Failure;
using Queries = std::map<std::string, std::string>;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr char kAny[] = "ASK { ?s ?p ?o }";
constexpr char kOther[] = "ASK { ?s ?p 1 }";

v1::Subscription Make(const std::string& name, const std::string& query) {
  v1::Subscription subscription;
  subscription.set_name(name);
  subscription.set_query(query);
  return subscription;
}

class StoreTest : public ::testing::Test {
 protected:
  StoreTest() { Restart(); }

  void Restart() {
    subscriptions_ = nullptr;
    rollout_ = std::make_unique<Rollout>();
    subscriptions_ = *SubscriptionTable::Open(storage_, *rollout_);
  }

  absl::StatusOr<SubscriptionTable::Outcome> Put(const Queries& queries,
                                                 Session session = kDurable) {
    SubscriptionDraft draft;
    for (const auto& [name, query] : queries) RETURN_IF_ERROR(draft.Add(Make(name, query)));
    return subscriptions_->Put(draft, session);
  }

  // Applies a follower's parts up to the end of the next revision, and returns that.
  static uint64_t ReadRevision(SubscriptionTable::Follower& follower, Queries& queries) {
    for (;;) {
      const auto part = follower.Next();
      const std::string owner = part->session() == kDurable ? "" : "transient ";
      for (const auto& put : part->put()) queries[owner + put.name()] = put.query();
      for (const auto& name : part->deleted()) queries.erase(owner + name);
      if (part->last()) return part->revision();
    }
  }

  Queries Snapshot(Shard shard = {}) {
    Queries queries;
    ReadRevision(**subscriptions_->Follow(shard), queries);
    return queries;
  }

  storage::MemoryStore storage_;
  std::unique_ptr<Rollout> rollout_;
  std::unique_ptr<SubscriptionTable> subscriptions_;
};

TEST_F(StoreTest, RepeatingASubscribeChangesNothingEvenAfterARestart) {
  EXPECT_EQ(Put({{"a", kAny}, {"b", kAny}})->created, 2);
  Restart();
  const auto repeated = Put({{"a", kAny}, {"b", kAny}});
  EXPECT_EQ(repeated->unchanged, 2);
  EXPECT_EQ(repeated->revision, 1);
  const auto replaced = Put({{"a", kOther}, {"b", kAny}});
  EXPECT_EQ(replaced->replaced, 1);
  EXPECT_EQ(replaced->revision, 2);
  EXPECT_EQ(subscriptions_->Get("a")->inbox(), "a");
  EXPECT_EQ(Snapshot(), (Queries{{"a", kOther}, {"b", kAny}}));
}

TEST_F(StoreTest, NamesTheSubscriptionThatItRefuses) {
  const struct {
    std::string name, query, error;
  } kCases[] = {
      {"", kAny, "its name is empty"},
      {std::string(513, 'n'), kAny, "its name has 513 bytes"},
      {"a\nb", kAny, "its name has a control character"},
      {"first", kAny, "subscription 'first': its name is given twice"},
      {"bad", "ASK {\n ?s ex:p ?o }", "subscription 'bad': line 2, column 5"},
      {"far", "ASK { SERVICE <urn:x> { ?s ?p ?o } }", "UNIMPLEMENTED"},
      {"long", kAny + std::string(1 << 20, ' '), "its query has"},
  };
  for (const auto& [name, query, error] : kCases) {
    SubscriptionDraft draft;
    ASSERT_OK(draft.Add(Make("first", kAny)));
    EXPECT_THAT(draft.Add(Make(name, query)).ToString(), HasSubstr(error));
  }
}

TEST_F(StoreTest, DeletesAllOrNone) {
  ASSERT_OK(Put({{"a", kAny}, {"b", kAny}}));
  EXPECT_TRUE(absl::IsNotFound(subscriptions_->Delete({"a", "missing"}, false).status()));
  EXPECT_THAT(Snapshot(), SizeIs(2));
  EXPECT_EQ(subscriptions_->Delete({"a", "missing", "a"}, true)->deleted, 1);
  EXPECT_EQ(Snapshot(), (Queries{{"b", kAny}}));
}

TEST_F(StoreTest, ListsByPrefixInPages) {
  ASSERT_OK(Put({{"a", kAny}, {"b1", kAny}, {"b2", kAny}, {"b3", kAny}, {"c", kAny}}));
  v1::ListSubscriptionsRequest request;
  request.set_prefix("b");
  request.set_page_size(2);
  std::vector<std::string> pages;
  do {
    const auto page = subscriptions_->List(request);
    ASSERT_OK(page);
    pages.emplace_back();
    for (const auto& subscription : page->subscriptions()) pages.back() += subscription.name();
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(pages, ElementsAre("b1b2", "b3"));
}

TEST_F(StoreTest, FollowersAgreeWithStorageWhicheverWayAWriteFails) {
  for (const Failure failure : {Failure::kLost, Failure::kLanded}) {
    ASSERT_OK(subscriptions_->Delete({"a", "b"}, true));
    auto follower = *subscriptions_->Follow({});
    Queries followed;
    ReadRevision(*follower, followed);
    storage_.FailWrite(1, failure);
    EXPECT_TRUE(absl::IsUnavailable(Put({{"a", kAny}}).status()));

    auto next = std::async(std::launch::async, [&] { return Put({{"b", kAny}}); });
    while (!followed.contains("b")) follower->Applied(ReadRevision(*follower, followed));
    ASSERT_OK(next.get());
    EXPECT_EQ(followed.contains("a"), failure == Failure::kLanded);
    follower = nullptr;
    Restart();
    EXPECT_EQ(Snapshot(), followed);
  }
}

TEST_F(StoreTest, ARevisionIsInForceOnlyWhenEveryoneHasIt) {
  Rollout rollout;
  std::vector<uint64_t> drained;
  rollout.OnDrained([&](uint64_t oldest) { drained.push_back(oldest); });
  Rollout::Follower quick(rollout, kSubscriptions), slow(rollout, kSubscriptions);
  Rollout::Watcher reasoner(rollout);
  rollout.Committed(kSubscriptions, 2);
  quick.Applied(2);
  EXPECT_EQ(reasoner.Next(), (Revisions{0, 0}));
  slow.Applied(1);
  EXPECT_EQ(reasoner.Next(), (Revisions{0, 1}));
  reasoner.Pinned({0, 1}, 0);
  EXPECT_THAT(drained, IsEmpty());
  reasoner.Pinned({0, 1}, 1);
  EXPECT_THAT(drained, ElementsAre(1));
  slow.Applied(2);

  rollout.Stop();  // So that a wait fails rather than hangs.
  EXPECT_OK(rollout.AwaitInForce(kSubscriptions, 1));
  EXPECT_TRUE(absl::IsUnavailable(rollout.AwaitInForce(kSubscriptions, 2)));
}

TEST_F(StoreTest, ConcurrentChangesEachTakeARevisionAndSeeEachOther) {
  constexpr int kClients = 8, kRounds = 40;
  const auto follower = *subscriptions_->Follow({});
  std::atomic<uint64_t> created = 0;
  std::vector<std::jthread> clients;
  clients.reserve(kClients);
  for (int client = 0; client < kClients; ++client) {
    clients.emplace_back([&, client] {
      for (int round = 0; round < kRounds; ++round) {
        created += Put({{Cat("shared", round), kAny}, {Cat(client, "-", round), kAny}})->created;
      }
    });
  }
  Queries followed;
  for (uint64_t revision = 0; revision <= kClients * kRounds; ++revision) {
    EXPECT_EQ(ReadRevision(*follower, followed), revision);
    follower->Applied(revision);
  }
  clients.clear();
  EXPECT_EQ(created, (kClients + 1) * kRounds);
  EXPECT_EQ(followed, Snapshot());

  Queries merged;
  for (uint32_t shard = 0; shard < 3; ++shard) {
    Queries own = Snapshot({shard, 3});
    EXPECT_GT(own.size(), followed.size() / 5);
    merged.merge(own);
    EXPECT_THAT(own, IsEmpty()) << "two shards have these";
  }
  EXPECT_EQ(merged, followed);
}

TEST_F(StoreTest, TransientSubscriptionsLeaveNothingBehind) {
  ASSERT_OK(Put({{"a", kAny}}));
  const size_t stored = storage_.bytes();
  const Session session = subscriptions_->OpenSession();
  ASSERT_OK(Put({{"a", kOther}}, session));
  EXPECT_EQ(Snapshot(), (Queries{{"a", kAny}, {"transient a", kOther}}));
  EXPECT_EQ(storage_.bytes(), stored);

  subscriptions_->EndSession(session);
  storage_.FailWrite(1);
  EXPECT_FALSE(subscriptions_->Sweep().ok());
  EXPECT_TRUE(absl::IsNotFound(Put({{"late", kAny}}, session).status()));
  EXPECT_EQ(Snapshot(), (Queries{{"a", kAny}}));

  const uint64_t revision = Put({{"b", kAny}}, subscriptions_->OpenSession())->revision;
  Restart();
  EXPECT_EQ(Snapshot(), (Queries{{"a", kAny}}));
  EXPECT_GT(Put({{"c", kAny}})->revision, revision);
}

}  // namespace
}  // namespace owlpost::store
