#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "common/rdf/formats/writer.h"
#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "tests/support/status.h"

namespace owlpost::wire {
namespace {

using ::testing::HasSubstr;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

// One statement whose object is term 3, as another language would build it.
v1::QuadBatch Statement(const std::string& object, const std::vector<uint32_t>& numbers) {
  v1::QuadBatch batch;
  for (const std::string& term : {"Iurn:s"s, "Iurn:p"s, object}) {
    AppendTerm(rdf::Term::FromBytes(term), *batch.mutable_terms());
  }
  batch.mutable_quads()->Add(numbers.begin(), numbers.end());
  return batch;
}

TEST(WireTest, QuadsSurviveTheTrip) {
  const auto read = rdf::ReadQuads(
      R"(<urn:s> <urn:p> "a\u0000b"@en, 007, "x"^^<urn:t>, _:b . <urn:g> { _:b <urn:p> "é" })",
      {.format = rdf::Format::kTriG});
  ASSERT_OK(read);
  v1::QuadBatch sent;
  Encode(*read, sent);
  const auto received = Decode(sent);
  ASSERT_OK(received);
  EXPECT_EQ(rdf::WriteNQuads(*received), rdf::WriteNQuads(*read));
}

TEST(WireTest, GivesEachTermItsOneSpelling) {
  const std::pair<std::string, std::string> kCases[] = {
      {"Thttp://www.w3.org/2001/XMLSchema#integer\0"s + "7", "i7"},
      {"Thttp://www.w3.org/2001/XMLSchema#string\0hi"s, "Shi"},
      {"Lpt-BR\0trem"s, "Lpt-br\0trem"s},
      {"Iurn:s", "Iurn:s"},
  };
  for (const auto& [sent, canonical] : kCases) {
    const auto batch = Decode(Statement(sent, {1, 2, 3, 0}));
    ASSERT_OK(batch);
    EXPECT_EQ(batch->quads[0].triple.o, batch->terms.Find(rdf::Term::FromBytes(canonical))) << sent;
  }
}

TEST(WireTest, SaysWhichStatementAndTermIsWrong) {
  const struct {
    std::string term;
    std::vector<uint32_t> numbers;
    const char* error;
  } kCases[] = {
      {"Irelative", {1, 2, 1, 0, 1, 2, 3, 0}, "statement 2: the object is term 3: "},
      {"S\xC0\x80", {1, 2, 3, 0}, "the object is term 3: "},
      {"", {1, 2, 3, 0}, "the object is term 3: "},
      {"?x", {1, 2, 3, 0}, "the object is term 3: "},
      {"Lno-nul", {1, 2, 3, 0}, "the object is term 3: "},
      {"Sx", {3, 2, 1, 0}, "term 3, \"x\", which cannot be a subject"},
      {"Bx", {1, 3, 1, 0}, "which cannot be a predicate"},
      {"Sx", {1, 2, 1, 3}, "which cannot be a graph"},
      {"Sx", {1, 2, 4, 0}, "terms are numbered from 1 to 3"},
      {"Sx", {0, 2, 3, 0}, "terms are numbered from 1 to 3"},
      {"Sx", {1, 2, 3}, "needs 4 term numbers"},
  };
  for (const auto& [term, numbers, error] : kCases) {
    const absl::Status status = Decode(Statement(term, numbers)).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << error;
    EXPECT_THAT(status.ToString(), HasSubstr(error));
  }
}

TEST(WireTest, RefusesSizesThatDisagreeWithTheData) {
  v1::QuadBatch batch = Statement("Sx", {1, 2, 3, 0});
  batch.mutable_terms()->set_sizes(2, 0xFFFFFFFF);
  EXPECT_THAT(Decode(batch).status().ToString(), HasSubstr("sizes add up to"));
}

}  // namespace
}  // namespace owlpost::wire
