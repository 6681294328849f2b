#include <gmock/gmock.h>

#include <deque>

#include "absl/strings/str_join.h"
#include "services/notifier/trackers/tracker_stream.h"
#include "tests/services/notifier/trackers/world.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::trackers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using tracking::Cause;

// Does what the API asks of a client, a statement to a part, and checks its copy at every update.
class CheckingClient {
 public:
  CheckingClient(World& world, UpdateManager& manager, tracking::Trackers trackers)
      : world_(world), manager_(manager), trackers_(std::move(trackers)) {
    Reconnect();
  }

  void Reconnect() {
    stream_ = nullptr;
    edits_.clear();
    edits_in_force_ = 0;
    changes_.clear();
    woken_ = true;
    auto opened = TrackerStream::Open(manager_, {trackers_, token_}, [this] { woken_ = true; });
    if (!opened.ok()) return Recover(opened.status());
    stream_ = *std::move(opened);
  }

  void Edit(const tracking::TrackerEdit& edit) {
    edits_.push_back(edit);
    ASSERT_OK(stream_->Edit(edit));
  }

  // Like the server, it looks at the stream only if it was woken. Returns whether it was.
  bool Step() {
    if (!woken_) return false;
    if (stream_->NeedsSearch()) {
      stream_->Search();
      return true;
    }
    const auto part = stream_->Next([&](const rdf::Quad& quad, bool added) {
      changes_.emplace_back(quad, added);
      return false;
    });
    woken_ = !part.ok() || part->has_value();
    if (!part.ok()) {
      Recover(part.status());
    } else if (*part && !(*part)->resume_token.empty()) {
      Finish(**part);
    }
    return true;
  }

  void ReadToTheEnd() {
    while (Step()) continue;
    EXPECT_THAT(edits_, IsEmpty());
    EXPECT_EQ(copy_, world_.Covered(trackers_, world_.revision()));
  }

  int snapshots = 0;

 private:
  void Recover(const absl::Status& failure) {
    ASSERT_TRUE(absl::IsOutOfRange(failure) && !token_.empty()) << failure;
    token_.clear();
    Reconnect();
  }

  void Finish(const Part& part) {
    const uint64_t revision = part.commit.position.revision;
    if (part.cause == Cause::kSnapshot) {
      ++snapshots;
      copy_.clear();
    } else {
      // Nothing was passed over: the copy was right up to the revision before.
      const uint64_t last_unchanged = part.cause == Cause::kTransaction ? revision - 1 : revision;
      ASSERT_GE(last_unchanged, revision_);
      for (uint64_t n = revision_ + 1; n <= last_unchanged; ++n) {
        ASSERT_EQ(copy_, world_.Covered(trackers_, n)) << "revision " << n << " was missed";
      }
    }
    EXPECT_FALSE(part.cause == Cause::kTransaction && changes_.empty());
    std::set<rdf::Quad> mentioned;
    for (const auto& [quad, added] : std::exchange(changes_, {})) {
      ASSERT_TRUE(mentioned.insert(quad).second) << "twice: " << world_.Show(quad);
      ASSERT_TRUE(added ? copy_.insert(quad).second : copy_.erase(quad)) << world_.Show(quad);
    }
    for (; edits_in_force_ < part.edits; ++edits_in_force_, edits_.pop_front()) {
      tracking::Apply(edits_.front(), trackers_);
    }
    token_ = part.resume_token;
    revision_ = revision;
    ASSERT_EQ(copy_, world_.Covered(trackers_, revision)) << "at revision " << revision;
  }

  World& world_;
  UpdateManager& manager_;
  tracking::Trackers trackers_;
  std::set<rdf::Quad> copy_;
  std::string token_;
  uint64_t revision_ = 0;

  bool woken_ = false;
  std::deque<tracking::TrackerEdit> edits_;
  uint64_t edits_in_force_ = 0;
  std::vector<std::pair<rdf::Quad, bool>> changes_;
  std::unique_ptr<TrackerStream> stream_;
};

tracking::TrackerEdit RandomEdit(test::Dice& dice) {
  tracking::TrackerEdit edit;
  while (edit.empty() || dice.Chance(30)) {
    const std::string name = dice.Pick({"a", "b", "c"});
    dice.Chance(70) ? void(edit.put[name] = RandomTracker(dice)) : edit.remove.push_back(name);
  }
  return edit;
}

TEST(TrackerStreamTest, KeepsEveryCopyEqualToAFreshEvaluation) {
  int snapshots = 0;
  constexpr int kSeeds = 30, kClients = 3;
  for (uint32_t seed = 1; seed <= kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(Cat("seed ", seed));
    test::Dice dice(seed);
    World world;
    UpdateManager manager(world.dictionary, world.feed,
                          {.history = 1000 * (1 + seed % 8), .backlog = 100 * (1 + seed % 5)});
    std::deque<CheckingClient> clients;
    for (int n = 0; n < kClients; ++n) clients.emplace_back(world, manager, RandomEdit(dice).put);
    for (int step = 0; step < 250 && !HasFailure(); ++step) {
      CheckingClient& client = clients[std::min(dice.Below(kClients), dice.Below(kClients))];
      if (dice.Chance(35)) world.CommitAtRandom(dice, seed % 2 == 0 ? 3 : 30);
      if (dice.Chance(8)) client.Edit(RandomEdit(dice));
      if (dice.Chance(5)) client.Reconnect();
      for (int left = dice.Below(12); left > 0; --left) client.Step();
    }
    for (CheckingClient& client : clients) {
      client.ReadToTheEnd();
      snapshots += client.snapshots;
    }
    EXPECT_EQ(manager.queued_bytes(), 0);
  }
  EXPECT_GT(snapshots, kSeeds * kClients) << "no client ever lost its history";
}

