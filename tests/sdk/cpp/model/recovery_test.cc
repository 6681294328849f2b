#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "sdk/cpp/model/internal/copy_file.h"
#include "tests/property/generators/dice.h"
#include "tests/sdk/cpp/model/cutting_proxy.h"
#include "tests/sdk/cpp/model/fixture.h"

namespace owlpost::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// What writers did, by revision, over statements with the predicate :p, which implies :q.
class Ledger {
 public:
  void WriteAtRandom(Model& store, uint32_t seed, const std::string& author) {
    test::Dice dice(seed);
    for (int left = 8; left > 0; --left) {
      Patch patch;
      for (int n = 0; n < 3; ++n) {
        (dice.Chance(60) ? patch.add : patch.remove)
            .push_back({Ex(dice.Pick({"a", "ab", "b"})), Ex("p"), Literal(dice.Below(2)),
                        dice.Chance(50) ? Ex("g") : Term()});
      }
      const uint64_t revision = store.Apply(patch, {.author = author}).value().revision;
      const std::lock_guard lock(mutex_);
      writes_[revision] = {patch, author};
    }
  }

  uint64_t last_revision() const { return writes_.rbegin()->first; }

  static Trackers AllTrackers() {
    return {{"ann", {.authors = {"ann"}}},
            {"graph", {.graphs = {Ex("g")}, .filter = "?o > 0"}},
            {"prefix", {.subject_prefixes = {"http://example.org/a"}, .inferred = true}}};
  }

  // What some of those cover at a revision.
  std::string Expected(const Trackers& trackers, uint64_t revision) const {
    std::map<Statement, std::string> authors;
    for (const auto& [made, write] : writes_) {
      if (made > revision) break;
      for (const Statement& one : write.first.remove) {
        if (std::ranges::count(write.first.add, one) == 0) authors.erase(one);
      }
      for (const Statement& one : write.first.add) authors.emplace(one, write.second);
    }
    std::set<Statement> covered;
    for (const auto& [one, author] : authors) {
      const bool by_prefix = trackers.contains("prefix") && one.subject != Ex("b");
      if (by_prefix) covered.insert({one.subject, Ex("q"), one.object, {}, /*inferred=*/true});
      if (by_prefix || (trackers.contains("ann") && author == "ann") ||
          (trackers.contains("graph") && !one.graph.empty() && one.object == Literal(1))) {
        covered.insert(one);
      }
    }
    return Brief({covered.begin(), covered.end()});
  }

 private:
  std::mutex mutex_;
  std::map<uint64_t, std::pair<Patch, std::string>> writes_;
};

class CutStreamTest : public ModelTest, public testing::WithParamInterface<uint32_t> {};

TEST_P(CutStreamTest, EachModelEqualsAFreshEvaluationAtEveryChange) {
  struct Moment {
    uint64_t revision;
    Trackers trackers;
    std::string content;
  };
  Run("INSERT DATA { :p rdfs:subPropertyOf :q }");
  Ledger ledger;
  ledger.WriteAtRandom(store_, GetParam(), "ann");
  test::CuttingProxy proxy(server_.address());
  proxy.CutEverywhere();
  const Client clients[] = {Connect(proxy.address()), client_};

  std::unique_ptr<LocalModel> models[2];
  Listening listenings[2];
  std::vector<Moment> moments[2];
  std::set<Statement> sums[2];
  std::vector<std::jthread> threads;
  for (int n = 0; n < 2; ++n) {
    models[n] = LocalModel::Open(clients[n]).value();
    listenings[n] = *models[n]->Listen([&, n](const Change& change) {
      for (const Statement& one : change.removed) EXPECT_TRUE(sums[n].erase(one)) << one;
      for (const Statement& one : change.added) EXPECT_TRUE(sums[n].insert(one).second) << one;
      moments[n].push_back({change.revision, models[n]->trackers(), Content(*models[n])});
      EXPECT_EQ(moments[n].back().content, Brief({sums[n].begin(), sums[n].end()}));
    });
    threads.emplace_back([&, n] {
      test::Dice dice(GetParam() * 2 + n);
      for (const auto& [name, tracker] : Ledger::AllTrackers()) {
        EXPECT_OK(models[n]->Track(name, tracker));
      }
      EXPECT_OK(models[n]->Untrack(dice.Pick({"ann", "graph", "prefix"})));
    });
  }
  for (const char* author : {"ann", "bo", "cy"}) {
    threads.emplace_back(
        [&, author] { ledger.WriteAtRandom(store_, GetParam() + *author, author); });
  }
  threads.clear();
  ledger.WriteAtRandom(store_, GetParam() + 1, "ann");

  for (int n = 0; n < 2; ++n) {
    ASSERT_OK(models[n]->WaitForRevision(ledger.last_revision()));
    moments[n].push_back({ledger.last_revision(), models[n]->trackers(), Content(*models[n])});
    for (const auto& [revision, trackers, content] : moments[n]) {
      EXPECT_EQ(content, ledger.Expected(trackers, revision)) << "at revision " << revision;
    }
    EXPECT_GT(moments[n].size(), 3);
  }
  EXPECT_GT(proxy.cuts(), 10);
}

INSTANTIATE_TEST_SUITE_P(Seeds, CutStreamTest, testing::Values(1, 2, 3));

