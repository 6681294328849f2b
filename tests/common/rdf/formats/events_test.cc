// How documents and streams divide into events.

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "common/rdf/formats/event_spool.h"
#include "common/rdf/formats/sinks.h"
#include "tests/common/rdf/formats/reading.h"
#include "tests/support/status.h"

namespace owlpost::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::StartsWith;
using Log = std::vector<std::string>;

// Logs each event as its id and the text of its objects.
absl::Status LogEvents(const rdf::EventBatch& batch, Log& log) {
  for (const rdf::EventBatch::Event& event : batch.events) {
    std::string& line = log.emplace_back(event.id);
    for (const rdf::Triple& t : batch.TriplesOf(event)) Append(line, " ", batch.terms[t.o].text());
  }
  return rdf::Validate(batch);
}

// A writer that pauses before each of its pieces.
class SlowWriter : public rdf::ByteSource {
 public:
  SlowWriter(std::deque<std::string> pieces, Log* log) : pieces_(std::move(pieces)), log_(log) {}

  absl::StatusOr<size_t> Read(char* buffer, size_t capacity) override {
    if (pieces_.empty()) return 0;
    if (log_ != nullptr) log_->emplace_back("(wait)");
    const size_t count = pieces_.front().copy(buffer, capacity);
    pieces_.pop_front();
    return count;
  }
  bool WouldWait() override { return true; }

 private:
  std::deque<std::string> pieces_;
  Log* log_;
};

void ReadInto(Log& log, rdf::Input input, rdf::Format format, bool streaming) {
  const rdf::EventOptions events = {
      .name = "in",
      .streaming = streaming,
      .on_bad_event =
          [&](const absl::Status& error) { log.push_back(Cat("bad ", error.message())); },
      .batch_size = 1};
  const absl::Status status =
      rdf::ReadEvents(std::move(input), {.format = format, .contexts = {R"({"@vocab": "s:"})"}},
                      events, [&](const rdf::EventBatch& batch) { return LogEvents(batch, log); });
  if (!status.ok()) log.push_back(Cat("failed ", status.message()));
}

Log EventsOf(rdf::Input input, rdf::Format format, bool streaming) {
  Log log;
  ReadInto(log, std::move(input), format, streaming);
  return log;
}

std::string Quad(std::string_view object, std::string_view graph) {
  return Cat("<s:s> <s:p> \"", object, "\" ", graph, " .\n");
}

const std::string kScatteredQuads =
    Quad("1", "<e:a>") + Quad("2", "") + Quad("3", "_:b") + Quad("4", "<e:a>") + Quad("5", "");
constexpr std::string_view kScatteredTriG =
    "PREFIX : <s:> <e:a> { :s :p 1 } :s :p 2 . _:b { :s :p 3 } GRAPH <e:a> { :s :p 4 } { :s :p 5 }";

TEST(EventsTest, InAFileEachGraphIsOneEventWhereverItsStatementsAre) {
  const Log expected = {"e:a 1 4", "in 2 5", "_:b 3"};
  EXPECT_EQ(EventsOf(kScatteredQuads, rdf::Format::kNQuads, false), expected);
  EXPECT_EQ(EventsOf(kScatteredTriG, rdf::Format::kTriG, false), expected);
}

TEST(EventsTest, InAStreamAnEventEndsWhereTheGraphChanges) {
  const Log expected = {"e:a 1", "in 2", "_:b 3", "e:a 4", "in 5"};
  EXPECT_EQ(EventsOf(kScatteredQuads, rdf::Format::kNQuads, true), expected);
  EXPECT_EQ(EventsOf(kScatteredTriG, rdf::Format::kTriG, true), expected);
}

TEST(EventsTest, ADocumentIsOneEventAndSoIsALineOfJson) {
  EXPECT_THAT(EventsOf("<s:s> <s:p> 1, 2 .", rdf::Format::kTurtle, false), ElementsAre("in 1 2"));
  EXPECT_THAT(EventsOf(R"([{"a": 1}, {"@graph": {"a": 2}}])", rdf::Format::kJsonLd, false),
              ElementsAre("in 1 2"));
  EXPECT_THAT(EventsOf("{\"a\": 1}\r\n \r\n\n{\"a\": [2, 3]}", rdf::Format::kJsonLines, false),
              ElementsAre("in:1 1", "in:4 2 3"));
}

