// JSON-LD and plain JSON, beyond what the W3C's suite covers.

#include <memory>
#include <string>
#include <vector>

#include "common/rdf/jsonld/context_cache.h"
#include "tests/common/rdf/formats/reading.h"
#include "tests/support/status.h"

namespace owlpost::test {
namespace {

using rdf::jsonld::ContextCache;
using rdf::jsonld::FixedContexts;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const rdf::ReadOptions kPlainJson = {
    .format = rdf::Format::kJsonLd,
    .base = "http://example.org/",
    .contexts = {R"({"@vocab": "http://example.org/", "id": "@id"})"}};

TEST(JsonTest, NumbersTakeJsonLdsFormsAndLoseNoDigit) {
  const std::pair<const char*, const char*> kCases[] = {
      {"38", "38"},
      {"38.0", "38"},
      {"-0.0", "0"},
      {"38.5", "3.85E1"},
      {"0.1", "1.0E-1"},
      {"0.30000000000000004", "3.0000000000000004E-1"},
      {"1e21", "1.0E21"},
      {"9007199254740993", "9007199254740993"},
      {"18446744073709551615", "18446744073709551615"},
      {"-99999999999999999999", "-99999999999999999999"},
  };
  for (const auto& [json, turtle] : kCases) {
    EXPECT_TRUE(ReadsAs(Cat(R"({"n": )", json, "}"), kPlainJson, Cat("[] :n ", turtle, " .")));
  }
}

TEST(JsonTest, PlainJsonTakesTheGivenContextBeforeItsOwn) {
  EXPECT_TRUE(ReadsAs(
      R"({"@context": {"b": "urn:b"}, "id": "s", "a": [1, {"b": true}], "none": null, "no": []})",
      kPlainJson, ":s :a 1, [ <urn:b> true ] ."));
}

TEST(JsonTest, AKeyMeansWhatEachContextSays) {
  for (const std::string name : {"p", "q", "p"}) {
    EXPECT_TRUE(ReadsAs(Cat(R"({"@context": {"k": ")", name, R"("}, "k": 1})"), kPlainJson,
                        Cat("[] :", name, " 1 .")));
  }
}

TEST(JsonTest, ReportsWhatItDrops) {
  std::vector<std::string> warnings;
  const rdf::ReadOptions options = {
      .format = rdf::Format::kJsonLd,
      .contexts = {R"({"kept": "urn:kept", "unwanted": null})"},
      .warn = [&](std::string_view message) { warnings.emplace_back(message); }};
  EXPECT_TRUE(ReadsAs(R"({"kept": [1, {"@id": "a b"}, {"@value": "x", "@language": "en GB"}],
                          "colour": "red", "unwanted": 2})",
                      options, "[] <urn:kept> 1 ."));
  EXPECT_THAT(warnings, ElementsAre("the key \"colour\" is dropped: the context does not define it",
                                    StartsWith("statements about \"a b\" are dropped"),
                                    StartsWith("text in the language \"en GB\" is dropped")));
}

TEST(JsonTest, ADocumentWithNoTripleIsAnError) {
  for (const char* text : {"{}", "[]", "7", R"({"id": "s"})", R"({"a": null})"}) {
    EXPECT_EQ(RefusalOf(text, kPlainJson), "line 1, column 1: the JSON yields no triple") << text;
  }
  EXPECT_THAT(RefusalOf(R"({"a": 1})", {rdf::Format::kJsonLd}),
              HasSubstr("plain JSON needs a context (--context)"));
}

TEST(JsonTest, SaysWhereAndWhyItRefusesADocument) {
  const std::pair<std::string, const char*> kCases[] = {
      {"", "line 1, column 1: the JSON ends too soon"},
      {"{\"a\": [1,\n", "line 1, column 10: the JSON ends too soon"},
      {"{\"é\": 1,\n}", "line 2, column 1: JSON allows no comma before '}'"},
      {"{'a': 1}", "line 1, column 2: expected a key in double quotes"},
      {R"({"a": NaN})", "line 1, column 7: JSON has no NaN"},
      {"{ // A note\n}", "line 1, column 3: JSON has no comments"},
      {"[", "line 1, column 2: the JSON ends too soon; JSON Lines has"},
      {R"({"a": 1e999})", "line 1, column 7: the number is too large"},
      {"{\"a\": \"caf\xE9\"}", "line 1, column 11: the text is not valid UTF-8"},
      {R"({"a": "\ud800"})", "line 1, column 14: half of a surrogate pair"},
      {"{\"a\": 1}\n{\"a\": 2}", "line 2, column 1: more follows the JSON value"},
      {Repeat("[", 100'000), "line 1, column 257: the JSON is nested over 256 deep"},
      {"{\"a\": {\"b\": 1,\n  \"id\": 7}}", "line 2, column 3: invalid @id value"},
      {R"({"a": 1, "@list": []})", "line 1, column 10: invalid set or list object"},
      {R"({"a": 1, "@context": {"b": 2}})", "line 1, column 10: invalid term definition"},
  };
  for (const auto& [text, error] : kCases) {
    EXPECT_THAT(RefusalOf(text, kPlainJson), StartsWith(error));
  }
}

TEST(JsonTest, RefusesAContextThatExpandsOutOfAllProportion) {
  std::string text = Cat(R"({"@context": {"@base": "s:/)", std::string(65'000, 'x'),
                         R"(/", "p": {"@type": "@id"}}, "p": ["0")");
  for (int n = 1; n < 10'000; ++n) Append(text, ",\"", n, "\"");
  EXPECT_THAT(RefusalOf(text + "]}", kPlainJson), HasSubstr("expands to over 200 times its size"));
}

class RemoteContextTest : public testing::Test {
 protected:
  static std::string Using(std::string_view context) {
    return Cat(R"({"@context": )", context, R"(, "k": 1})");
  }

  ContextCache cache_{std::make_shared<FixedContexts>(FixedContexts::Documents{
      {"s:/a/base", R"({"@context": {"@base": "s:/ignored", "k": "urn:k"}})"},
      {"s:/a/outer", R"({"@context": ["base", {"other": "urn:other"}]})"},
      {"s:/a/loop", R"({"@context": "loop"})"},
      {"s:/a/cut", R"({"@context": {"k": "urn)"}})};
  const rdf::ReadOptions options_ = {.format = rdf::Format::kJsonLd, .context_cache = &cache_};
};

TEST_F(RemoteContextTest, ComesFromTheResolver) {
  for (const char* context : {R"("s:/a/base")", R"("s:/a/outer")", R"({"@import": "s:/a/base"})"}) {
    EXPECT_TRUE(ReadsAs(Using(context), options_, "[] <urn:k> 1 .")) << context;
  }
  EXPECT_THAT(RefusalOf(Using(R"("s:/a/loop")"), options_), HasSubstr("includes itself"));
}

TEST_F(RemoteContextTest, AnUnknownOneNamesTheCommandThatRegistersIt) {
  EXPECT_THAT(RefusalOf(Using(R"("https://example.org/c")"), options_),
              testing::AllOf(StartsWith("line 1, column 2: unknown context"),
                             HasSubstr("`owlpost context put https://example.org/c FILE`")));
  EXPECT_THAT(RefusalOf(Using(R"("https://example.org/c;d")"), options_),
              HasSubstr("`owlpost context put URL FILE`"));
}

TEST_F(RemoteContextTest, ABrokenOneIsRefusedEveryTime) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(RefusalOf(Using(R"("s:/a/cut")"), options_),
                HasSubstr("context <s:/a/cut>: line 1, column 24: the JSON ends too soon"));
  }
}

TEST_F(RemoteContextTest, ARelativeVocabularyFollowsEachDocumentsBase) {
  for (const std::string base : {"s:/one/", "s:/two/"}) {
    rdf::ReadOptions options = options_;
    options.base = base;
    EXPECT_TRUE(ReadsAs(Using(R"({"@vocab": ""})"), options, Cat("[] <", base, "k> 1 .")));
  }
}

}  // namespace
}  // namespace owlpost::test
