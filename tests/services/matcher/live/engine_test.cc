#include <gmock/gmock.h>

#include <condition_variable>
#include <mutex>

#include "common/base/strings.h"
#include "services/matcher/live/runner.h"
#include "tests/support/live/rig.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::live {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string Numbered(int from, int to, std::string_view predicate = ":n") {
  std::string text;
  for (int n = from; n < to; ++n) Append(text, ":s", n, " ", predicate, " ", n, " . ");
  return text;
}

struct Edit {
  std::string remove, add;
  Lines change;
};

// clang-format off
const struct {
  const char* name;
  const char* query;
  std::vector<Edit> edits;  // The first comes before the query, and gives the snapshot.
} kStories[] = {
    {"a deletion takes no more than it should", "SELECT ?s { ?s a :Craft }",
     {{"", ":Kayak rdfs:subClassOf :Canoe . :Canoe rdfs:subClassOf :Boat . :Boat rdfs:subClassOf "
           ":Craft . :a a :Kayak . :c a :Kayak, :Boat .", {"+:a", "+:c"}},
      {":Kayak rdfs:subClassOf :Canoe .", "", {"-:a"}},
      {"", ":Kayak rdfs:subClassOf :Canoe .", {"+:a"}}}},
    {"OPTIONAL replaces a row", "SELECT * { ?s a :Van OPTIONAL { ?s :route ?r } }",
     {{"", "", {}},
      {"", ":a a :Van .", {"+:a -"}},
      {"", ":a :route :r5 .", {"-:a -", "+:a :r5"}},
      {":a :route :r5 .", "", {"+:a -", "-:a :r5"}}}},
    {"what is removed and added, or derived again, does not flicker", "SELECT ?s { ?s a :Boat }",
     {{"", ":Kayak rdfs:subClassOf :Boat . :a a :Boat .", {"+:a"}},
      {":a a :Boat .", ":a a :Boat .", {}},
      {":a a :Boat .", ":a a :Kayak .", {}}}},
    {"a filter on a variable that two options bind",
     "SELECT ?s { ?s a :Van OPTIONAL { ?s :own ?n } OPTIONAL { ?s :usual ?n } FILTER(?n = 5) }",
     {{"", ":a a :Van ; :usual 5 .", {"+:a"}}, {"", ":a :own 7 .", {"-:a"}}}},
    {"rows are a bag", "SELECT ?room { ?s :in ?room }",
     {{"", ":a :in :lab . :b :in :lab .", {"+:lab", "+:lab"}}, {":a :in :lab .", "", {"-:lab"}}}},
    {"DISTINCT counts", "SELECT DISTINCT ?room { ?s :in ?room }",
     {{"", ":a :in :lab . :b :in :lab .", {"+:lab"}},
      {":a :in :lab .", "", {}},
      {":b :in :lab .", "", {"-:lab"}}}},
    {"aliases", "SELECT ?s { ?s :in :lab }",
     {{"", ":a :in :room1 .", {}},
      {"", ":room1 owl:sameAs :lab . :a owl:sameAs :b .", {"+:a", "+:b"}},
      {":a owl:sameAs :b .", "", {"-:b"}}}},
    {"NOT EXISTS, two steps away", "SELECT ?r { ?r a :Room FILTER NOT EXISTS { ?s :in ?r ; a :Ok } }",
     {{"", ":lab a :Room . :a :in :lab .", {"+:lab"}}, {"", ":a a :Ok .", {"-:lab"}}}},
    {"aggregates",
     "SELECT (COUNT(*) AS ?c) (MAX(?n) AS ?m) (SUM(?n) AS ?t) (GROUP_CONCAT(?n) AS ?g) { ?s :n ?n }",
     {{"", "", {"+0 - 0 \"\""}},
      {"", ":a :n 2 . :b :n 2 . :c :n 3.5 .", {"-0 - 0 \"\"", "+3 3.5 7.5 \"3.5 2 2\""}},
      {":c :n 3.5 .", "", {"-3 3.5 7.5 \"3.5 2 2\"", "+2 2 4 \"2 2\""}}}},
    {"the top two", "SELECT ?s { ?s :n ?n } ORDER BY DESC(?n) LIMIT 2",
     {{"", ":a :n 10 . :b :n 9 . :c :n 8 .", {"+:a", "+:b"}},
      {":a :n 10 .", ":a :n 9.5 .", {}},
      {":b :n 9 .", "", {"-:b", "+:c"}}}},
    {"EXISTS among the columns", "SELECT ?s (EXISTS { ?s :route ?r } AS ?busy) { ?s a :Van }",
     {{"", ":a a :Van .", {"+:a false"}}, {"", ":a :route :r5 .", {"-:a false", "+:a true"}}}},
    {"a triple moves between graphs", "SELECT ?g { GRAPH ?g { :a :in :lab } }",
     {{"", ":g0 { :a :in :lab }", {"+:g0"}},
      {":g0 { :a :in :lab }", ":g1 { :a :in :lab }", {"-:g0", "+:g1"}}}},
    {"graphs come and go", "SELECT ?g { GRAPH ?g {} }",
     {{"", "", {}}, {"", ":g0 { :a :in :lab }", {"+:g0"}}, {":g0 { :a :in :lab }", "", {"-:g0"}}}},
    {"a graph states what the closure does not list", "SELECT ?s { GRAPH :g0 { ?s a ?c ; :n 1 } }",
     {{"", ":g0 { :a :n 1 . :b a owl:Thing }", {}},
      {"", ":g0 { :a a owl:Thing }", {"+:a"}},
      {"", ":g0 { :b :n 1 }", {"+:b"}}}},
    {"the way to a binding leads through such a triple",
     "SELECT ?c { VALUES ?c { owl:Thing } FILTER EXISTS { GRAPH :g0 { ?s a ?c ; :n 1 } } }",
     {{"", ":g0 { :a a owl:Thing }", {}},
      {"", ":g0 { :a :n 1 }", {"+owl:Thing"}}}},
    {"a row that joins with nothing takes a subquery's only place",
     "SELECT ?r { ?r a :Room { SELECT ?r { ?r :n ?n } ORDER BY DESC(?n) LIMIT 1 } }",
     {{"", ":lab a :Room ; :n 1 .", {"+:lab"}}, {"", ":van :n 9 .", {"-:lab"}}}},
    {"any triple makes a node for an empty path", "SELECT * { ?a :partOf* ?b }",
     {{"", "", {}}, {"", ":a :near :b .", {"+:a :a", "+:b :b"}}}},
};
// clang-format on

