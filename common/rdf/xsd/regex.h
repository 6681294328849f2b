#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace owlpost::xsd {

struct RegexOptions;

// An XPath regular expression (https://www.w3.org/TR/xpath-functions-31/#regex-syntax), run by RE2
// in time linear in the text. Thread-safe, and cheap to copy.
//
// It also takes some habits from other dialects: a leading (?i), any punctuation escaped, and \b
// and \B, for which words are made of ASCII letters, digits and _.
class Regex {
 public:
  // `flags` are any of "smixq". A wrong pattern is INVALID_ARGUMENT. One with a back-reference, or
  // too large for RE2, is UNIMPLEMENTED.
  static absl::StatusOr<Regex> Compile(std::string_view pattern, std::string_view flags);

  // For xsd:pattern, which must match the whole text, and in which ^ and $ are ordinary.
  static absl::StatusOr<Regex> CompileFacet(std::string_view pattern);

  bool Matches(std::string_view text) const;

  // Appends fn:replace's result to `out`. Returns false if the pattern matches the empty string, if
  // `replacement` is malformed, or as soon as `out` is longer than `max_size`.
  bool Replace(std::string_view text, std::string_view replacement, size_t max_size,
               std::string& out) const;

  // The most bytes that it may come to hold by running on text like this. Most hold far fewer.
  size_t MemoryLimit(std::string_view text) const;

 private:
  class Programs;

  explicit Regex(std::shared_ptr<const Programs> programs) : programs_(std::move(programs)) {}
  static absl::StatusOr<Regex> Make(std::string_view pattern, const RegexOptions& options);

  std::shared_ptr<const Programs> programs_;
};

}  // namespace owlpost::xsd
