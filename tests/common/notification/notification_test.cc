#include <gmock/gmock.h>

#include "cli/output/notification_printer.h"
#include "common/notification/codec.h"
#include "common/notification/matches.h"
#include "owlpost/v1/notification.pb.h"
#include "tests/support/status.h"

namespace owlpost::notification {
namespace {

using cli::NotificationPrinter;
using ::testing::ElementsAre;

std::vector<rdf::Term> Terms(std::initializer_list<const char*> encoded) {
  std::vector<rdf::Term> terms;
  for (const char* bytes : encoded) terms.push_back(rdf::Term::FromBytes(bytes));
  return terms;
}

// A SELECT that was cut and has an unbound cell, a CONSTRUCT and an ASK, all about one event.
std::string SampleBatch() {
  const auto triples = Terms({"Iex:a", "Iex:p", "i1", "Iex:a", "Iex:q", "S\"x\""});
  const auto cells = Terms({"Iex:a", "d31.5", "", "Bb"});
  const std::string_view variables[] = {"s", "v"};
  const Result results[] = {{"hot", Form::kSelect, variables, 2, cells, {}, Cut::kAtRowLimit},
                            {.subscription = "made", .form = Form::kConstruct, .graph = triples},
                            {.subscription = "any", .form = Form::kAsk}};
  BatchEncoder batch;
  std::string bytes;
  Encode(Event{.id = "unused"}, bytes);
  batch.AddEvent(std::exchange(bytes, ""));
  Encode(Event{"urn:e", 7, 300, 1'500'000, triples}, bytes);
  const uint32_t event = batch.AddEvent(std::exchange(bytes, ""));
  for (uint32_t i = 0; i < 3; ++i) {
    Encode(results[i], bytes);
    batch.AddNotification(i, (uint64_t{1} << 35) + i, event, std::exchange(bytes, ""));
  }
  return batch.bytes();
}

std::string Printed(const std::string& batch, NotificationPrinter::Style style) {
  const std::pair<std::string, std::string> prefixes[] = {{"", "ex:"}};
  BatchDecoder decoder;
  EXPECT_OK(decoder.Decode(batch));
  std::string text;
  for (const Notification& one : decoder.notifications()) {
    NotificationPrinter(style).Append(one.event.id, one.result, prefixes, text);
  }
  return text;
}

TEST(CodecTest, WritesWhatProtobufReads) {
  v1::NotificationBatch batch;
  ASSERT_TRUE(batch.ParseFromString(SampleBatch()));
  ASSERT_EQ(batch.notifications_size(), 3);
  EXPECT_EQ(batch.events(1).ShortDebugString(),
            R"(id: "urn:e" knowledge_revision: 7 subscription_revision: 300 )"
            R"(accepted_micros: 1500000 payload: "Iex:a" payload: "Iex:p" payload: "i1" )"
            R"(payload: "" payload: "Iex:q" payload: "S\"x\"")");
  EXPECT_EQ(batch.notifications(0).ShortDebugString(),
            R"(sequence: 34359738368 event: 1 subscription: "hot" form: QUERY_FORM_SELECT )"
            R"(variables: "s" variables: "v" rows: 2 cells: "Iex:a" cells: "d31.5" cells: "" )"
            R"(cells: "Bb" cut: CUT_AT_ROW_LIMIT)");
  EXPECT_EQ(batch.notifications(1).form(), v1::QUERY_FORM_CONSTRUCT);
  EXPECT_EQ(batch.notifications(1).graph_size(), 6);
  EXPECT_EQ(batch.notifications(2).inbox(), 2);
}

TEST(CodecTest, ReadsWhatProtobufWritesAndSkipsUnknownFields) {
  v1::NotificationBatch batch;
  ASSERT_TRUE(batch.ParseFromString(SampleBatch()));
  const std::string unknown = "\xf8\x07\x05\xfa\x07\x02hi";
  EXPECT_EQ(Printed(batch.SerializeAsString() + unknown, NotificationPrinter::Style::kJson),
            Printed(SampleBatch(), NotificationPrinter::Style::kJson));
}

TEST(CodecTest, RefusesABatchThatIsCutShort) {
  const std::string whole = SampleBatch();
  BatchDecoder decoder;
  int refused = 0;
  for (size_t size = 0; size < whole.size(); ++size) {
    const std::string part = whole.substr(0, size);
    const bool ok = decoder.Decode(part).ok();
    EXPECT_EQ(ok, v1::NotificationBatch().ParseFromString(part)) << size;
    refused += !ok;
  }
  EXPECT_GT(refused, 100);
}

TEST(MatchesTest, RefusesAMatchWithNoEventOrCutShort) {
  std::string event, match;
  AppendMatchedEvent(9, "event", event);
  AppendMatch("inbox", "result", match);
  std::vector<std::string> seen;
  const auto note = [&](const Match& one) {
    seen.push_back(Cat(one.sequence, " ", one.event, " ", one.inbox, " ", one.result));
  };
  EXPECT_OK(ReadMatches(event + match, note));
  EXPECT_FALSE(ReadMatches(match, note).ok());
  EXPECT_FALSE(ReadMatches(event + match.substr(0, match.size() - 1), note).ok());
  EXPECT_THAT(seen, ElementsAre("9 event inbox result"));
}

TEST(NotificationPrinterTest, PrintsJsonLines) {
  EXPECT_EQ(
      Printed(SampleBatch(), NotificationPrinter::Style::kJson),
      R"({"subscription": "hot", "event": "urn:e", "bindings": [{"s": {"type": "uri", "value": )"
      R"("ex:a"}, "v": {"type": "literal", "value": "31.5", "datatype": )"
      R"("http://www.w3.org/2001/XMLSchema#decimal"}}, {"v": {"type": "bnode", "value": "b"}}], )"
      R"("cut": "rows"}
{"subscription": "made", "event": "urn:e", "graph": "<ex:a> <ex:p> )"
      R"(\"1\"^^<http://www.w3.org/2001/XMLSchema#integer> .\n<ex:a> <ex:q> \"\\\"x\\\"\" .\n"}
{"subscription": "any", "event": "urn:e", "bindings": []}
)");
}

TEST(NotificationPrinterTest, PrintsTables) {
  EXPECT_THAT(Printed(SampleBatch(), NotificationPrinter::Style::kTable),
              testing::ContainsRegex(
                  "^hot matched urn:e \\(cut at the limit of rows\\)\n.*\n:a +31.5\n +_:b\n\n"
                  "made matched urn:e\n:a :p 1 .\n.*\n\nany matched urn:e\n\n$"));
}

}  // namespace
}  // namespace owlpost::notification