TEST(LiveEngine, SendsTheNetChangeOfEachTransaction) {
  for (const auto& [name, query, edits] : kStories) {
    SCOPED_TRACE(name);
    Rig rig;
    std::optional<Watcher> watcher;
    for (const auto& [remove, add, change] : edits) {
      rig.Edit(remove, add);
      const bool silent = watcher && change.empty();
      if (!watcher) watcher = rig.Watch(query);
      rig.WorkOffAll();
      EXPECT_EQ(watcher->Read(), silent ? std::nullopt : std::optional(change)) << remove << add;
      EXPECT_EQ(watcher->Read(), std::nullopt);
    }
  }
}

TEST(LiveEngine, RefusesWhatCouldChangeByItself) {
  const std::pair<const char*, const char*> kCases[] = {
      {"ASK { ?s ?p ?o }", "must be a SELECT"},
      {"SELECT * { ?s ?p ?o FILTER(?o > NOW()) }", "cannot call NOW()"},
      {"SELECT * { ?s ?p ?o } ORDER BY ABS(RAND())", "cannot call RAND()"},
      {"SELECT * { FILTER EXISTS { SELECT (STR(UUID()) AS ?u) {} } }", "cannot call UUID()"},
      {"SELECT (COUNT(BNODE()) AS ?n) {}", "cannot call BNODE()"},
      {"SELECT * { ?s ?p }", "line 1, column 18"},
  };
  for (const auto& [query, error] : kCases) {
    const absl::Status status = ParseLiveQuery(query).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << query;
    EXPECT_THAT(status.ToString(), HasSubstr(error));
  }
}

