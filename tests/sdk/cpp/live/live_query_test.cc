#include <gmock/gmock.h>

#include <iostream>
#include <map>
#include <mutex>
#include <semaphore>
#include <thread>

#include "common/storage/memory_store.h"
#include "sdk/cpp/client.h"
#include "tests/property/generators/random_data.h"
#include "tests/sdk/cpp/live/cutting_proxy.h"
#include "tests/support/live/rig.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/server/test_server.h"
#include "tests/support/status.h"

namespace owlpost::client {
namespace {

using live::Lines;
using ::testing::HasSubstr;

// Only a fault makes anything wait this long.
constexpr absl::Duration kPatience = absl::Minutes(1);

Lines LinesOf(const std::vector<LiveQuery::Row>& rows, std::string_view sign = "") {
  Lines lines;
  for (const LiveQuery::Row& row : rows) {
    live::Row cells;
    for (const rdf::Term term : row) live::AppendCell(term, cells);
    lines.insert(Cat(sign, live::LineOf(cells)));
  }
  return lines;
}

Client ConnectTo(const std::string& address) {
  return Client::Connect({address, kPatience, kPatience}).value();
}

LiveQuery WatchClosely(const Client& client, std::string_view query) {
  return client.Watch(Cat(test::kPrefixes, query), {.progress_interval = absl::Milliseconds(10)})
      .value();
}

// The lines of every change up to `revision`, which start with "+" or "-".
Lines ChangesUpTo(uint64_t revision, LiveQuery& query) {
  Lines lines;
  do {
    const auto change = query.Next(kPatience).value();
    if (!change) continue;
    lines.merge(LinesOf(change->added, "+"));
    lines.merge(LinesOf(change->removed, "-"));
  } while (query.revision() < revision);
  return lines;
}

class LiveQueryTest : public ::testing::Test {
 protected:
  uint64_t Update(std::string_view update) {
    return client_.knowledge().Update(Cat(test::kPrefixes, update)).value().revision;
  }

  uint64_t InsertNumbers(int from, int to) {
    std::string text;
    for (int n = from; n < to; ++n) Append(text, ":s", n, " :n ", n, " . ");
    return Update(Cat("INSERT DATA { ", text, "}"));
  }

