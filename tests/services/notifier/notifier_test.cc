#include "services/notifier/core/notifier.h"

#include <gmock/gmock.h>

#include "common/storage/memory_store.h"
#include "tests/services/notifier/harness.h"
#include "tests/support/status.h"

namespace owlpost::notifier {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class NotifierTest : public testing::Test {
 protected:
  NotifierTest() {
    options_.clock = [this] { return absl::FromUnixSeconds(seconds_); };
    Restart();
  }

  void Restart() {
    notifier_.reset();
    notifier_ = Notifier::Open(store_, options_).value();
  }

  absl::Status Create(const std::vector<std::string>& names) {
    return Await([&](Done done) { notifier_->CreateInboxes(names, std::move(done)); });
  }
  absl::Status Delete(const std::string& name) {
    return Await([&](Done done) { notifier_->DeleteInbox(name, std::move(done)); });
  }
  absl::Status Send(const std::vector<TestEvent>& events, const std::string& publisher = "p") {
    return Deliver(*notifier_, events, publisher);
  }
  TestConsumer Consume(const std::string& inbox, Window window = {}) {
    return {*notifier_, {{inbox}}, window};
  }

  std::atomic<int64_t> seconds_ = 1'000'000;
  storage::MemoryStore store_;
  Options options_;
  std::unique_ptr<Notifier> notifier_;
};

TEST_F(NotifierTest, GivesAConsumerOfManyInboxesTheOrderOfPublication) {
  ASSERT_OK(Send({{1, {"b", "a"}}, {2, {"c"}}, {3, {"a", "a"}}}));
  TestConsumer consumer(*notifier_, {{"a"}, {"b"}});
  ASSERT_OK(Send({{4, {"b"}}}));
  EXPECT_THAT(consumer.Received(), ElementsAre("b#1=e1", "a#1=e1", "a#2=e3", "a#3=e3", "b#2=e4"));
}

TEST_F(NotifierTest, NumberingGoesOnAfterEverythingWasAcknowledgedAndARestart) {
  ASSERT_OK(Send({{1, {"a"}}}));
  TestConsumer first = Consume("a");
  first.Acknowledge(0, 1);
  ASSERT_OK(first.Close());
  Restart();
  ASSERT_OK(Send({{2, {"a"}}}));
  EXPECT_THAT(Consume("a").Received(), ElementsAre("a#2=e2"));
}

TEST_F(NotifierTest, ARetryAddsNothingFor24Hours) {
  ASSERT_OK(Send({{1, {"a"}}, {2, {"a"}}}));
  Restart();
  seconds_ += 24 * 3600;
  ASSERT_OK(Send({{2, {"a"}}, {3, {"a"}}}));
  ASSERT_OK(Send({{1, {"a"}}}));
  ASSERT_OK(Send({{1, {"a"}}}, "another"));
  ASSERT_OK(Send({{1, {"a"}}}, ""));
  ASSERT_OK(Send({{1, {"a"}}}, ""));
  seconds_ += 25 * 3600;
  ASSERT_OK(Send({{2, {"a"}}}));
  EXPECT_THAT(Consume("a").Received(),
              ElementsAre("a#1=e1", "a#2=e2", "a#3=e3", "a#4=e1", "a#5=e1", "a#6=e1", "a#7=e2"));
}

TEST_F(NotifierTest, ForgetsPublishersThatHaveBeenSilentForADay) {
  const std::string gone = Cat(kTemporaryPrefix, "gone");
  const size_t at_first = store_.bytes();
  for (int i = 0; i < 1500; ++i) ASSERT_OK(Send({{1, {gone}}}, Cat("publisher", i)));
  ASSERT_GT(store_.bytes(), at_first + 20'000);
  seconds_ += 25 * 3600;
  for (uint64_t i = 1; i <= 2; ++i) ASSERT_OK(Send({{i, {gone}}}));
  EXPECT_LT(store_.bytes(), at_first + 100);
}

TEST_F(NotifierTest, StoresAPayloadOnceAndReclaimsItWhenTheLastInboxIsDone) {
  for (const size_t recent_blocks : {1, 100}) {
    options_.recent_blocks = recent_blocks;
    Restart();
    ASSERT_OK(Send({{1, {"a", "b", "c"}, 100'000}}, ""));
    EXPECT_LT(store_.bytes(), 101'000);
    TestConsumer consumer(*notifier_, {{"a"}, {"b"}});
    for (const auto& got : consumer.Settle()) consumer.Acknowledge(got.inbox, got.sequence);
    ASSERT_OK(consumer.Close());
    EXPECT_GT(store_.bytes(), 100'000);
    ASSERT_OK(Delete("c"));
    EXPECT_LT(store_.bytes(), 200);
  }
}

TEST_F(NotifierTest, AStandbyTakesOverWhatWasNotAcknowledged) {
  ASSERT_OK(Send({{1, {"a"}}, {2, {"a"}}}));
  TestConsumer active = Consume("a");
  TestConsumer standby = Consume("a");
  EXPECT_THAT(active.Received(), SizeIs(2));
  EXPECT_THAT(standby.Received(), IsEmpty());
  active.Acknowledge(0, 1);
  active.Acknowledge(0, 1);
  ASSERT_OK(active.Close());
  EXPECT_THAT(standby.Received(), ElementsAre("a#2=e2"));
  const std::vector<InboxState> states = standby.sink->states();
  ASSERT_THAT(states, SizeIs(2));
  EXPECT_TRUE(!states[0].active && states[1].active);
}

TEST_F(NotifierTest, ResumesOnlyInTheSameInbox) {
  ASSERT_OK(Send({{1, {"a"}}, {2, {"a"}}}));
  const uint64_t uid = List(*notifier_)->front().uid;
  TestConsumer resumed(*notifier_, {{"a", uid, 1}});
  EXPECT_THAT(resumed.Received(), ElementsAre("a#2=e2"));
  ASSERT_OK(Delete("a"));
  EXPECT_EQ(resumed.sink->status().code(), StatusCode::kNotFound);
  ASSERT_OK(Send({{3, {"a"}}}));
  Restart();
  EXPECT_THAT(TestConsumer(*notifier_, {{"a", uid, 1}}).Received(), ElementsAre("a#1=e3"));
}

TEST_F(NotifierTest, KeepsWithinTheWindowButLetsOneThrough) {
  ASSERT_OK(Send({{1, {"n", "b"}, 900}, {2, {"n", "b"}, 900}, {3, {"n", "b"}}, {4, {"n", "b"}}}));
  TestConsumer by_count = Consume("n", {.notifications = 2});
  EXPECT_THAT(by_count.Received(), ElementsAre("n#1=e1", "n#2=e2"));
  by_count.Acknowledge(0, 1);
  EXPECT_THAT(by_count.Received(), ElementsAre("n#3=e3"));
  TestConsumer by_bytes = Consume("b", {.bytes = 500});
  EXPECT_THAT(by_bytes.Received(), ElementsAre("b#1=e1"));
  by_bytes.Acknowledge(0, 2);
  EXPECT_THAT(by_bytes.Received(), ElementsAre("b#3=e3", "b#4=e4"));
}

TEST_F(NotifierTest, AStalledConsumerDelaysNoOneAndCatchesUpFromStorage) {
  options_.cache_bytes = 0;
  options_.recent_blocks = 7;
  Restart();
  ASSERT_OK(Create({"a", "b", "stalled"}));
  TestConsumer a = Consume("a"), b = Consume("b"), stalled = Consume("stalled");
  stalled.sink->has_room = false;
  for (uint64_t i = 1; i <= 100; ++i) ASSERT_OK(Send({{i, {"stalled", "a", "b"}, 30'000}}));
  EXPECT_THAT(a.Received(), SizeIs(100));
  EXPECT_THAT(b.Received(), SizeIs(100));
  EXPECT_THAT(stalled.Received(), IsEmpty());
  stalled.sink->has_room = true;
  stalled.consumer.Wake();
  const std::vector<std::string> late = stalled.Received();
  ASSERT_THAT(late, SizeIs(100));
  EXPECT_EQ(late.back(), "stalled#100=e100");
  EXPECT_GE(stalled.sink->batches, 3);
}

TEST_F(NotifierTest, ATemporaryInboxNeedsNoAcknowledgementAndGoesWithItsConsumerOrACrash) {
  std::string name, crashed_name;
  TestConsumer consumer(*notifier_, &name), crashed(*notifier_, &crashed_name);
  crashed.sink->has_room = false;
  ASSERT_OK(Send({{1, {name}, 5000}}));
  EXPECT_THAT(consumer.Received(), ElementsAre(name + "#1=e1"));
  EXPECT_THAT(*List(*notifier_), IsEmpty());
  EXPECT_LT(store_.bytes(), 500);
  ASSERT_OK(consumer.Close());
  ASSERT_OK(Send({{2, {name}, 5000}}));
  EXPECT_LT(store_.bytes(), 500);
  ASSERT_OK(Send({{3, {crashed_name}, 5000}}));
  EXPECT_GT(store_.bytes(), 5000);
  Restart();
  ASSERT_OK(List(*notifier_));
  EXPECT_LT(store_.bytes(), 500);
}

TEST_F(NotifierTest, RefusesAWrongConsumer) {
  ASSERT_OK(Create({"a"}));
  const struct {
    std::vector<Position> inboxes;
    Acknowledgement acknowledgement;
    const char* error;
  } kCases[] = {
      {{{"a"}, {"absent"}}, {}, "NOT_FOUND: there is no inbox 'absent'"},
      {{{"a"}, {"a"}}, {}, "'a' is named twice"},
      {{}, {}, "at least one inbox"},
      {{{Cat(kTemporaryPrefix, "1")}}, {}, "control character"},
      {{{"a"}}, {0, 1}, "cannot acknowledge notification 1 of inbox 'a'"},
      {{{"a"}}, {1, 0}, "inbox number 1"},
  };
  for (const auto& [inboxes, acknowledgement, error] : kCases) {
    TestConsumer consumer(*notifier_, inboxes);
    consumer.Settle();
    consumer.consumer.Acknowledge({acknowledgement});
    consumer.Close().IgnoreError();
    EXPECT_THAT(consumer.sink->status().ToString(), testing::HasSubstr(error));
    EXPECT_EQ(List(*notifier_)->front().consumers, 0);
  }
  EXPECT_EQ(Delete("absent").code(), StatusCode::kNotFound);
}

TEST_F(NotifierTest, FailsConsumersAndCallsOnceStopped) {
  ASSERT_OK(Create({"a"}));
  TestConsumer consumer = Consume("a");
  notifier_->Stop();
  EXPECT_EQ(consumer.sink->status().code(), StatusCode::kUnavailable);
  EXPECT_EQ(Send({{1, {"a"}}}).code(), StatusCode::kUnavailable);
}

TEST(PartitionedNotifierTest, ListsInPagesAndKeepsItsNumberOfPartitions) {
  storage::MemoryStore store;
  auto notifier = Notifier::Open(store, {.partitions = 4}).value();
  ASSERT_OK(Deliver(*notifier, {{1, {"x", "room2", "room1", "room3", "room4", "a"}}}));
  notifier.reset();
  notifier = Notifier::Open(store, {.partitions = 1}).value();
  const std::vector<InboxSummary> page = List(*notifier, "room", "room1", 2).value();
  ASSERT_THAT(page, SizeIs(2));
  EXPECT_EQ(page[0].name + page[1].name, "room2room3");
  EXPECT_EQ(page[0].last_sequence, 1);
  EXPECT_THAT(*List(*notifier), SizeIs(6));
  // From the published FNV-1a hash of "a", 0xaf63dc4c8601ec8c.
  EXPECT_EQ(PartitionOf("a", 1000), (0xaf63dc4c8601ec8c ^ 0xaf63dc4c) % 1000);
}

}  // namespace
}  // namespace owlpost::notifier