TEST(LiveEngine, SharesPlansAndClosingOneQueryLeavesItsTwin) {
  Rig rig;
  std::vector<Watcher> watchers;
  watchers.reserve(100);
  for (int n = 0; n < 100; ++n) {
    watchers.push_back(rig.Watch(Cat("SELECT ?s { ?s :n ?n FILTER(?n = ", n / 2, ") }")));
  }
  EXPECT_EQ(rig.engine().plan_count(), 1);
  rig.engine().Close(watchers[14].id);
  rig.Edit("", ":a :n 7 .");
  for (int n = 0; n < 100; ++n) {
    EXPECT_EQ(watchers[n].ReadAll(), n == 15 ? Lines{"+:a"} : Lines{}) << n;
    if (n != 14) rig.engine().Close(watchers[n].id);
  }
  EXPECT_EQ(rig.engine().plan_count(), 0);
}

// Each of these would take thousands of steps to evaluate again.
TEST(LiveEngine, WorkFollowsTheChange) {
  Rig rig({.quick_steps = 100});
  rig.Edit("", Numbered(0, 2000));
  std::vector<Watcher> watchers;
  for (const char* query : {
           "SELECT DISTINCT ?n { ?s :n ?n FILTER(?n > 0) }",
           "SELECT * { ?s :n ?n OPTIONAL { ?s :flag ?f } }",
           "SELECT * { ?s :n ?n MINUS { ?s :flag ?f } }",
           "SELECT (COUNT(*) AS ?c) { ?s :n ?n FILTER NOT EXISTS { ?s :flag ?f } }",
           "SELECT ?s (SUM(?n) AS ?t) { ?s :n ?n } GROUP BY ?s",
           "SELECT * { { SELECT ?s (MAX(?n) AS ?m) { ?s :n ?n } GROUP BY ?s } }",
           "SELECT ?s { ?s :n ?n } ORDER BY DESC(?n) LIMIT 3",
       }) {
    watchers.push_back(rig.Watch(query));
  }
  Watcher evaluated_again = rig.Watch("SELECT * { ?s :other ?n . ?t :n ?n } LIMIT 5000");
  rig.Edit("", Numbered(0, 2000, ":other"));
  rig.WorkOffAll();
  for (Watcher& watcher : watchers) watcher.ReadAll();
  rig.Edit("", ":s5 :flag 1 . :s1 :colour :red .");
  EXPECT_FALSE(rig.WorkOffOne());
  rig.engine().Close(evaluated_again.id);
  rig.Edit("", ":s9 :n 5000 .");
  EXPECT_FALSE(rig.WorkOffOne());
  for (Watcher& watcher : watchers) EXPECT_THAT(watcher.ReadAll(), Not(IsEmpty())) << watcher.text;
}