  storage::MemoryStore storage_;
  test::TestServer server_{{.storage = &storage_, .live_limits = {.steps = 1'000'000}}};
  Client client_ = ConnectTo(server_.address());
};

TEST_F(LiveQueryTest, GivesAnEmptySnapshotThenChangesAndProgress) {
  LiveQuery vans = WatchClosely(client_, "SELECT * { ?s a :Van OPTIONAL { ?s :route ?r } }");
  EXPECT_THAT(vans.variables(), testing::ElementsAre("s", "r"));
  EXPECT_TRUE(vans.Next().value().value().added.empty());
  EXPECT_EQ(ChangesUpTo(Update("INSERT DATA { :a a :Van }"), vans), Lines{"+:a -"});
  const uint64_t routed = Update("INSERT DATA { :a :route :r5 }");
  EXPECT_EQ(ChangesUpTo(routed, vans), (Lines{"-:a -", "+:a :r5"}));
  const uint64_t same = Update("DELETE DATA { :a a :Van } ; INSERT DATA { :a a :Van }");
  EXPECT_GT(same, routed);
  EXPECT_EQ(ChangesUpTo(same, vans), Lines{});
  EXPECT_EQ(LinesOf(vans.rows()), Lines{":a :r5"});
}

TEST_F(LiveQueryTest, AfterARestartReportsOnlyTheDifferenceAndBlankNodesKeepTheirLabels) {
  const uint64_t loaded = Update("INSERT DATA { [] :n 1 . [] :n 2 . :a :n 3 }");
  LiveQuery numbers = WatchClosely(client_, "SELECT * { ?s :n ?n }");
  EXPECT_EQ(ChangesUpTo(loaded, numbers).size(), 3);
  server_.Start();
  Update("INSERT DATA { :b :n 4 }");
  EXPECT_EQ(ChangesUpTo(Update("DELETE DATA { :a :n 3 }"), numbers), (Lines{"+:b 4", "-:a 3"}));
  Update("DELETE WHERE { ?s :n 1 }");
  ChangesUpTo(Update("DELETE WHERE { ?s :n 2 }"), numbers);
  EXPECT_EQ(LinesOf(numbers.rows()), Lines{":b 4"});
}

TEST_F(LiveQueryTest, RefusesAWrongQueryAndEndsACostlyOne) {
  EXPECT_THAT(client_.Watch("SELECT * { ?s ?p }").status().ToString(), HasSubstr("line 1"));
  EXPECT_TRUE(absl::IsInvalidArgument(client_.Watch("SELECT (NOW() AS ?t) {}").status()));
  LiveQuery costly = WatchClosely(client_, "SELECT (COUNT(*) AS ?n) { ?a :n ?x . ?b :n ?y }");
  InsertNumbers(0, 2000);
  absl::Status status;
  while (status.ok() && costly.revision() == 0) status = costly.Next(kPatience).status();
  EXPECT_TRUE(absl::IsResourceExhausted(status)) << status;
}

TEST_F(LiveQueryTest, AStalledClientDelaysNobodyAndCatchesUpInFewChanges) {
  constexpr char kLarge[] = "SELECT ?v ?n { :text :is ?v . ?s :n ?n }";
  InsertNumbers(0, 20);
  LiveQuery stalled = WatchClosely(client_, kLarge);
  LiveQuery reading = WatchClosely(client_, "SELECT (STRLEN(?v) AS ?n) { :text :is ?v }");
  // Each change has 2 MB of rows.
  constexpr int kChanges = 100;
  uint64_t revision = 0;
  for (int n = 0; n < kChanges; ++n) {
    const std::string text(50'000 + n, 'x');
    revision = Update(Cat("DELETE WHERE { :text :is ?v }; INSERT DATA { :text :is '", text, "' }"));
    ChangesUpTo(revision, reading);
    ASSERT_EQ(LinesOf(reading.rows()), Lines{Cat(text.size())});
  }
  int changes = 0;
  while (stalled.revision() < revision) changes += stalled.Next(kPatience).value() ? 1 : 0;
  EXPECT_LT(changes, kChanges / 2);
  ASSERT_EQ(stalled.rows().size(), 20);
  EXPECT_EQ(stalled.rows()[0][0].term().text().size(), 50'000 + kChanges - 1);
}

TEST_F(LiveQueryTest, AStreamCutAfterAnyMessageEndsInTheSameRows) {
  InsertNumbers(0, 3);
  for (int cut = 0; cut < 12; ++cut) {
    std::atomic<int> calls = 0;
    test::CuttingProxy proxy(server_.address(), [&] { return calls++ == 0 ? cut : -1; });
    LiveQuery numbers =
        ConnectTo(proxy.address()).Watch(Cat(test::kPrefixes, "SELECT ?n { ?s :n ?n }")).value();
    EXPECT_EQ(ChangesUpTo(0, numbers), (Lines{"+0", "+1", "+2"}));
    EXPECT_EQ(ChangesUpTo(InsertNumbers(3, 6), numbers), (Lines{"+3", "+4", "+5"}));
    EXPECT_EQ(ChangesUpTo(Update("DELETE DATA { :s3 :n 3 . :s4 :n 4 . :s5 :n 5 }"), numbers),
              (Lines{"-3", "-4", "-5"}));
    EXPECT_EQ(calls, 2);
  }
}

// The server would give blank nodes other labels than the model does.
std::string RandomGroundQuad(test::Dice& dice) {
  std::string text = "[";
  while (text.find_first_of("[(_") != std::string::npos) {
    text = dice.Chance(10) ? test::RandomAxiom(dice) : test::RandomAssertion(dice);
  }
  return Cat("GRAPH ", dice.Pick({":g0", ":g1"}), " { ", text, " } ");
}

TEST_F(LiveQueryTest, EqualsAFreshEvaluationUnderConcurrentWritersAndRandomCuts) {
  constexpr int kWriters = 3, kReaders = 4, kTransactions = 240;
  std::mutex mutex;
  test::Dice cuts(1);
  test::CuttingProxy proxy(server_.address(), [&] {
    const std::lock_guard lock(mutex);
    return cuts.Below(cuts.Chance(90) ? 40 : 100'000);
  });

  struct Sighting {
    std::string query;
    uint64_t revision;
    Lines rows;
  };
  std::vector<Sighting> sightings;
  std::map<uint64_t, std::pair<std::string, std::string>> transactions;
  std::counting_semaphore<> turns(0);  // Readers pace the writers, so that both last as long.

  const auto write = [&](uint32_t seed) {
    test::Dice dice(seed);
    std::vector<std::string> stated;
    for (int n = 0; n < kTransactions / kWriters; ++n) {
      std::string remove, add;
      while (!stated.empty() && dice.Chance(stated.size() > 12 ? 75 : 30)) {
        const auto it = stated.begin() + dice.Below(stated.size());
        remove += *it;
        stated.erase(it);
      }
      while (dice.Chance(65)) add += stated.emplace_back(RandomGroundQuad(dice));
      turns.acquire();
      const uint64_t revision = Update(Cat("DELETE DATA {", remove, "}; INSERT DATA {", add, "}"));
      const std::lock_guard lock(mutex);
      transactions[revision] = {remove, add};
    }
  };
  const auto read = [&](uint32_t seed) {
    test::Dice dice(seed);
    const Client client = ConnectTo(proxy.address());
    for (uint64_t revision = 0; revision < kTransactions;) {
      const std::string text = test::FillIn(
          dice.Chance(50) ? live::RandomSelect(dice) : "SELECT ?s ?c { ?s a ?c ; {link} [] }",
          dice);
      LiveQuery query = WatchClosely(client, text);
      Lines rows;
      for (int n = 0; n < 15; ++n) {
        turns.release();
        const auto change = query.Next(kPatience).value();
        if (change) rows.merge(LinesOf(change->added));
        for (const std::string& line : change ? LinesOf(change->removed) : Lines()) {
          EXPECT_FALSE(rows.extract(line).empty()) << text;
        }
        EXPECT_GE(query.revision(), revision);
        revision = query.revision();
        const std::lock_guard lock(mutex);
        sightings.push_back({text, revision, rows});
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(kWriters + kReaders);
    for (uint32_t seed = 1; seed <= kWriters; ++seed) threads.emplace_back(write, seed);
    for (uint32_t seed = 1; seed <= kReaders; ++seed) threads.emplace_back(read, 100 + seed);
  }

  live::Store model;
  std::vector revisions = {model.feed.Latest()};
  for (const auto& [revision, edit] : transactions) {
    ASSERT_EQ(revision, revisions.size());
    model.Edit(edit.first, edit.second);
    revisions.push_back(model.feed.Latest());
  }
  size_t compared = 0;
  for (const auto& [text, revision, rows] : sightings) {
    const auto expected = model.Evaluate(live::Store::Parse(text).query, *revisions[revision]);
    if (!expected) continue;
    ASSERT_EQ(rows, *expected) << text << " at revision " << revision;
    ++compared;
  }
  std::cout << compared << " results compared; cuts: " << proxy.cuts_in_snapshots
            << " in snapshots, " << proxy.cuts_in_changes << " in changes, " << proxy.cuts_between
            << " between\n";
  EXPECT_GT(compared, sightings.size() / 2);
  EXPECT_GT(proxy.cuts_in_snapshots + proxy.cuts_in_changes + proxy.cuts_between, 0);
}

}  // namespace
}  // namespace owlpost::client