TEST(EventsTest, ABadLineOfJsonFailsAlone) {
  EXPECT_THAT(EventsOf("{\"a\": 1}\n{\"a\": }\n{\"a\": 3, \"b\": {\"@id\": 3}}\n{}\n{\"a\": 5}\n",
                       rdf::Format::kJsonLines, false),
              ElementsAre("in:1 1", "bad line 2, column 7: expected a JSON value",
                          StartsWith("bad line 3, column 16: invalid @id value"),
                          "bad line 4, column 1: the JSON yields no triple", "in:5 5"));
}

TEST(EventsTest, ABadEventOfAStreamFailsAloneAndWhole) {
  const std::string bad = "<s:s> <s:p> \"open <e:b> .\n";
  const std::string good = Quad("2", "<e:b>");
  for (const std::string& middle : {bad, bad + good, good + bad, Cat(good, bad, bad, good)}) {
    EXPECT_THAT(
        EventsOf(Cat(Quad("1", "<e:a>"), middle, Quad("3", "<e:c>")), rdf::Format::kNQuads, true),
        ElementsAre("e:a 1", StartsWith("bad event e:b: line "), "e:c 3"))
        << middle;
  }
  for (const char* middle :
       {"<e:b> { :s :p 2 ; x:p 2 }", "<e:b> {\n:s :p 2 ;\n:q 'open .\n:s :p 2\n}",
        "<e:b> { :s :p 2 .", "<e:b> { :s :p 2", "<e:b> { :s }", "<e:b> :p { :s :p 2 }"}) {
    EXPECT_THAT(EventsOf(Cat("PREFIX : <s:>\n<e:a> { :s :p 1 }\n", middle, "\n<e:c> { :s :p 3 }\n"),
                         rdf::Format::kTriG, true),
                testing::UnorderedElementsAre("e:a 1", StartsWith("bad "), "e:c 3"))
        << middle;
  }
}

TEST(EventsTest, ABadGraphOfAFileFailsAloneWithAllItsPieces) {
  EXPECT_THAT(
      EventsOf(kScatteredQuads + "<a b> <s:p> <s:o> <e:a> .\n", rdf::Format::kNQuads, false),
      ElementsAre(StartsWith("bad event e:a: line 6"), "in 2 5", "_:b 3"));
  for (const char* bad : {"<s:b> { :s :p 2 ; x:p 2 }", "GRAPH :b { :s x:p 2 }", ":b {:s :p x:o}",
                          ":b {\n<a b> :p 2 .\n:s :p 2\n}", ":b { :s :p 2 .", ":b { :s }"}) {
    EXPECT_THAT(EventsOf(Cat("PREFIX : <s:>\n:b { :s :p 0 }\n:a { :s :p 1 }\n", bad,
                             "\n:c { :s :p 3 }\n:b { :s :p 4 }"),
                         rdf::Format::kTriG, false),
                ElementsAre(StartsWith("bad event s:b: line "), "s:a 1", "s:c 3"))
        << bad;
  }
}

TEST(EventsTest, AFileGivesNoEventIfAnErrorCouldBelongToAny) {
  for (const char* bad : {"<s:s> <s:p> .\n", "<a b> <s:p> <s:o> .\n", "<s:s> <s:p> \"cut"}) {
    EXPECT_THAT(EventsOf(kScatteredQuads + bad, rdf::Format::kNQuads, false),
                ElementsAre(StartsWith("failed line 6")))
        << bad;
  }
  for (const char* bad : {"x:b { :s :p 2 }", ":s :p 2, x:o .", ":b { :s x:p 2 } :a { :s :p 2 }",
                          "@prefix x <s:> .", ":b { :s :p '''open }"}) {
    EXPECT_THAT(EventsOf(Cat("PREFIX : <s:>\n:a { :s :p 1 }\n", bad, "\n:c { :s :p 3 }"),
                         rdf::Format::kTriG, false),
                ElementsAre(StartsWith("failed line ")))
        << bad;
  }
}

