#include <algorithm>
#include <thread>

#include "common/rpc/wire/encode.h"
#include "common/storage/memory_store.h"
#include "owlpost/v1/context.grpc.pb.h"
#include "owlpost/v1/publish.grpc.pb.h"
#include "tests/services/standalone/server_fixture.h"

namespace owlpost::test {
namespace {

// Adds an event in the compact form, given the encoded terms of its triples.
void AddCompact(const std::string& id, const Lines& terms, v1::Publication& publication) {
  v1::EventBatch& events = *publication.mutable_events();
  events.add_ids(id);
  events.add_triple_counts(terms.size() / 3);
  for (const std::string& term : terms) {
    events.add_triples(wire::AppendTerm(rdf::Term::FromBytes(term), *events.mutable_terms()));
  }
}

// Events with these values, from a publisher that numbers them likewise.
v1::Publication Readings(int first, int count) {
  v1::Publication publication;
  publication.set_publisher_id("meter");
  publication.set_sequence(first);
  for (int n = first; n < first + count; ++n) {
    AddCompact(Cat(n), {"Iurn:o", "Ihttp://example.org/value", Cat("i", n)}, publication);
  }
  return publication;
}

Lines ReadingLines(int first, int count) {
  Lines lines;
  for (int n = first; n < first + count; ++n) lines.push_back(Cat(n, " values i", n));
  return lines;
}

struct OpenStream {
  explicit OpenStream(const RawClient& client)
      : stream(v1::PublishService::NewStub(client.channel())->PublishStream(&call)) {}

  bool Send(v1::Publication publication) {
    v1::PublishStreamRequest request;
    *request.mutable_publication() = std::move(publication);
    return stream->Write(request);
  }

  // The sequences of the receipts that come before the server ends the stream.
  std::vector<uint64_t> ReadToEnd() {
    std::vector<uint64_t> sequences;
    for (v1::PublishStreamResponse response; stream->Read(&response);) {
      sequences.push_back(response.receipt().sequence());
    }
    status = rpc::FromGrpc(stream->Finish());
    return sequences;
  }

