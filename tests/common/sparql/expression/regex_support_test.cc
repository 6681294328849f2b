#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/strings.h"
#include "common/sparql/expression/regex_cache.h"
#include "common/sparql/expression/required_text.h"

namespace owlpost::sparql {
namespace {

TEST(RequiredTextTest, FindsTheLongestTextThatEveryMatchHolds) {
  const struct {
    const char *pattern, *flags, *required;
  } kCases[] = {
      {"^Door-\\d+ Opened$", "", " opened"},
      {"a(bc)d\\.e", "", "abcd.e"},
      {"colou?r", "", "colo"},
      {"x(ab){2}y+z", "", "xababy"},
      {"fire|smoke", "", "fire|smoke"},
      {"a(fire|smoke|)", "", "a"},
      {"(fire|smoke)s", "", "fire|smoke"},
      {"(fire|smoke) alarm", "", " alarm"},
      {"[Ff]ire", "", "fire"},
      {"École", "", "École"},
      {"École", "i", "cole"},
      {"Breakers", "i", "breakers"},
      {"a b c", "x", "abc"},
      {"a|b", "q", "a|b"},
      {"abc(", "", ""},
  };
  for (const auto& [pattern, flags, required] : kCases) {
    EXPECT_EQ(absl::StrJoin(RequiredTexts(pattern, flags), "|"), required) << pattern;
  }
}

TEST(RequiredTextTest, IsInEveryTextThatMatches) {
  std::mt19937 random(1);
  const auto string_of = [&](const std::vector<const char*>& parts, size_t most) {
    std::string text;
    for (size_t n = 1 + random() % most; n > 0; --n) text += parts[random() % parts.size()];
    return text;
  };
  int checked = 0;
  for (int round = 0; round < 8000; ++round) {
    const std::string pattern = string_of(
        {"a", "a", "B", "k", "é", "(", ")", "(aB)", "|", "?", "+", "*", "{2}", "[Aa]", "[ab]", "."},
        7);
    const char* flags = random() % 2 == 0 ? "i" : "";
    const absl::StatusOr<xsd::Regex> regex = xsd::Regex::Compile(pattern, flags);
    const std::vector<std::string> required = RequiredTexts(pattern, flags);
    for (int i = 0; i < 100 && regex.ok() && !required.empty(); ++i) {
      const std::string text = string_of({"a", "a", "A", "b", "B", "k", "K", "é", "É"}, 9);
      if (!regex->Matches(text)) continue;
      ++checked;
      const std::string lower = absl::AsciiStrToLower(text);
      ASSERT_TRUE(std::ranges::any_of(
          required, [&](const std::string& one) { return lower.find(one) != std::string::npos; }))
          << "/" << pattern << "/" << flags << " matches " << text;
    }
  }
  EXPECT_GT(checked, 10'000);
}

TEST(RegexCacheTest, KeepsTenThousandRegexes) {
  RegexCache cache;
  for (int i = 0; i < 10'000; ++i) cache.Find(Cat("^\\w+-", i, "$"), "i", "");
  EXPECT_EQ(cache.size(), 10'000);
}

TEST(RegexCacheTest, StaysWithinItsLimit) {
  RegexCache cache(size_t{1} << 20);
  for (int i = 0; i < 200; ++i) {
    const std::string text = Cat("n", i);
    ASSERT_TRUE(cache.Find(Cat("^", text, "$"), "", text)->Matches(text));
    ASSERT_LT(cache.size(), 30);
  }
}

}  // namespace
}  // namespace owlpost::sparql
