#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Runs the public conformance suites in ../shared/suites.
namespace owlpost::test {

// One line of a suite.
struct SuiteCase {
  bool Has(std::string_view field) const { return fields.contains(field); }

  // A string's text, or any other value as JSON ("true", "[\"RL\"]"). Empty if it is absent.
  const std::string& operator[](std::string_view field) const;

  std::map<std::string, std::string, std::less<>> fields;
};

// `name` is the file's stem, such as "rdf-syntax".
std::vector<SuiteCase> ReadSuite(std::string_view name);

struct KnownFailure {
  std::string_view id;
  std::string_view reason;
};

using CaseCheck = std::function<testing::AssertionResult(const SuiteCase&)>;

// Checks every case and prints the score. The current test fails if a case that is not listed
// fails, if a listed case passes, does not exist or has no reason, or if the share of the cases
// that pass is below `minimum_rate`.
void RunSuite(const std::vector<SuiteCase>& cases, const std::vector<KnownFailure>& known_failures,
              double minimum_rate, const CaseCheck& check);

}  // namespace owlpost::test
