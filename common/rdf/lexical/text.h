#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"

// The rules for text that all RDF syntaxes share, and the places that their errors name.
namespace owlpost::rdf {

// Refuses overlong forms and surrogates.
bool IsUtf8(std::string_view text);

struct CodePoint {
  unsigned code = 0;
  size_t length = 0;  // In bytes; 0 if the text is empty or does not start with valid UTF-8.
};
CodePoint FirstCodePoint(std::string_view text);

// Turtle's LANGTAG, without the '@'.
bool IsLanguageTag(std::string_view tag);

// Turtle's BLANK_NODE_LABEL, without the "_:".
bool IsBlankLabel(std::string_view label);

// Drops a UTF-8 byte order mark. Text that starts as UTF-16 is an error that says so.
absl::Status SkipByteOrderMark(std::string_view& text);

// Users' text made fit for a message: valid UTF-8 with no control characters, and cut if long.
std::string Excerpt(std::string_view text);

// INVALID_ARGUMENT with "line L, column C: cause", for the byte at `offset` of `text`, whose first
// line has the number `first_line`. Columns count characters.
absl::Status ErrorAt(std::string_view text, size_t offset, std::string_view cause,
                     size_t first_line = 1);

// Stops a small document from expanding into huge terms through prefixes, entities or contexts.
class ExpansionBudget {
 public:
  static constexpr std::string_view kExceeded =
      "the document expands to over 200 times its size; shorten its prefixes or entities";

  void AddInput(size_t bytes) { left_ += static_cast<ptrdiff_t>(bytes) * 200; }

  // Returns false once the terms have outgrown the input.
  bool Spend(size_t bytes) { return (left_ -= static_cast<ptrdiff_t>(bytes)) >= 0; }

 private:
  ptrdiff_t left_ = ptrdiff_t{16} << 20;
};

}  // namespace owlpost::rdf
