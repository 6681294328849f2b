#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "owlpost/v1/knowledge.grpc.pb.h"
#include "owlpost/v1/notifier.grpc.pb.h"
#include "owlpost/v1/subscription.grpc.pb.h"
#include "tests/services/standalone/server_fixture.h"

namespace owlpost::test {
namespace {

TEST(ChangesTest, EachIsInForceWhenItsCallReturnsWhileOtherEventsFlow) {
  Rig rig({.shards = 3});
  ASSERT_OK(rig.Put({MakeSubscription("steady", "SELECT ?n { ?s :tick ?n }", "steady")}));
  Lines ticks;
  std::jthread ticking([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      Lines events;
      for (int n = 1; n <= 50; ++n) {
        events.push_back(Cat(":clock :tick ", ticks.size(), " ."));
        ticks.push_back(Cat("e", n, " steady i", ticks.size()));
      }
      EXPECT_OK(rig.Publish(MakePublication(events)));
    }
  });
  for (int round = 0; round < 15; ++round) {
    const std::string name = Cat("s", round), event = Cat(":x a :C", round, " ; :tock 1 .");
    ASSERT_OK(rig.Subscribe(name, "ASK { ?s a :Top }"));
    EXPECT_THAT(rig.Fire({event}), IsEmpty());
    ASSERT_OK(
        rig.Load(Cat(":C", round, " rdfs:subClassOf :Top . :old :tick -1 ; :tock ", round, ".")));
    EXPECT_THAT(rig.Fire({event, Cat(":x a :C", round - 1, " .")}), ElementsAre("e1 " + name));
    ASSERT_OK(rig.Subscribe(name, "SELECT ?v { ?s :tock ?v }"));
    EXPECT_THAT(rig.Fire({event}), ElementsAre(Cat("e1 ", name, " i1")));
    ASSERT_OK(rig.Unsubscribe(name));
    EXPECT_THAT(rig.Fire({event}), IsEmpty());
  }
  ticking = {};
  EXPECT_TRUE(rig.Drain("steady") == ticks);
}

TEST(ChangesTest, AnEventSeesAllOfALargeChangeOrNoneOfIt) {
  constexpr size_t kCount = 3000;
  Rig rig({.shards = 2});
  const auto generation = [&](int number) {
    std::vector<v1::Subscription> all;
    all.reserve(kCount);
    for (size_t n = 0; n < kCount; ++n) {
      all.push_back(MakeSubscription(Cat(n), Cat("ASK { ?s :value ", number, " }")));
    }
    return all;
  };
  const uint64_t first = rig.Put(generation(0))->revision();
  std::atomic<bool> done = false;
  const std::jthread replacing([&] {
    for (int number = 1; number <= 5; ++number) EXPECT_OK(rig.Put(generation(number % 2)));
    done = true;
  });
  do {
    const auto receipt = rig.Publish(MakePublication({":o :value 1 ."}));
    ASSERT_OK(receipt);
    EXPECT_EQ(receipt->notifications(), (receipt->subscription_revision() - first) % 2 * kCount);
  } while (!done);
}

TEST(ChangesTest, SubscriptionsMadeAtOnceAllFire) {
  Rig rig;
  std::vector<std::jthread> clients;
  Lines expected;
  for (int n = 0; n < 8; ++n) {
    clients.emplace_back(
        [&, n] { EXPECT_OK(RawClient(rig.server->address()).Subscribe(Cat(n), kValues)); });
    expected.push_back(Cat("e1 ", n, " i7"));
  }
  clients.clear();
  EXPECT_THAT(rig.Fire({":o :value 7 ."}), ::testing::UnorderedElementsAreArray(expected));
}

TEST(ChangesTest, UnsubscribingLeavesATwinAlone) {
  Rig rig;
  for (const auto& [gone, kept] : {std::pair("a", "b"), std::pair("b", "a")}) {
    for (const char* name : {"a", "b"}) {
      ASSERT_OK(rig.Subscribe(name, "ASK { ?s :note ?n FILTER REGEX(?n, 'sm.ke') }"));
    }
    ASSERT_OK(rig.Unsubscribe(gone));
    EXPECT_THAT(rig.Fire({":o :note 'smoke' ."}), ElementsAre(Cat("e1 ", kept)));
  }
}

TEST(ChangesTest, AnyNumberOfShardsGivesTheSameResults) {
  Rig rig;
  std::mt19937 random(1);
  std::string facts = ":in a owl:TransitiveProperty .";
  std::vector<v1::Subscription> subscriptions;
  Lines events;
  for (int n = 1; n < 200; ++n) {
    Append(facts, " :p", n, " :in :p", random() % n, " .");
    const std::string place = Cat(":p", random() % 20), limit = Cat(random() % 100);
    subscriptions.push_back(MakeSubscription(
        Cat(n), Cat("SELECT ?v { ?o :at/:in ", place, " ; :value ?v FILTER(?v > ", limit, ") }")));
    const std::string at = Cat(":p", random() % 200);
    events.push_back(Cat(":o :at ", at, " ; :value ", random() % 100, " ."));
  }
  ASSERT_OK(rig.Load(facts));
  ASSERT_OK(rig.Put(subscriptions));
  const Lines with_one = rig.Fire(events);
  EXPECT_GT(with_one.size(), 500);
  for (const uint32_t shards : {2, 7}) {
    rig.server->options().shards = shards;
    rig.Restart();
    const Lines lines = rig.Fire(events);
    EXPECT_TRUE(std::ranges::is_permutation(lines, with_one)) << shards << " shards";
    EXPECT_TRUE(std::ranges::is_sorted(
        lines, {}, [](const std::string& line) { return std::stoi(line.substr(1)); }));
  }
}

TEST(ChangesTest, ReportsWhatTheReasonerAndTheMatcherMakeOfThem) {
  Rig rig({.shards = 2});
  const auto loaded = rig.Load(
      "<http://example.org/> a owl:Ontology ; owl:imports <urn:absent> . :Sensor a owl:Class . "
      ":Hot owl:disjointWith :Cold . :x a :Hot, :Cold .");
  ASSERT_OK(loaded);
  EXPECT_EQ(loaded->report().stated(), 6);
  EXPECT_THAT(loaded->report().missing_imports(), ElementsAre(HasSubstr("urn:absent")));
  EXPECT_THAT(loaded->report().contradictions(), SizeIs(1));

  std::vector<v1::Subscription> subscriptions;
  subscriptions.reserve(150);
  for (int n = 0; n < 150; ++n) {
    subscriptions.push_back(
        MakeSubscription(Cat(n), n == 120 ? "ASK { ?s a :Senser }" : "ASK { ?s a :Sensor }"));
  }
  for (const uint64_t created : {150, 0}) {
    const auto changes = rig.Put(subscriptions);
    ASSERT_OK(changes);
    EXPECT_EQ(changes->created(), created);
    EXPECT_EQ(changes->warned(), 1);
    ASSERT_THAT(changes->reports(), SizeIs(101));
    EXPECT_EQ(changes->reports(99).name(), "99");
    EXPECT_NE(changes->reports(99).indexing(), "");
    EXPECT_EQ(changes->reports(100).name(), "120");
    EXPECT_THAT(changes->reports(100).warnings(), ElementsAre(HasSubstr("Sensor")));
  }
}

TEST(ChangesTest, AStreamThatFailsOrIsCutShortChangesNothing) {
  Rig rig;
  ASSERT_OK(rig.Subscribe("top", "ASK { ?s a :Top }"));
  EXPECT_FALSE(rig.Put({MakeSubscription("good", kValues), MakeSubscription("bad", "ASK {")}).ok());
  {
    grpc::ClientContext call;
    v1::ImportSubscriptionsRequest part;
    *part.add_subscriptions() = MakeSubscription("good", kValues);
    v1::ImportSubscriptionsResponse response;
    const auto writer =
        v1::SubscriptionService::NewStub(rig.channel())->ImportSubscriptions(&call, &response);
    writer->WriteLast(part, {});
    EXPECT_THAT(writer->Finish().error_message(), HasSubstr("no request marked `last`"));
  }
  {
    grpc::ClientContext call;
    v1::LoadRequest part;
    *part.mutable_document() = MakePublication({":C rdfs:subClassOf :Top ."}).documents(0);
    v1::LoadResponse response;
    const auto writer = v1::KnowledgeService::NewStub(rig.channel())->Load(&call, &response);
    writer->Write(part);
    part.mutable_document()->set_content("not Turtle");
    part.set_last(true);
    writer->WriteLast(part, {});
    EXPECT_EQ(writer->Finish().error_code(), grpc::INVALID_ARGUMENT);
  }
  EXPECT_THAT(rig.Fire({":o a :C ; :value 1 ."}), IsEmpty());
}

TEST(ChangesTest, ASubscriptionThatLastsAsLongAsItsStreamGoesWithIt) {
  Rig rig;
  ASSERT_OK(rig.Subscribe("same name", kValues));
  grpc::ClientContext call;
  v1::SubscribeRequest request;
  request.set_name("same name");
  request.set_query(WithPrefixes(kValues));
  const auto stream = v1::NotifierService::NewStub(rig.channel())->Subscribe(&call, request);
  v1::SubscribeResponse response;
  ASSERT_TRUE(stream->Read(&response));
  EXPECT_NE(response.in_force().indexing(), "");
  const auto fired = [&] {
    return rig.Publish(MakePublication({":o :value 1 ."}))->notifications();
  };
  EXPECT_EQ(fired(), 2);
  ASSERT_TRUE(stream->Read(&response));
  EXPECT_THAT(response.batch().notifications(0).cells(), ElementsAre("i1"));

  call.TryCancel();
  stream->Finish();
  for (int tries = 0; tries < 5000 && fired() == 2; ++tries) continue;
  EXPECT_EQ(fired(), 1);
}

}  // namespace
}  // namespace owlpost::test
