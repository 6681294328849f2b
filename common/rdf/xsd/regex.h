#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace owlpost::xsd {

// An XPath regular expression (https://www.w3.org/TR/xpath-functions-31/#regex-syntax), run by RE2
// in time linear in the text. Thread-safe, and cheap to copy.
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

  // The size of the compiled program, in instructions.
  size_t cost() const;

 private:
  Regex(std::shared_ptr<const re2::RE2> program, bool literal)
      : program_(std::move(program)), literal_(literal) {}

  std::shared_ptr<const re2::RE2> program_;
  bool literal_;  // The q flag, under which a replacement is plain text too.
};

}  // namespace owlpost::xsd