TEST(LiveEngine, ACostlyQueryDelaysNoOtherAndEndsWithAClearError) {
  Rig rig({.steps = 100'000});
  Watcher costly = rig.Watch("SELECT (COUNT(*) AS ?c) { ?a :n ?x . ?b :n ?y . ?c2 :n ?z }");
  Watcher cheap = rig.Watch("SELECT ?s { ?s :n 60 }");
  rig.Edit("", Numbered(0, 30));
  rig.Edit("", Numbered(30, 100));
  EXPECT_EQ(cheap.ReadAll(), Lines{"+:s60"});
  rig.engine().ReportProgress(costly.id);
  EXPECT_EQ(costly.ReadAll(), Lines{"+0"});
  EXPECT_EQ(costly.revision, 0) << "it claims progress while it is behind";

  rig.WorkOffAll();
  EXPECT_EQ(costly.ReadAll(), (Lines{"-0", "+27000"}));
  EXPECT_TRUE(absl::IsResourceExhausted(costly.failure));
  EXPECT_THAT(costly.failure.ToString(), HasSubstr("at revision 2 the live query takes more than"));
  rig.Edit(":s60 :n 60 .", "");
  EXPECT_FALSE(rig.WorkOffOne());
  EXPECT_EQ(cheap.ReadAll(), Lines{"-:s60"});
}

TEST(LiveEngine, EndsAQueryThatOutgrowsItsMemoryAtOnceOrBitByBit) {
  for (const char* query : {"SELECT * { ?s :n ?n }", "SELECT * { ?s :n ?n } LIMIT 9999",
                            "SELECT ?s { ?s :n ?n } ORDER BY ?n LIMIT 1",
                            "SELECT (COUNT(DISTINCT ?s) AS ?c) { ?s :n ?n }"}) {
    for (const int stride : {1, 500}) {
      Rig rig({.bytes = 10'000});
      Watcher watcher = rig.Watch(query);
      for (int n = 0; n < 500; n += stride) rig.Edit("", Numbered(n, n + stride));
      Watcher late = rig.Watch(query);
      rig.WorkOffAll();
      watcher.ReadAll();
      EXPECT_THAT(late.ReadAll(), IsEmpty());
      EXPECT_THAT(watcher.failure.ToString(), HasSubstr("MiB")) << query;
      EXPECT_THAT(late.failure.ToString(), HasSubstr("MiB")) << query;
    }
  }
}

TEST(LiveEngine, SendsALargeChangeInParts) {
  Rig rig;
  Watcher watcher = rig.Watch("SELECT ?x { ?a :n ?x . ?b :n ?y }");
  watcher.Read();
  rig.Edit("", Numbered(0, 200));
  rig.WorkOffAll();
  EXPECT_EQ(watcher.Read()->size(), 40'000);
  EXPECT_GT(watcher.parts, 3);
  EXPECT_EQ(watcher.rows.count("7"), 200);
}

TEST(LiveEngine, FoldsTheChangesThatAStalledClientHasNotRead) {
  Rig rig({.unread_bytes = 2000});
  Watcher watcher = rig.Watch("SELECT ?n { ?s :n ?n }");
  for (int n = 1; n <= 500; ++n) rig.Edit(Numbered(n - 1, n), Numbered(n, n + 1));
  EXPECT_LT(watcher.ReadAll().size(), 20);
  EXPECT_EQ(watcher.rows, Lines{"500"});
  EXPECT_EQ(watcher.revision, 500);
}

TEST(LiveEngine, MaintainsAQueryTooLargeToIndex) {
  std::string query = "SELECT ?s { ";
  for (int n = 0; n < 210; ++n) Append(query, "?s :p", n, " 1 . ");
  std::string facts;
  for (int n = 1; n < 210; ++n) Append(facts, ":a :p", n, " 1 . ");
  Rig rig;
  rig.Edit("", facts);
  Watcher watcher = rig.Watch(query + "}");
  rig.Edit("", ":a :p0 1 .");
  rig.WorkOffAll();
  EXPECT_EQ(watcher.ReadAll(), Lines{"+:a"});
}

TEST(LiveRunner, FollowsTheFeedOnItsOwnThreadsUntilItStops) {
  Store store;
  Runner runner(store.dictionary, store.feed, {.quick_steps = 3, .backlog = 2});
  std::mutex mutex;
  std::condition_variable woken;
  Watcher watcher = Store::Parse("SELECT (SUM(?n) AS ?t) { ?s :n ?n }");
  watcher.outbox = std::make_shared<Outbox>([&] {
    const std::lock_guard lock(mutex);
    woken.notify_one();
  });
  store.Edit("", ":s0 :n 0 .");
  runner.Start();
  runner.Open(watcher.query, std::chrono::milliseconds(1), watcher.outbox);
  for (int n = 1; n < 300; ++n) store.Edit("", Numbered(n, n + 1));
  store.Edit("", ":only :progress :tells .");
  {
    std::unique_lock lock(mutex);
    woken.wait(lock, [&] {
      while (watcher.Read()) {
        const int64_t last = std::min<int64_t>(*watcher.revision, 300) - 1;
        EXPECT_EQ(watcher.rows, Lines{Cat(last * (last + 1) / 2)});
      }
      return watcher.revision == 301;
    });
  }
  runner.Stop();
  watcher.ReadAll();
  EXPECT_TRUE(absl::IsUnavailable(watcher.failure));
}

}  // namespace
}  // namespace owlpost::live