  grpc::ClientContext call;
  std::unique_ptr<grpc::ClientReaderWriter<v1::PublishStreamRequest, v1::PublishStreamResponse>>
      stream;
  absl::Status status;
};

TEST(PublishTest, JoinsAnInferenceToAStoredFact) {
  Rig rig;
  ASSERT_OK(
      rig.Load(":s17 a :Thermometer ; :in :lab . :Thermometer rdfs:subClassOf :Sensor ."
               ":madeBy rdfs:domain :Reading ; rdfs:range :Sensor ."));
  ASSERT_OK(rig.Subscribe("hot",
                          "SELECT ?v { ?o a :Reading ; :madeBy [ a :Sensor ; :in :lab ] ; "
                          ":value ?v FILTER(?v > 30) }"));
  ASSERT_OK(rig.Subscribe("known types are no news", "ASK { ?s a :Sensor ; :in :lab }"));
  EXPECT_THAT(rig.Fire({":o :madeBy :s17 ; :value 20 .", ":o :madeBy :s17 ; :value 31.5 .",
                        ":o :madeBy :s18 ; :value 40 ."}),
              ElementsAre("e2 hot d31.5"));
}

TEST(PublishTest, CarriesEachFormOfResultAndPayload) {
  Rig rig;
  ASSERT_OK(rig.Load("<urn:p> rdfs:subPropertyOf <urn:q> ."));
  const struct {
    const char* query;
    v1::Payload payload;
    const char* line;
  } kCases[] = {
      {"SELECT ?s ?no ?o { ?s <urn:q> ?o }", v1::PAYLOAD_UNSPECIFIED, " Beb  i1 | Beb Iurn:p i1"},
      {"ASK { ?s <urn:q> 1 }", v1::PAYLOAD_EXPANDED, " | Beb Iurn:p i1  Iurn:q "},
      {"CONSTRUCT { <urn:a> <urn:b> ?o } { ?s <urn:q> ?o }", v1::PAYLOAD_NONE,
       " Iurn:a Iurn:b i1 |"},
  };
  Lines expected;
  for (const auto& [query, payload, line] : kCases) {
    v1::Subscription subscription = MakeSubscription(query, query);
    subscription.set_payload(payload);
    ASSERT_OK(rig.Put({subscription}));
    expected.push_back(Cat("id ", query, line));
  }
  v1::Publication publication;
  AddCompact("id", {"Bb", "Iurn:p", "i1"}, publication);
  EXPECT_EQ(rig.Publish(publication)->notifications(), 3);
  EXPECT_THAT(rig.Drain("box", /*payloads=*/true), ::testing::UnorderedElementsAreArray(expected));
}

TEST(PublishTest, ABadEventFailsAlone) {
  Rig rig;
  ASSERT_OK(rig.Load(":Hot owl:disjointWith :Cold ."));
  ASSERT_OK(rig.Subscribe("values", kValues));
  v1::Publication publication = MakePublication(
      {":o :value 3 .\n:o nope:value 4 .", ":o a :Hot, :Cold ; :value 5 .", ":o :value 6 ."});
  publication.mutable_documents(2)->clear_format();
  const std::string value = "Ihttp://example.org/value";
  AddCompact("spaced", {"Iurn:o", value, "i0", "Iurn:a b", value, "i1"}, publication);
  AddCompact("good", {"Iurn:o", value, "i2"}, publication);

  const auto receipt = rig.Publish(publication);
  ASSERT_OK(receipt);
  Lines reports;
  for (const v1::EventReport& report : receipt->reports()) {
    reports.push_back(
        Cat(report.index(), " ", report.id(), " ", report.code(), " ", report.error()));
    for (const auto& contradiction : report.contradictions())
      reports.back() += contradiction.rule();
  }
  EXPECT_THAT(reports, ElementsAre(HasSubstr("0 spaced 3 triple 2: the subject is term 4"),
                                   HasSubstr("2 e1 3 line 2"), "3 e2 0 cax-dw",
                                   HasSubstr("4 e3 3 its format")));
  EXPECT_THAT(rig.Drain(), ElementsAre("good values i2", "e2 values i5"));
}

TEST(PublishTest, BlankNodesBelongToTheirEvent) {
  Rig rig;
  ASSERT_OK(rig.Load("_:r :smoke true ."));
  ASSERT_OK(rig.Subscribe("fire", "ASK { ?s :smoke true ; :heat true }"));
  EXPECT_THAT(rig.Fire({"_:r :smoke true .", "_:r :heat true .", "_:r :smoke true ; :heat true ."}),
              ElementsAre("e3 fire"));

  // Not even by a stored node's own label, which a subscriber can learn.
  ASSERT_OK(rig.Subscribe("label", "SELECT ?s { ?s :smoke true . ?any :asks true }"));
  const Lines told = rig.Fire({":me :asks true ."});
  ASSERT_THAT(told, ElementsAre(HasSubstr("label Bk")));
  v1::Publication publication;
  AddCompact("e", {told[0].substr(told[0].find("Bk")), "Ihttp://example.org/heat", "btrue"},
             publication);
  EXPECT_EQ(rig.Publish(publication)->notifications(), 0);
}

TEST(PublishTest, SaysWhenAResultIsCut) {
  Rig rig({.limits = {.rows = 2}});
  ASSERT_OK(rig.Subscribe("values", kValues));
  EXPECT_THAT(rig.Fire({":o :value 1, 2, 3 .", ":o :value 4 ."}),
              ElementsAre(::testing::MatchesRegex("e1 values i. i. cut"), "e2 values i4"));
}

TEST(PublishTest, ARetryAddsNothingEvenAfterARestart) {
  Rig rig;
  ASSERT_OK(rig.Subscribe("values", kValues));
  ASSERT_OK(rig.Publish(Readings(1, 2500)));  // More than the server takes at once.
  rig.Restart();
  const auto receipt = rig.Publish(Readings(2000, 600));
  EXPECT_EQ(receipt->events(), 600);
  EXPECT_EQ(rig.Drain(), ReadingLines(1, 2599));
}

TEST(PublishTest, AnEventThatMatchesNothingIsNeverWritten) {
  storage::MemoryStore storage;
  Rig rig({.storage = &storage});
  ASSERT_OK(rig.Subscribe("other", "ASK { ?s :other ?o }"));
  storage.FailWrite(1);
  EXPECT_OK(rig.Publish(Readings(1, 10)));
  EXPECT_TRUE(storage.failure_pending());
}

TEST(PublishTest, AStreamKeepsOrderAndEndsAtAMalformedBatch) {
  Rig rig;
  ASSERT_OK(rig.Subscribe("values", kValues));
  OpenStream open(rig);
  for (const int first : {1, 1501}) open.Send(Readings(first, 1500));
  open.Send(Readings(3001, 0));
  v1::Publication malformed = Readings(3001, 1);
  malformed.mutable_events()->add_ids("one too many");
  open.Send(malformed);
  open.Send(Readings(3002, 1));
  EXPECT_THAT(open.ReadToEnd(), ElementsAre(1, 1501, 3001));
  EXPECT_THAT(open.status.ToString(), HasSubstr("INVALID_ARGUMENT: the batch has 2 ids"));
  EXPECT_EQ(rig.Drain(), ReadingLines(1, 3000));
}

TEST(PublishTest, AFailedWriteEndsTheStreamAndARetryMendsIt) {
  using Failure = storage::MemoryStore::Failure;
  for (const Failure failure : {Failure::kLost, Failure::kLanded}) {
    storage::MemoryStore storage;
    Rig rig({.storage = &storage});
    ASSERT_OK(rig.Subscribe("values", kValues));
    storage.FailWrite(1, failure);
    OpenStream open(rig);
    for (int first = 1; first <= 50; first += 10) open.Send(Readings(first, 10));
    EXPECT_THAT(open.ReadToEnd(), IsEmpty());  // With the client's side still open.
    EXPECT_THAT(open.status.ToString(), HasSubstr("UNAVAILABLE: delivery failed"));
    EXPECT_OK(rig.Publish(Readings(1, 50)));
    EXPECT_EQ(rig.Drain(), ReadingLines(1, 50));
  }
}

TEST(PublishTest, StoppingEndsAnOpenStreamAsUnavailable) {
  Rig rig;
  OpenStream open(rig);
  open.Send(Readings(1, 1));
  v1::PublishStreamResponse response;
  ASSERT_TRUE(open.stream->Read(&response));
  rig.server->Stop();
  EXPECT_THAT(open.ReadToEnd(), IsEmpty());
  EXPECT_TRUE(absl::IsUnavailable(open.status)) << open.status;
}

TEST(PublishTest, DeliversMoreMatchesThanAShardAnswersAtOnce) {
  Rig rig({.shards = 2});
  const std::string padding(40'000, 'x');
  std::vector<v1::Subscription> subscriptions;
  subscriptions.reserve(6);
  for (int n = 0; n < 6; ++n) {
    subscriptions.push_back(MakeSubscription(
        Cat(n), Cat("SELECT ?v ('", padding, "' AS ?pad) { ?o :value ?v }"), Cat("box", n)));
  }
  ASSERT_OK(rig.Put(subscriptions));
  EXPECT_EQ(rig.Publish(Readings(1, 100))->notifications(), 600);
  for (const int box : {0, 5}) {
    Lines expected;
    for (int n = 1; n <= 100; ++n) expected.push_back(Cat(n, " ", box, " i", n, " S", padding));
    EXPECT_TRUE(rig.Drain(Cat("box", box)) == expected);
  }
}

TEST(PublishTest, PlainJsonFollowsTheRegisteredContext) {
  Rig rig;
  ASSERT_OK(rig.Subscribe("values", kValues));
  const auto contexts = [&] { return v1::ContextService::NewStub(rig.channel()); };
  const auto put = [&](const std::string& document) {
    v1::PutContextRequest request;
    request.mutable_context()->set_url("https://example.org/c");
    request.mutable_context()->set_document(document);
    grpc::ClientContext call;
    v1::PutContextResponse response;
    return rpc::FromGrpc(contexts()->PutContext(&call, request, &response));
  };
  // What the publisher is told, and then what is delivered.
  const auto publish = [&] {
    v1::Publication publication = MakePublication({""});
    v1::Document& document = *publication.mutable_documents(0);
    document.set_format(v1::FORMAT_JSON_LD);
    document.set_content(R"({"a": 1, "b": 2})");
    document.set_context_url("https://example.org/c");
    const v1::EventReport report = rig.Publish(publication)->reports(0);
    Lines lines = rig.Drain();
    lines.insert(lines.begin(), report.code() != 0 ? report.error() : report.warnings(0));
    return lines;
  };

  EXPECT_TRUE(absl::IsInvalidArgument(put(R"({"@context": {"a": "http://exa)")));
  for (int time = 0; time < 2; ++time) {
    EXPECT_THAT(publish(), ElementsAre(HasSubstr("owlpost context put")));
  }
  ASSERT_OK(put(R"({"@context": {"a": "http://example.org/value"}})"));
  EXPECT_THAT(publish(), ElementsAre(HasSubstr("\"b\" is dropped"), "e1 values i1"));
  ASSERT_OK(put(R"({"@context": {"b": "http://example.org/value"}})"));
  EXPECT_THAT(publish(), ElementsAre(HasSubstr("\"a\" is dropped"), "e1 values i2"));
  rig.Restart();
  EXPECT_THAT(publish(), ElementsAre(HasSubstr("\"a\" is dropped"), "e1 values i2"));

  v1::DeleteContextRequest request;
  request.set_url("https://example.org/c");
  for (const grpc::StatusCode code : {grpc::OK, grpc::NOT_FOUND}) {
    grpc::ClientContext call;
    v1::DeleteContextResponse response;
    EXPECT_EQ(contexts()->DeleteContext(&call, request, &response).error_code(), code);
  }
  EXPECT_THAT(publish(), ElementsAre(HasSubstr("owlpost context put")));
}

}  // namespace
}  // namespace owlpost::test
