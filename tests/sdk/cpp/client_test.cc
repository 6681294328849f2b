#include "sdk/cpp/client.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <future>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

#include "common/storage/memory_store.h"
#include "tests/support/server/test_server.h"
#include "tests/support/status.h"

namespace owlpost::client {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Values = std::vector<int>;

constexpr char kQuery[] = "SELECT ?v { ?o <urn:value> ?v }";

Values Range(int first, int last) {
  Values values(last - first + 1);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void Send(Publisher& publisher, const Values& values) {
  for (const int value : values) {
    const std::string number = Cat("i", value);
    EXPECT_OK(publisher.Publish(Cat(value),
                                {rdf::Term::FromBytes("Iurn:o"), rdf::Term::FromBytes("Iurn:value"),
                                 rdf::Term::FromBytes(number)}));
  }
}

// A server with one subscription, whose inbox is "box", and a client of it.
class ClientTest : public ::testing::Test {
 protected:
  ClientTest() { EXPECT_OK(client_.PutSubscriptions({{"values", kQuery, "box"}})); }

  Client Connect(absl::Duration reconnect_timeout) {
    const auto note = [this](std::string_view notice) {
      const std::lock_guard lock(mutex_);
      notices_.emplace_back(notice);
    };
    return Client::Connect({server_.address(), absl::Minutes(1), reconnect_timeout, note}).value();
  }

  void Publish(const Values& values) {
    Publisher publisher = client_.NewPublisher();
    Send(publisher, values);
    EXPECT_OK(publisher.Flush());
  }

  // Reads until it has at least `count` values.
  template <typename Source>
  Values Read(Source& source, size_t count) {
    Values values;
    while (values.size() < count) {
      last_read_ = source.Next(absl::Minutes(1)).value();
      if (last_read_.empty()) break;
      for (const Notification& one : last_read_) {
        values.push_back(std::stoi(std::string(one.result.cells[0].text())));
        times_accepted_.insert(one.event.accepted_micros);
      }
    }
    return values;
  }

  // All that the inbox holds, which is left there.
  Values Backlog() {
    size_t count = 0;
    EXPECT_OK(client_.ListInboxes("box", [&](const Inbox& inbox) {
      count = inbox.backlog();
      return absl::OkStatus();
    }));
    Consumer consumer = client_.Consume({"box"}).value();
    Values values = Read(consumer, count);
    EXPECT_OK(consumer.Close());
    return values;
  }

  storage::MemoryStore storage_;
  test::TestServer server_{{.storage = &storage_}};
  std::mutex mutex_;
  std::vector<std::string> notices_;
  const Client client_ = Connect(absl::Minutes(1));
  Notifications last_read_;
  std::set<int64_t> times_accepted_;  // One for each batch, at most.
};

TEST_F(ClientTest, SendsALoneEventWithNoFlush) {
  Consumer consumer = client_.Consume({"box"}).value();
  Publisher publisher = client_.NewPublisher();
  for (const int value : {1, 2, 3}) {
    Send(publisher, {value});
    EXPECT_THAT(Read(consumer, 1), ElementsAre(value));
  }
}

TEST_F(ClientTest, GathersEventsIntoBatchesWhileTheServerIsAway) {
  server_.Stop();
  Publisher publisher = client_.NewPublisher();
  Send(publisher, Range(1, 2000));
  server_.Start();
  ASSERT_OK(publisher.Flush());
  EXPECT_EQ(publisher.totals().notifications, 2000);
  EXPECT_EQ(Backlog(), Range(1, 2000));
  EXPECT_LE(times_accepted_.size(), 10);
}

TEST_F(ClientTest, RetriesAFailedPublishAndAddsNoDuplicate) {
  using Failure = storage::MemoryStore::Failure;
  Publisher publisher = client_.NewPublisher();
  int sent = 0;
  for (const Failure failure : {Failure::kLost, Failure::kLanded}) {
    storage_.FailWrite(1, failure);
    Send(publisher, Range(sent + 1, sent + 700));
    sent += 700;
    ASSERT_OK(publisher.Flush());
    EXPECT_FALSE(storage_.failure_pending());
  }
  EXPECT_EQ(publisher.totals().events, sent);
  EXPECT_EQ(Backlog(), Range(1, sent));
  EXPECT_THAT(notices_, Contains(HasSubstr("is back")));
}

TEST_F(ClientTest, ThreadsThatShareAPublisherEachKeepTheirOrder) {
  Publisher publisher = client_.NewPublisher();
  {
    const std::jthread other([&] { Send(publisher, Range(1, 1000)); });
    Send(publisher, Range(1001, 2000));
  }
  ASSERT_OK(publisher.Flush());
  Values values = Backlog();
  std::ranges::stable_partition(values, [](int value) { return value <= 1000; });
  EXPECT_EQ(values, Range(1, 2000));
}

TEST_F(ClientTest, ABadEventFailsAlone) {
  std::vector<std::string> reports;
  Publisher publisher = client_.NewPublisher([&](const EventReport& report) {
    reports.push_back(Cat(report.id, ": ", report.status.message()));
  });
  const rdf::Term iri = rdf::Term::FromBytes("Iurn:value"), text = rdf::Term::FromBytes("Stext");
  EXPECT_OK(publisher.Publish("short", {iri, iri}));
  EXPECT_OK(publisher.Publish("\xff", {iri, iri, iri}));
  Send(publisher, {1});
  EXPECT_OK(publisher.Publish("literal", {text, iri, text}));
  EXPECT_OK(publisher.Publish({.id = "cut", .content = "\n<urn:o> <urn:value>"}));
  EXPECT_OK(publisher.Publish({.id = "text", .content = "<urn:o> <urn:value> 2 ."}));
  Send(publisher, {3});
  ASSERT_OK(publisher.Flush());
  EXPECT_THAT(reports, ElementsAre(HasSubstr("short: each triple"), HasSubstr("not UTF-8"),
                                   HasSubstr("literal: triple 1"), HasSubstr("cut: line 2")));
  EXPECT_EQ(publisher.totals().failed, 4);
  EXPECT_EQ(Backlog(), Range(1, 3));
}

TEST_F(ClientTest, AConsumerRepeatsNothingAfterARestartAndLeavesTheUnacknowledged) {
  Consumer consumer = client_.Consume({"box"}).value();
  for (const int value : {1, 2}) {
    Publish({value});
    EXPECT_THAT(Read(consumer, 1), ElementsAre(value));
    if (value == 1) consumer.Acknowledge(last_read_);
  }
  server_.Start();
  Publish({3});
  EXPECT_THAT(Read(consumer, 1), ElementsAre(3));
  ASSERT_OK(consumer.Close());
  EXPECT_EQ(Backlog(), Range(2, 3));
}

TEST_F(ClientTest, ClosingRidesOutARestart) {
  Publish({1});
  Consumer consumer = client_.Consume({"box"}).value();
  Read(consumer, 1);
  server_.Start();
  consumer.Acknowledge(last_read_);
  ASSERT_OK(consumer.Close());
  EXPECT_THAT(Backlog(), IsEmpty());
}

TEST_F(ClientTest, TheServerSendsOnlySoFarAhead) {
  Publish(Range(1, 10));
  Consumer consumer = client_.Consume({"box"}, {.max_outstanding = 4}).value();
  EXPECT_EQ(Read(consumer, 1), Range(1, 4));
  consumer.Acknowledge(last_read_[1]);
  EXPECT_EQ(Read(consumer, 1), Range(5, 6));
}

TEST_F(ClientTest, AConsumerIsToldThatItsInboxWasDeleted) {
  Consumer consumer = client_.Consume({"box"}).value();
  ASSERT_OK(client_.DeleteInbox("box"));
  EXPECT_TRUE(absl::IsNotFound(consumer.Next().status()));
  EXPECT_TRUE(absl::IsNotFound(client_.Consume({"box"}).status()));
}

TEST_F(ClientTest, AListenerSubscribesAgainAndCountsTheGap) {
  Listener listener = client_.Subscribe({"mine", kQuery}).value();
  Publish({1});
  EXPECT_THAT(Read(listener, 1), ElementsAre(1));
  server_.Start();
  Publish({2});
  while (listener.gaps() == 0)
    ASSERT_THAT(listener.Next(absl::Milliseconds(10)).value(), IsEmpty());
  Publish({3});
  EXPECT_THAT(Read(listener, 1), ElementsAre(3));
}

TEST_F(ClientTest, CallsWaitForTheServerButNotForEver) {
  const Client hasty = Connect(absl::Milliseconds(50));
  Consumer consumer = hasty.Consume({"box"}).value();
  Publisher publisher = hasty.NewPublisher();
  server_.Stop();
  auto patient = std::async(std::launch::async, [&] { return client_.GetSubscription("values"); });
  Send(publisher, {1});
  for (const absl::Status& status :
       {publisher.Flush(), consumer.Next().status(), hasty.ListContexts().status()}) {
    EXPECT_THAT(status.ToString(), HasSubstr("has been unavailable for 50ms"));
  }
  server_.Start();
  EXPECT_EQ(patient.get().value().query, kQuery);
}

TEST_F(ClientTest, ListsMoreThanAPage) {
  std::vector<Subscription> many;
  for (const int number : Range(10'001, 12'100)) many.push_back({Cat("s", number), kQuery});
  EXPECT_EQ(client_.PutSubscriptions(many)->created, many.size());
  Values subscriptions, inboxes;
  const auto add_to = [](Values& numbers) {
    return [&numbers](const auto& listed) {
      numbers.push_back(std::stoi(listed.name.substr(1)));
      return absl::OkStatus();
    };
  };
  EXPECT_OK(client_.ListSubscriptions("s", add_to(subscriptions)));
  EXPECT_OK(client_.ListInboxes("s", add_to(inboxes)));
  EXPECT_EQ(subscriptions, Range(10'001, 12'100));
  EXPECT_EQ(inboxes, subscriptions);
}

}  // namespace
}  // namespace owlpost::client
