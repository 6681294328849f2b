#include "common/rdf/xsd/regex.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/support/status.h"

namespace owlpost::xsd {
namespace {

TEST(RegexTest, MatchesAsXPathDoes) {
  const struct {
    const char *pattern, *flags, *matching, *other;
  } kCases[] = {
      {"^ab?c$", "", "ac", "ac\n"},
      {"^b$", "m", "a\nb\nc", "ab"},
      {"a.b", "", "aéb", "a\rb"},
      {"^a.b", "s", "a\nb", "ab"},
      {R"(^\d+$)", "", "٤٢", "4a"},
      {R"(^\w+$)", "", "été+1", "a_b"},
      {R"(^\s$)", "", "\t", "\f"},
      {R"(^\i\c*$)", "", "_a-1", "1a"},
      {R"(^[^\W\d]$)", "", "é", "7"},
      {"^[a-z-[aeiou]]+$", "", "rhythm", "rhyme"},
      {"^[^a-c-[x]]$", "", "y", "x"},
      {"^[-a+-]+$", "", "a-+", ","},
      {R"(^\p{IsGreek}\P{Lu}$)", "", "Ωa", "ΩA"},
      {R"(^\p{Lu}$)", "i", "A", "a"},
      {"^école [j-l]$", "i", "ÉCOLE \u212A", "ecole k"},
      {"^[^q]$", "i", "r", "Q"},
      {"(?i)abc", "", "ABC", "AB"},
      {"a b{1, 2} [ ]c", "x", "abb c", "a b c"},
      {"a.(b", "qi", "A.(B", "ax(b"},
      {R"(\bcat\b \/)", "", "a cat /", "bobcat /"},
      {"^(a|bc){2,}?$", "", "abca", "a"},
      {"^$", "", "", "a"},
      {R"(^\w{100}$|é)", "", "é", "ü"},
  };
  for (const auto& [pattern, flags, matching, other] : kCases) {
    SCOPED_TRACE(pattern);
    const absl::StatusOr<Regex> regex = Regex::Compile(pattern, flags);
    ASSERT_OK(regex);
    EXPECT_TRUE(regex->Matches(matching));
    EXPECT_FALSE(regex->Matches(other));
  }
}

TEST(RegexTest, CompilesLargeClassesOnlyWhenTheyAreNeeded) {
  for (const char* pattern :
       {R"(^\w{22}$)", R"(^\P{Ll}{22}$)", R"(^(.{22}){1,45}$)", R"(^[^a]{22,1000}$)"}) {
    std::string text;
    for (int i = 0; i < 22; ++i) text += "É";
    EXPECT_TRUE(Regex::Compile(pattern, "")->Matches(text)) << pattern;
  }
}

TEST(RegexTest, AFacetMatchesTheWholeText) {
  const Regex regex = *Regex::CompileFacet("a|$b+");
  EXPECT_TRUE(regex.Matches("$bb"));
  EXPECT_FALSE(regex.Matches("aa"));
}

TEST(RegexTest, SaysWhyItRefusesAPattern) {
  constexpr auto kWrong = absl::StatusCode::kInvalidArgument;
  constexpr auto kUnsupported = absl::StatusCode::kUnimplemented;
  const struct {
    std::string pattern;
    absl::StatusCode code;
    const char* message;
  } kCases[] = {
      {"ab)", kWrong, "near character 2: ')' has no '('"},
      {"(a", kWrong, "'(' has no ')'"},
      {"[a", kWrong, "'[' has no ']'"},
      {"[]", kWrong, "empty"},
      {"[z-a]", kWrong, "backwards"},
      {"*a", kWrong, "nothing to repeat"},
      {"a{2,1}", kWrong, "n <= m"},
      {"a\\", kWrong, "expected a character"},
      {R"(\y)", kWrong, "no such escape"},
      {R"(\p{Nope})", kWrong, "a category or a block"},
      {R"((a)\1)", kUnsupported, "back-references"},
      {"a(?=b)", kUnsupported, "look-around"},
      {"a{1001}", kUnsupported, "over 1000"},
      {"(a{100}){100}", kUnsupported, "over 1000"},
      {R"(\w{1000})", kUnsupported, "this large"},
      {std::string(100'000, '('), kUnsupported, "nested"},
  };
  for (const auto& [pattern, code, message] : kCases) {
    const absl::Status status = Regex::Compile(pattern, "").status();
    EXPECT_EQ(status.code(), code) << message;
    EXPECT_THAT(status.ToString(), testing::HasSubstr(message));
  }
  EXPECT_EQ(Regex::Compile("a", "g").status().code(), kWrong);
}

}  // namespace
}  // namespace owlpost::xsd