TEST(TrackerStreamTest, EndsTheSameWhereverItIsCut) {
  int steps = 0;
  for (int cut = 0; cut <= steps && !HasFailure(); ++cut) {
    SCOPED_TRACE(Cat("cut after step ", cut));
    test::Dice dice(7);
    World world;
    UpdateManager manager(world.dictionary, world.feed);
    for (int n = 0; n < 6; ++n) world.CommitAtRandom(dice, 3);
    CheckingClient client(world, manager, {{"a", {.graphs = {test::ParseTerm(":g1")}}}});
    steps = 0;
    for (int n = 0; n < 12; ++n) {
      if (n == 3) client.Edit({.put = {{"b", {.inferred = true}}}});
      if (n == 9) client.Edit({.remove = {"b"}});
      world.CommitAtRandom(dice, 3);
      while (client.Step()) {
        if (steps++ == cut) client.Reconnect();
      }
    }
    client.ReadToTheEnd();
    EXPECT_EQ(client.snapshots, 1);
  }
  EXPECT_GT(steps, 50);
}

// Reads a stream as lines such as "3: -:a :p 1, +:a :p 2".
struct Reader {
  Reader(World& read, UpdateManager& manager, const tracking::Tracker& tracker,
         const std::string& from = "")
      : world(read) {
    auto opened = TrackerStream::Open(manager, {{{"t", tracker}}, from}, [this] { ++wakes; });
    status = opened.status();
    if (opened.ok()) stream = *std::move(opened);
  }

  std::vector<std::string> Read() {
    std::vector<std::string> updates;
    while (status.ok()) {
      while (stream->NeedsSearch()) stream->Search();
      std::multiset<std::string> changes;
      const auto part = stream->Next([&](const rdf::Quad& quad, bool added) {
        return changes.insert(Cat(added ? "+" : "-", world.Show(quad))) != changes.end();
      });
      status = part.status();
      if (!part.ok() || !*part) break;
      token = (*part)->resume_token;
      updates.push_back(Cat((*part)->commit.position.revision, ": ", absl::StrJoin(changes, ", ")));
    }
    return updates;
  }

  World& world;
  absl::Status status;
  std::string token;
  int wakes = 0;
  std::unique_ptr<TrackerStream> stream;
};

std::string ManyStatements(int from, int count) {
  std::string text;
  for (int n = from; n < from + count; ++n) Append(text, ":s :p ", n, " . ");
  return text;
}

TEST(TrackerStreamTest, ADeletionTakesOnlyWhatRestedOnIt) {
  World world;
  UpdateManager manager(world.dictionary, world.feed);
  const std::string axiom = ":Kayak rdfs:subClassOf :Canoe .";
  world.Commit("", axiom +
                       ":Canoe rdfs:subClassOf :Boat . :Boat rdfs:subClassOf :Craft ."
                       ":a a :Kayak . :c a :Kayak, :Boat .");
  Reader craft(world, manager,
               {.predicates = {test::ParseTerm("rdf:type")},
                .objects = {test::ParseTerm(":Craft")},
                .inferred = true});
  EXPECT_THAT(craft.Read(), ElementsAre("1: +:a a :Craft inferred, +:c a :Craft inferred"));
  world.Commit(axiom, "");
  world.Commit("", axiom);
  world.Commit(":c a :Boat .", "");  // It is derived again, so nothing flickers.
  world.Commit("", ":g { :c a :Craft }");
  EXPECT_THAT(craft.Read(), ElementsAre("2: -:a a :Craft inferred", "3: +:a a :Craft inferred",
                                        "5: +:c a :Craft :g, -:c a :Craft inferred"));
}

TEST(TrackerStreamTest, TestsARemovalAgainstWhoAddedTheStatement) {
  World world;
  UpdateManager manager(world.dictionary, world.feed);
  Reader ann(world, manager, {.authors = {"ann"}}), bo(world, manager, {.authors = {"bo"}});
  EXPECT_THAT(ann.Read(), ElementsAre("0: "));
  EXPECT_THAT(bo.Read(), ElementsAre("0: "));
  world.Commit("", ":a :p 1 .", "ann");
  world.Commit(":a :p 1 .", "", "bo");
  EXPECT_THAT(ann.Read(), ElementsAre("1: +:a :p 1", "2: -:a :p 1"));
  EXPECT_EQ(bo.wakes, 0);
}

