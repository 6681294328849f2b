#include <gmock/gmock.h>

#include "sdk/cpp/client.h"
#include "tests/support/server/test_server.h"
#include "tests/support/status.h"

namespace owlpost::client {
namespace {

TEST(ClientExplainTest, ReadsADocumentWithTheServersContextsAndRefusesWhatIsWrong) {
  const test::TestServer server;
  const Client client = Client::Connect({server.address(), absl::Minutes(1)}).value();
  ASSERT_OK(client.PutContext("urn:context", R"({"@context": {"unit": "urn:unit"}})"));
  const Subscription values = {.query = "SELECT ?v { ?o <urn:value> ?v }"};
  const absl::StatusOr<Explanation> miss =
      client.Explain(values, Document{.id = "e1",
                                      .format = Document::Format::kJsonLd,
                                      .content = R"({"unit": "C", "value": 7})",
                                      .context_url = "urn:context"});
  ASSERT_OK(miss);
  EXPECT_FALSE(miss->fires);
  EXPECT_EQ(miss->causes.at(0).kind, "dropped-key");

  const Document event = {.id = "e2", .content = "<urn:o> <urn:value> 7 ."};
  EXPECT_EQ(client.Explain(values, event).value().rows.at(0).at(0).term().text(), "7");
  const struct {
    absl::Status status;
    absl::StatusCode code;
    const char* message;
  } kRefusals[] = {
      {client.Explain({}, event).status(), absl::StatusCode::kInvalidArgument, "give a query"},
      {client.Explain({.name = "gone"}, event).status(), absl::StatusCode::kNotFound, "gone"},
      {client.Explain({.query = "ASK {"}, event).status(), absl::StatusCode::kInvalidArgument,
       "line 1"},
      {client.Explain(values, Document{.id = "e3", .content = "<urn:o> ."}).status(),
       absl::StatusCode::kInvalidArgument, "event e3: line 1"},
      {client.Explain(values, rdf::EventBatch()).status(), absl::StatusCode::kInvalidArgument,
       "one event"},
  };
  for (const auto& [status, code, message] : kRefusals) {
    EXPECT_EQ(status.code(), code) << status;
    EXPECT_THAT(status.ToString(), testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace owlpost::client
