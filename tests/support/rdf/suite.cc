#include "tests/support/rdf/suite.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/str_split.h"
#include "common/base/strings.h"
#include "simdjson.h"
#include "tests/support/paths.h"

namespace owlpost::test {

const std::string& SuiteCase::operator[](std::string_view field) const {
  static const std::string kAbsent;
  const auto it = fields.find(field);
  return it == fields.end() ? kAbsent : it->second;
}

std::vector<SuiteCase> ReadSuite(std::string_view name) {
  const std::string text = ReadFile(SharedPath(Cat("suites/", name, ".jsonl")));
  simdjson::dom::parser parser;
  std::vector<SuiteCase> cases;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    SuiteCase& one = cases.emplace_back();
    const simdjson::dom::object object = parser.parse(line.data(), line.size());
    for (const auto [key, value] : object) {
      one.fields.emplace(key, value.is_string() ? std::string(value.get_string().value())
                                                : simdjson::minify(value));
    }
  }
  return cases;
}

void RunSuite(const std::vector<SuiteCase>& cases, const std::vector<KnownFailure>& known_failures,
              double minimum_rate, const CaseCheck& check) {
  ASSERT_FALSE(cases.empty());
  for (const KnownFailure& known : known_failures) {
    EXPECT_FALSE(known.reason.empty()) << known.id << " is listed with no reason";
    EXPECT_TRUE(std::ranges::any_of(cases, [&](const auto& one) { return one["id"] == known.id; }))
        << known.id << " is listed as failing, but there is no such case";
  }
  size_t passed = 0;
  for (const SuiteCase& one : cases) {
    const std::string& id = one["id"];
    const testing::AssertionResult result = check(one);
    const bool listed = std::ranges::count(known_failures, id, &KnownFailure::id) > 0;
    if (result) ++passed;
    if (result && listed) ADD_FAILURE() << id << " passes; take it off the list of failures";
    if (!result && !listed) ADD_FAILURE() << id << ": " << result.message();
  }
  std::cout << passed << " of " << cases.size() << " cases pass\n";
  EXPECT_GE(static_cast<double>(passed) / cases.size(), minimum_rate);
}

}  // namespace owlpost::test
