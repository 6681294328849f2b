#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace owlpost::xsd {

struct RegexOptions {
  static absl::StatusOr<RegexOptions> FromFlags(std::string_view flags);

  bool dot_matches_all = false;  // s
  bool multi_line = false;       // m
  bool ignore_case = false;      // i
  bool ignore_spaces = false;    // x
  bool literal = false;          // q
  bool facet = false;            // XSD's own dialect: it matches the whole text, with no anchors.
  bool ascii_text = false;       // The result need only be right for ASCII text.
};

// Roughly the size of a program, in ranges of characters.
struct RegexSize {
  RegexSize operator+(RegexSize other) const { return {ascii + other.ascii, full + other.full}; }
  RegexSize operator*(size_t times) const { return {ascii * times, full * times}; }

  size_t ascii = 1;  // For ASCII text.
  size_t full = 1;   // For any text.
};

struct RegexTranslation {
  // Every class and case variant is spelt out, so nothing depends on what RE2 means by them.
  std::string re2;

  RegexSize size;

  // Whether it can match a character outside ASCII.
  bool beyond_ascii = false;

  // Every match holds one of these, when the ASCII letters of both are in lower case. Empty if no
  // such texts are known. That may fail of a match with a Kelvin sign or a long s.
  std::vector<std::string> required_texts;
};

// Errors are those of Regex::Compile().
absl::StatusOr<RegexTranslation> TranslateRegex(std::string_view pattern,
                                                const RegexOptions& options);

}  // namespace owlpost::xsd