TEST_F(ModelTest, RecoversFromLostHistoryAndReportsOnlyTheDifference) {
  Run("INSERT DATA { :a :p 1, 2 . [] :q 3 }");
  test::CuttingProxy proxy(server_.address());
  const Client client = Connect(proxy.address());
  const auto model = LocalModel::Open(client, {Trackers{{"all", {}}}}).value();
  ASSERT_OK(model->AddTransient({{Ex("mine"), Ex("p"), Literal(1)}}));
  Hearer from_server;
  const Listening local = *model->Listen(heard_.listener());
  const Listening remote = *ServerModel(client).Listen(from_server.listener());

  server_.Start();  // Their tokens are still current.
  Run("INSERT DATA { :a :p 4 }");
  EXPECT_EQ(heard_.Next(), "transaction: +a p 4");
  EXPECT_EQ(from_server.Next(), "transaction: +a p 4");

  proxy.SetOpen(false);
  server_.Start();
  Run("DELETE DATA { :a :p 1, 2 } ; INSERT DATA { :a :p 5 }");
  Run("INSERT DATA { :a :p 2 }");
  server_.Start();
  EXPECT_EQ(model->size(), 5);
  proxy.SetOpen(true);
  EXPECT_EQ(heard_.Next(), "recovery: -a p 1 +a p 5");
  EXPECT_EQ(from_server.Next(), "gap:");
}

TEST_F(ModelTest, NoticesAnotherStoreAtTheSameRevision) {
  Run("INSERT DATA { :a :p 1 }");
  const std::string file = folder_.path() + "/copy";
  Open(Trackers{{"all", {}}}, file);
  server_.options().data = folder_.path() + "/other";
  server_.Start();
  Run("INSERT DATA { :a :p 2 }");
  Open({}, file);
  EXPECT_THAT(heard_.Take(), ElementsAre("trackers: +a p 1", "recovery: -a p 1 +a p 2"));
}

TEST_F(ModelTest, SaysThatTheServerIsAwayAndGoesOnTrying) {
  const Client impatient = *Client::Connect({.address = server_.address(),
                                             .connect_timeout = absl::Seconds(60),
                                             .reconnect_timeout = absl::Milliseconds(20)});
  const auto model = *LocalModel::Open(impatient, {Trackers{{"all", {}}}, "", heard_.listener()});
  server_.Stop();
  EXPECT_TRUE(absl::IsUnavailable(model->Untrack("all")));
  EXPECT_TRUE(absl::IsUnavailable(model->WaitForRevision(1)));
  EXPECT_TRUE(absl::IsUnavailable(model->status()));
  EXPECT_FALSE(model->connected());
  server_.Start();
  Run("INSERT DATA { :a :p 1 }");
  EXPECT_EQ(heard_.Next(), "transaction: +a p 1");
}

TEST_F(ModelTest, ResumesFromItsFile) {
  Run("INSERT DATA { :a :p 1 . :b :p 2 }");
  const std::string file = folder_.path() + "/copy";
  {
    const auto model = Open({}, file);
    ASSERT_OK(model->AddTransient({{Ex("mine"), Ex("p"), Literal(1)}}));
    ASSERT_OK(model->Track("a", {.subjects = {Ex("a")}}));
    EXPECT_THAT(LocalModel::Open(client_, {.file = file}).status().ToString(),
                HasSubstr("another local model has this file open"));
  }
  heard_.Take();
  Run("INSERT DATA { :a :p 3 }", "ann");
  EXPECT_EQ(Content(*Open({}, file)), "a p 1, a p 3");
  EXPECT_EQ(Content(*Open(Trackers{{"b", {.subjects = {Ex("b")}}}}, file)), "b p 2");
  EXPECT_THAT(heard_.Take(),
              ElementsAre("transaction by ann: +a p 3", "trackers: -a p 1, -a p 3 +b p 2"));

  const std::string notes = folder_.Write("notes.txt", "not a copy");
  EXPECT_TRUE(absl::IsInvalidArgument(LocalModel::Open(client_, {.file = notes}).status()));
  EXPECT_EQ(test::ReadFile(notes), "not a copy");
}

TEST_F(ModelTest, AFileThatIsCutOrDamagedAnywhereReadsAsAnEarlierUpdate) {
  const std::string file = folder_.path() + "/copy";
  std::map<size_t, std::pair<std::string, Trackers>> by_size = {{0, {}}};
  {
    const auto model = Open({}, file);
    const auto note = [&] {
      by_size[std::filesystem::file_size(file)] = {Content(*model), model->trackers()};
    };
    for (int n = 0; n < 2; ++n) {
      ASSERT_OK(model->Track(Cat("t", n), {.objects = {Literal(n)}}));
      note();
      ASSERT_OK(
          model->Add({{Ex("a"), Ex("p"), Literal(0)}, {Ex(Cat("b", n)), Ex("p"), Literal(1)}}));
      note();
    }
  }
  const std::string whole = test::ReadFile(file);
  const size_t magic = whole.find('\n') + 1;
  for (size_t at = 0; at <= whole.size(); ++at) {
    std::string damaged = whole.substr(0, at);
    if (at % 2 == 0 && at >= magic && at < whole.size()) (damaged = whole)[at] ^= 1;
    Replica replica;
    Bookmark bookmark;
    ASSERT_OK(CopyFile::Open(folder_.Write("damaged", damaged), replica, bookmark));
    const auto view = replica.view();
    const std::string content = Brief(Statements(view->terms, view->Find({}, std::nullopt)));
    ASSERT_EQ(std::pair(content, bookmark.trackers), std::prev(by_size.upper_bound(at))->second)
        << at;
  }
  heard_.Take();
  const std::string torn = folder_.Write("torn", whole.substr(0, whole.size() - 1));
  Open({}, torn);
  EXPECT_THAT(heard_.Take(), ElementsAre("transaction: +b1 p 1"));
  Open({}, torn);
  EXPECT_THAT(heard_.Take(), IsEmpty());
}

}  // namespace
}  // namespace owlpost::client
