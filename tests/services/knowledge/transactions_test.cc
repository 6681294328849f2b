#include <grpcpp/channel.h>

#include <map>
#include <set>
#include <thread>

#include "common/rpc/channel.h"
#include "common/rpc/status.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "tests/property/generators/dice.h"
#include "tests/services/knowledge/fixture.h"
#include "tests/support/rdf/isomorphism.h"
#include "tests/support/rdf/suite.h"

namespace owlpost::test {
namespace {

using Failure = storage::MemoryStore::Failure;

constexpr char kIncrement[] =
    "DELETE { :counter :is ?n } INSERT { :counter :is ?next } "
    "WHERE { :counter :is ?n BIND(?n + 1 AS ?next) }";

TEST_F(KnowledgeTest, PassesTheUpdateSuite) {
  SKIP_WITHOUT_SHARED();
  const client::KnowledgeClient knowledge = client_.knowledge();
  RunSuite(ReadSuite("sparql-update"), {}, 1.0, [&](const SuiteCase& test) {
    EXPECT_OK(knowledge.Update("DROP ALL"));
    EXPECT_OK(knowledge.Patch({}, ParseNQuads(test["before"])));
    const auto report =
        knowledge.Update(test["update"], {}, {.base = test["base"], .no_union = true});
    if (!report.ok()) return testing::AssertionFailure() << report.status();
    testing::AssertionResult result = testing::AssertionFailure() << "nothing was exported";
    EXPECT_OK(knowledge.Export({}, [&](const client::ExportPart& part) {
      result = Isomorphic(part.statements, ParseNQuads(test["after"]));
      return absl::OkStatus();
    }));
    return result;
  });
}

TEST_F(KnowledgeTest, ALoadReplacesOnlyItsOwnGraphsAndOnlyWhatDiffers) {
  ASSERT_OK(Load(":s :p 1, 2 . :named { :s :p 3 }", "a", {.author = "ada"}));
  ASSERT_OK(Load(":s :p 4 .", ""));
  Restart();
  const auto loaded = Load(":s :p 2, 5, 5, 6 .", "a", {.author = "bo"});
  ASSERT_OK(loaded);
  EXPECT_THAT((std::vector{loaded->revision, loaded->statements, loaded->added, loaded->removed}),
              ElementsAre(3, 4, 2, 1));
  EXPECT_THAT(Stated(), ElementsAre("s p 2 in a by ada", "s p 3 in named by ada", "s p 4",
                                    "s p 5 in a by bo", "s p 6 in a by bo"));
  for (const char* graph : {"", "a", "named"}) ASSERT_OK(Load("", graph));
  EXPECT_THAT(Stated(), IsEmpty());
}

TEST_F(KnowledgeTest, BlankNodesKeepTheirLabelsAndBelongToTheirTransaction) {
  for (const char* graph : {"a", "b"}) {
    ASSERT_OK(Load(":s :p _:x .", graph));
    ASSERT_OK(Update("INSERT DATA { :s :p _:x }"));
    ASSERT_OK(client_.knowledge().Patch({}, ParseTriG(":s :p _:x .")));
  }
  const Lines labels = Query("SELECT DISTINCT ?o { :s :p ?o }");
  ASSERT_THAT(labels, SizeIs(6));
  Restart();
  EXPECT_EQ(Query("SELECT DISTINCT ?o { :s :p ?o }"), labels);

  for (const std::string& label : labels) {
    const std::string old = Cat(":s :p _:", label, " . ");
    ASSERT_OK(client_.knowledge().Patch(ParseTriG(Cat(old, ":a {", old, "} :b {", old, "}")),
                                        ParseTriG(Cat(":s :q _:", label, " ."))));
  }
  EXPECT_THAT(Stated(), SizeIs(6));
  EXPECT_EQ(Query("SELECT ?o { :s :q ?o }"), labels);
}

TEST_F(KnowledgeTest, AGraphThatABlankNodeNamesGoesWithItsDocument) {
  ASSERT_OK(Load("_:g { :s :p 1 }", "a"));
  ASSERT_OK(Load("_:g { :s :p 2 }", "b"));
  ASSERT_OK(Load("_:g { :s :p 3 }", "a"));
  EXPECT_THAT(Query("SELECT ?o { :s :p ?o }"), ElementsAre("2", "3"));
  Restart();
  ASSERT_OK(Load("", "a"));
  EXPECT_THAT(Query("SELECT ?o { :s :p ?o }"), ElementsAre("2"));
}

TEST_F(KnowledgeTest, DeletingAndInsertingATripleNetsToNothing) {
  ASSERT_OK(Update("INSERT DATA { :a :p 1 }", {.author = "ada"}));
  const rdf::QuadBatch same = ParseTriG(":a :p 1 .");
  for (const auto& report : {Update("DELETE DATA { :a :p 1 } ; INSERT DATA { :a :p 1 }"),
                             Update("DELETE { ?s :p ?o } INSERT { ?s :p ?o } WHERE { ?s :p ?o }"),
                             Update("INSERT DATA { :a :p 2 } ; DELETE DATA { :a :p 2 }"),
                             client_.knowledge().Patch(same, same, {.author = "bo"})}) {
    ASSERT_OK(report);
    EXPECT_EQ(report->added + report->removed, 0);
  }
  EXPECT_THAT(Stated(), ElementsAre("a p 1 by ada"));
}

TEST_F(KnowledgeTest, DeletingAnAxiomTakesOnlyWhatRestedOnIt) {
  ASSERT_OK(
      Load(":Kayak rdfs:subClassOf :Canoe . :Canoe rdfs:subClassOf :Boat . "
           ":Boat rdfs:subClassOf :Craft . :a a :Kayak . :c a :Kayak, :Boat .",
           "g"));
  ASSERT_OK(Update("DELETE DATA { :Kayak rdfs:subClassOf :Canoe }"));
  EXPECT_THAT(Query("SELECT ?s { ?s a :Craft }"), ElementsAre("c"));
  ASSERT_OK(Update("INSERT DATA { :Kayak rdfs:subClassOf :Canoe }"));
  EXPECT_THAT(Query("SELECT ?s { ?s a :Craft }"), ElementsAre("a", "c"));
}

TEST_F(KnowledgeTest, AnUpdateSeesStatedTriplesOnlyAndReportsContradictions) {
  ASSERT_OK(Load(":Cat rdfs:subClassOf :Pet . :Pet owl:disjointWith :Car . :tom a :Cat .", "g"));
  EXPECT_EQ(Update("INSERT { ?s :fed true } WHERE { ?s a :Pet }")->added, 0);
  const auto report = Update("INSERT { ?s a :Car } WHERE { ?s a :Cat }");
  ASSERT_OK(report);
  EXPECT_EQ(report->added, 1);
  EXPECT_THAT(report->contradictions, SizeIs(1));
}

TEST_F(KnowledgeTest, ARefusedTransactionChangesNothing) {
  ASSERT_OK(Load(":s :p 1, 2, 3, 4, 5, 6, 7, 8, 9 .", "g"));
  const Lines before = Stated();
  const std::string first = "DELETE DATA { :s :p 1 } ;\n";
  std::string endless = Cat(kPrefixes, first, "INSERT { :s :q 1 } WHERE {");
  for (int n = 0; n < 14; ++n) Append(endless, " ?s :p ?o", n, " .");
  endless += " FILTER(?o0+?o1+?o2+?o3+?o4+?o5+?o6+?o7+?o8+?o9+?o10+?o11+?o12+?o13 < 0) }";
  rdf::QuadBatch literal_subject = ParseTriG(":s :p 0 .");
  std::swap(literal_subject.quads[0].triple.s, literal_subject.quads[0].triple.o);
  const client::KnowledgeClient knowledge = client_.knowledge();
  const std::pair<absl::Status, std::string> cases[] = {
      {Update(first + "INSERT DATA { :s ex:p 1 }").status(), "INVALID_ARGUMENT: line 2, column 18"},
      {Update(first + "LOAD <urn:file>").status(), "UNIMPLEMENTED: line 2"},
      {Update(first + "CREATE GRAPH :g").status(), "exists already"},
      {Update(first + "ADD :g TO <urn:owlpost:event>").status(), "<urn:owlpost:event>"},
      {Update("DROP ALL", {.expected_revision = 0}).status(), "ABORTED: nothing changed"},
      {Update("DROP ALL", {.author = "a\nb"}).status(), "control character"},
      {Update("DROP ALL", {.author = std::string(257, 'a')}).status(), "over 256 bytes"},
      {knowledge.Update(endless, {}, {.timeout = absl::Milliseconds(20)}).status(),
       "DEADLINE_EXCEEDED: nothing changed: it took over 0.02 s"},
      {Load(":s :p 0 .\n:s ?", "g").status(), "file: line 2"},
      {Load("<urn:owlpost:knowledge> { :s :p 0 }", "g").status(), "<urn:owlpost:knowledge>"},
      {Load("", "g", {.expected_revision = 2}).status(), "at revision 1, not the expected 2"},
      {client_.Load({}, "relative").status(), "the graph's name"},
      {knowledge.Patch(ParseTriG(":g { :s :p 1 }"), literal_subject).status(),
       "the statements to add: statement 1: the subject"},
  };
  for (const auto& [status, expected] : cases) EXPECT_THAT(status.ToString(), HasSubstr(expected));
  ASSERT_OK(client_.NewLoader().Replace("http://example.org/g"));  // And never committed.
  EXPECT_EQ(Stated(), before);
  EXPECT_EQ(Update("DROP ALL", {.expected_revision = 1})->revision, 2);
}

TEST_F(KnowledgeTest, ARepeatGetsTheFirstOutcomeEvenAfterARestart) {
  ASSERT_OK(Update("INSERT DATA { :counter :is 0 }"));
  const auto send = [&](uint64_t sequence) -> absl::StatusOr<v1::Outcome> {
    v1::UpdateRequest request;
    request.set_update(Cat(kPrefixes, kIncrement));
    request.mutable_options()->set_writer("me");
    request.mutable_options()->set_sequence(sequence);
    request.mutable_options()->set_expected_revision(sequence);
    grpc::ClientContext call;
    v1::UpdateResponse response;
    const auto stub = v1::KnowledgeService::NewStub(rpc::Connect(server_.address()));
    RETURN_IF_ERROR(rpc::FromGrpc(stub->Update(&call, request, &response)));
    return response.outcome();
  };
  v1::Outcome first = send(1).value();
  EXPECT_FALSE(first.was_repeat());
  Restart();
  first.set_was_repeat(true);
  EXPECT_EQ(send(1)->DebugString(), first.DebugString());
  EXPECT_EQ(send(2)->revision(), 3);
  EXPECT_TRUE(absl::IsAlreadyExists(send(1).status()));
  EXPECT_THAT(Stated(), ElementsAre("counter is 2"));
}

TEST_F(KnowledgeTest, TheClientRetriesAFailedWriteWithoutApplyingItTwice) {
  ASSERT_OK(Update("INSERT DATA { :counter :is 0 }"));
  for (const Failure failure : {Failure::kLost, Failure::kLanded}) {
    storage_.FailWrite(1, failure);
    const auto report = Update(kIncrement);
    ASSERT_OK(report);
    EXPECT_EQ(report->was_repeat, failure == Failure::kLanded);
  }
  EXPECT_THAT(Stated(), ElementsAre("counter is 2"));
  Restart();
  EXPECT_THAT(Stated(), ElementsAre("counter is 2"));
}

TEST_F(KnowledgeTest, ALoadOfSeveralWritesIsWholeOrNothingWhicheverFails) {
  const auto large = [](char letter) { return Cat("'", std::string(5 << 20, letter), "'"); };
  const std::string text = Cat("<urn:s> <urn:p> ", large('a'), ", ", large('b'), ", 1 .");
  constexpr char kCount[] = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }";
  for (const Failure failure : {Failure::kLost, Failure::kLanded}) {
    for (const int nth : {1, 2}) {
      SCOPED_TRACE(Cat("write ", nth, failure == Failure::kLost ? " is lost" : " lands"));
      // A server of its own, so that no checkpoint is due that could take the failure.
      storage::MemoryStore storage;
      server_.options().storage = &storage;
      Restart();
      EXPECT_OK(Load(":s :p 0 .", ""));
      storage.FailWrite(nth, failure);
      const auto loaded = Connect(absl::ZeroDuration()).Load({.content = text}, "");
      EXPECT_TRUE(absl::IsUnavailable(loaded.status()));
      EXPECT_OK(Update("INSERT DATA { :later :p 1 }"));
      const Lines expected = {nth == 2 && failure == Failure::kLanded ? "4" : "2"};
      EXPECT_EQ(Query(kCount), expected);
      Restart();
      EXPECT_EQ(Query(kCount), expected);
      server_.Stop();
    }
  }
}

TEST_F(KnowledgeTest, ConcurrentWritersLoseNothingAndReadersSeeWholeTransactions) {
  constexpr int kWriters = 4, kRounds = 40;
  ASSERT_OK(Update("INSERT DATA { :counter :is 0 }"));
  // It reads, and then writes what it has read plus one, unless someone else has written since.
  const auto add_optimistically = [&]() -> absl::Status {
    uint64_t revision = 0;
    RETURN_IF_ERROR(client_.knowledge().Query(
        "SELECT ?n { ?counter ?is ?n }", [&](const client::QueryPart& part) {
          revision = part.revision;
          EXPECT_TRUE(part.rows == 1 && part.cells[0].text() == Cat(revision - 1));
          return absl::OkStatus();
        }));
    return Update(Cat("CLEAR ALL ; INSERT DATA { :counter :is ", revision, " }"),
                  {.expected_revision = revision})
        .status();
  };
  std::vector<std::jthread> writers;
  writers.reserve(kWriters);
  for (int writer = 0; writer < kWriters; ++writer) {
    writers.emplace_back([&, writer] {
      for (int done = 0; done < kRounds;) {
        const absl::Status status = writer % 2 ? Update(kIncrement).status() : add_optimistically();
        if (absl::IsAborted(status)) continue;
        ASSERT_OK(status);
        ++done;
      }
    });
  }
  server_.Start();  // In the midst of it.
  writers.clear();
  EXPECT_THAT(Stated(), ElementsAre(Cat("counter is ", kWriters * kRounds)));
}

TEST_F(KnowledgeTest, AgreesWithAMapOfAuthorsThroughRandomChangesAndRestarts) {
  Dice dice(1);
  std::map<std::string, std::string> model;
  absl::Time time = absl::InfinitePast();
  for (uint64_t revision = 1; revision <= 300; ++revision) {
    SCOPED_TRACE(revision);
    const std::string author = dice.Pick({"", "ada", "bo"}), graph = dice.Pick({"g", "h"});
    const auto pick = [&](std::set<std::string>& lines) {
      std::string text;
      for (int n = dice.Below(4); n > 0; --n) {
        const int value = dice.Below(5);
        Append(text, ":s :p ", value, " . ");
        lines.insert(Cat("s p ", value, " in ", graph));
      }
      return Cat("GRAPH :", graph, " { ", text, "}");
    };
    std::set<std::string> removed, added;
    const std::string remove = pick(removed), add = pick(added);
    const int kind = dice.Below(3);
    absl::StatusOr<client::ChangeReport> report;
    if (kind == 0) {
      report = Update(Cat("DELETE DATA {", remove, "} ; INSERT DATA {", add, "}"), {author});
    } else if (kind == 1) {
      report = client_.knowledge().Patch(ParseTriG(remove), ParseTriG(add), {author});
    } else {
      report = Load(add, graph, {author});
    }
    ASSERT_OK(report);
    EXPECT_EQ(report->removed, std::erase_if(model, [&](const auto& entry) {
                const std::string& line = entry.first;
                return !added.contains(line) &&
                       (kind == 2 ? line.ends_with(graph) : removed.contains(line));
              }));
    for (const std::string& line : added)
      model.emplace(line, author.empty() ? "" : " by " + author);
    EXPECT_EQ(report->revision, revision);
    EXPECT_EQ(report->stated, model.size());
    EXPECT_LE(std::exchange(time, report->time), report->time);

    if (revision % 50 == 0) Restart();
    Lines expected;
    for (const auto& [line, by] : model) expected.push_back(line + by);
    ASSERT_EQ(Stated(), expected);
  }
}

TEST_F(KnowledgeTest, StorageStaysLevelUnderChurn) {
  ASSERT_OK(Load(":kept :p [ :q 1 ] .", "g", {.author = "ada"}));
  ASSERT_OK(Update("INSERT DATA { GRAPH :g { :kept :p 2 } }", {.author = "bo"}));
  const Lines before = Stated();
  const rdf::QuadBatch large = ParseTriG(Cat(":s :p '", std::string(200'000, 'x'), "' ."));
  for (int round = 0; round < 250; ++round) {  // 100 MB in all.
    ASSERT_OK(client_.knowledge().Patch({}, large));
    ASSERT_OK(client_.knowledge().Patch(large, {}));
  }
  EXPECT_LT(storage_.bytes(), 25'000'000);
  Restart();
  EXPECT_EQ(Stated(), before);
}

TEST(KnowledgeFormatTest, ANewerFormatIsRefusedByName) {
  storage::MemoryStore storage;
  ASSERT_OK(storage.Open("knowledge", 99));
  EXPECT_THAT(
      standalone::Server::Start({.storage = &storage, .listen = "127.0.0.1:0"}).status().ToString(),
      HasSubstr("the stored 'knowledge' is in format 99"));
}

}  // namespace
}  // namespace owlpost::test