TEST(EventsTest, AFailedDocumentLeavesItsBatchAsItWas) {
  rdf::EventBatch batch;
  const rdf::ReadOptions turtle;
  EXPECT_OK(rdf::AppendEvent("<s:s> <s:p> 1 .", turtle, "a", batch));
  EXPECT_FALSE(rdf::AppendEvent("<s:s> <s:p> 2 . oops", turtle, "b", batch).ok());
  EXPECT_OK(rdf::AppendEvent("<s:s> <s:p> 3 .", turtle, "c", batch));
  Log log;
  EXPECT_OK(LogEvents(batch, log));
  EXPECT_THAT(log, ElementsAre("a 1", "c 3"));
  EXPECT_EQ(batch.triples.size(), 2);
}

TEST(EventsTest, AStreamHandsOverWhatHasEndedBeforeItWaits) {
  const struct {
    rdf::Format format;
    std::deque<std::string> pieces;
    Log log;
  } kCases[] = {
      {rdf::Format::kNQuads,
       {Quad("1", "<e:a>") + Quad("2", "<e:b>"), Quad("3", "<e:b>")},
       {"(wait)", "e:a 1", "(wait)", "e:b 2 3"}},
      {rdf::Format::kTriG,
       {"<e:a> { <s:s> <s:p> 1 }\n", "<e:b> { <s:s> <s:p> 2 .\n", "<s:s> <s:p> 3 }\n"},
       {"(wait)", "e:a 1", "(wait)", "(wait)", "e:b 2 3"}},
      {rdf::Format::kJsonLines,
       {"{\"a\": 1}\n{\"a\"", ": 2}\n"},
       {"(wait)", "in:1 1", "(wait)", "in:2 2"}},
  };
  for (const auto& [format, pieces, expected] : kCases) {
    Log log;
    SlowWriter writer(pieces, &log);
    ReadInto(log, writer, format, true);
    EXPECT_EQ(log, expected);
  }
}

TEST(EventsTest, ItMakesNoDifferenceHowTheBytesArrive) {
  const std::pair<rdf::Format, std::string> kCases[] = {
      {rdf::Format::kNQuads, "\xEF\xBB\xBF" + kScatteredQuads},
      {rdf::Format::kTriG,
       "\xEF\xBB\xBF<e:a> {\r\n<s:s> <s:p> '''é }\n\n''',\n8.\n}\n<s:s> <s:p> 2."},
      {rdf::Format::kTurtle, "<s:s> <s:p>\n\n1 ;\n x:p 2 ."},
  };
  for (const auto& [format, text] : kCases) {
    std::deque<std::string> bytes;
    for (const char byte : text) bytes.emplace_back(1, byte);
    SlowWriter writer(bytes, nullptr);
    EXPECT_EQ(EventsOf(writer, format, false), EventsOf(text, format, false));
  }
}

TEST(EventsTest, TheSpoolAgreesWithAMapInMemoryAndOnDisk) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const uint32_t ids = seed % 2 == 0 ? 30 : 1'000'000;
    rdf::EventSpool spool(seed % 3 * 2000);
    Log expected;
    std::map<std::string, size_t> positions;
    for (int batches = 0; batches < 20; ++batches) {
      rdf::EventBatch pieces;
      for (uint32_t n = random() % 5; n > 0; --n) {
        const std::string id = Cat("e:", random() % ids), object = Cat("o:", random() % 50);
        const rdf::TermId term = pieces.terms.Intern(rdf::OwnedTerm::Iri(object));
        pieces.triples.push_back({term, term, term});
        rdf::EndEventIn(pieces, id);
        if (positions.try_emplace(id, expected.size()).second) expected.push_back(id);
        Append(expected[positions[id]], " ", object);
      }
      ASSERT_OK(spool.Add(pieces));
    }
    Log log;
    ASSERT_OK(spool.Replay({.batch_size = 7},
                           [&](const rdf::EventBatch& batch) { return LogEvents(batch, log); }));
    ASSERT_THAT(log, ElementsAreArray(expected)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace owlpost::test