TEST(TrackerStreamTest, TellsOfARevisionThatIsAwaited) {
  World world;
  UpdateManager manager(world.dictionary, world.feed);
  Reader reader(world, manager, {.authors = {"ann"}});
  reader.Read();
  reader.stream->Await(2);
  world.Commit("", ":a :p 1 .");
  EXPECT_THAT(reader.Read(), IsEmpty());
  world.Commit("", "");
  EXPECT_THAT(reader.Read(), ElementsAre("2: "));
  world.Commit("", "");
  manager.Stop();
  EXPECT_THAT(reader.Read(), ElementsAre("3: "));
  EXPECT_TRUE(absl::IsUnavailable(reader.status));
}

TEST(TrackerStreamTest, HonoursATokenOnlyForItsStoreItsTrackersAndTheHistoryKept) {
  World world, other_store(reasoner::Mode::kOwl, 1), other_mode(reasoner::Mode::kNone);
  for (World* one : {&world, &other_store, &other_mode}) one->Commit("", ":a :p 1 .");
  const auto resume = [](World& in, const tracking::Tracker& tracker, const std::string& token) {
    UpdateManager restarted(in.dictionary, in.feed);
    return Reader(in, restarted, tracker, token).status.code();
  };
  UpdateManager manager(world.dictionary, world.feed, {.history = 1000});
  Reader first(world, manager, {});
  first.Read();
  EXPECT_EQ(resume(world, {}, first.token), absl::StatusCode::kOk);
  EXPECT_EQ(resume(world, {}, "nonsense"), absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(resume(world, {.inferred = true}, first.token), absl::StatusCode::kOutOfRange);
  EXPECT_EQ(resume(other_store, {}, first.token), absl::StatusCode::kOutOfRange);
  EXPECT_EQ(resume(other_mode, {}, first.token), absl::StatusCode::kOutOfRange);
  world.Commit("", ":a :p 2 .");
  EXPECT_THAT(Reader(world, manager, {}, first.token).Read(), ElementsAre("2: +:a :p 2", "2: "));
  world.Commit("", ManyStatements(0, 40));
  EXPECT_TRUE(absl::IsOutOfRange(Reader(world, manager, {}, first.token).status));
}

TEST(TrackerStreamTest, AStalledClientCostsBoundedMemoryAndCatchesUpLater) {
  World world;
  UpdateManager manager(world.dictionary, world.feed, {.backlog = 1000});
  Reader stalled(world, manager, {}), keen(world, manager, {});
  std::vector<std::string> heard;
  stalled.Read();
  keen.Read();
  for (int n = 0; n < 200; ++n) {
    world.Commit(ManyStatements(n - 1, 1), ManyStatements(n, 1));
    heard.push_back(keen.Read().at(0));
    ASSERT_LT(manager.queued_bytes(), 1500);
  }
  EXPECT_EQ(stalled.Read(), heard);
}

TEST(TrackerStreamTest, EndsStalledClientsOnlyWhenOthersNeedTheirMemory) {
  for (const absl::Duration stall : {absl::ZeroDuration(), absl::Hours(1)}) {
    World world;
    world.Commit("", ManyStatements(0, 100));
    UpdateManager manager(world.dictionary, world.feed,
                          {.backlog = 200, .queued = 1000, .stall = stall});
    Reader stalled(world, manager, {}), small(world, manager, {.filter = "?o = 1"});
    Reader large(world, manager, {});
    stalled.stream->Search();
    EXPECT_THAT(small.Read(), ElementsAre("1: +:s :p 1"));
    const bool is_patient = stall > absl::ZeroDuration();
    EXPECT_EQ(large.Read().size(), is_patient ? 0 : 1);
    EXPECT_EQ(stalled.Read().size(), is_patient ? 1 : 0);
    EXPECT_TRUE(absl::IsUnavailable(is_patient ? large.status : stalled.status));
    EXPECT_EQ(manager.queued_bytes(), 0);
  }
}

TEST(TrackerStreamTest, NeverPassesOffAnAbandonedSearchAsASnapshot) {
  World world;
  world.Commit("", ManyStatements(0, 10));
  UpdateManager manager(world.dictionary, world.feed);
  Reader reader(world, manager, {});
  const std::atomic<bool> abandoned = true;
  reader.stream->Search(&abandoned);
  EXPECT_THAT(reader.Read(), IsEmpty());
  EXPECT_FALSE(reader.status.ok());
}

TEST(TrackerStreamTest, RefusesTrackersThatOneRequestCouldNotResume) {
  World world;
  UpdateManager manager(world.dictionary, world.feed, {.trackers = 1000});
  const tracking::Tracker large = {.authors = {std::string(600, 'a')}};
  Reader reader(world, manager, large);
  reader.Read();
  EXPECT_TRUE(absl::IsResourceExhausted(reader.stream->Edit({{{"u", large}, {"v", large}}})));
  ASSERT_OK(reader.stream->Edit({{{"u", large}}}));
  reader.Read();
  EXPECT_TRUE(absl::IsResourceExhausted(reader.status));
}

}  // namespace
}  // namespace owlpost::trackers
