#pragma once

#include <cstddef>
#include <string_view>

#include "common/rdf/formats/reader.h"

namespace owlpost::rdf {

// Cuts text into tokens on its way to serd, to keep from it what it cannot cope with: deep nesting,
// which overflows its stack; NUL, which it skips; and labels such as `_:B1`, which it confuses with
// `_:b1`. A label that starts with `B` is given a second one. Spaces around `^^` and before a
// language tag, which it refuses, are left out.
class TurtleScanner {
 public:
  static constexpr int kMaxNesting = 256;

  explicit TurtleScanner(const ReadOptions& options);

  // Takes a token off `rest`, which ends with a whole line and is not empty, and returns the bytes
  // to give serd. If it returns none, `rest` starts at a fault that fault() describes.
  std::string_view Next(std::string_view& rest);

  std::string_view fault() const { return fault_; }

  // Whether the last token is a closing dot. serd needs a space before it, or it reads `8.` as the
  // string "8".
  bool ends_statement() const { return ends_statement_; }

  // The last byte so far that is no space and no part of a comment.
  char last_byte() const { return last_byte_; }

  bool in_braces() const { return in_braces_; }
  bool in_long_string() const { return long_quote_ != 0; }

 private:
  bool IsInsideLiteral(char next) const;
  size_t TokenLength(std::string_view& rest);
  size_t IriLength(std::string_view& rest);
  size_t StringLength(std::string_view rest);
  size_t LongStringLength(std::string_view& rest);
  size_t Refuse(std::string_view fault);

  bool line_based_;
  bool has_braces_;
  bool crlf_as_lf_;
  std::string_view fault_;
  char last_byte_ = '.';
  char long_quote_ = 0;  // The quote of the long string that is open.
  bool in_braces_ = false;
  bool ends_statement_ = false;
  bool repeats_letter_ = false;  // The next token is the rest of a label, from its `B` again.
  int depth_ = 0;
};

}  // namespace owlpost::rdf
