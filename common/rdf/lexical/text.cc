#include "common/rdf/lexical/text.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/status.h"
#include "simdjson.h"

namespace owlpost::rdf {
namespace {

// PN_CHARS_U and the digits.
bool StartsLabel(unsigned code) {
  constexpr std::pair<unsigned, unsigned> kLetters[] = {
      {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x2FF},    {0x370, 0x37D},
      {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x2070, 0x218F}, {0x2C00, 0x2FEF},
      {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF}};
  if (code < 0x80) return absl::ascii_isalnum(code) || code == '_';
  return std::ranges::any_of(
      kLetters, [code](const auto& range) { return code >= range.first && code <= range.second; });
}

bool ContinuesLabel(unsigned code) {
  return StartsLabel(code) || code == '-' || code == '.' || code == 0xB7 ||
         (code >= 0x300 && code <= 0x36F) || code == 0x203F || code == 0x2040;
}

}  // namespace

bool IsUtf8(std::string_view text) {
  // Most terms are short and ASCII, and this costs less than starting the vector code.
  if (text.size() < 64 && std::ranges::all_of(text, absl::ascii_isascii)) return true;
  return simdjson::validate_utf8(text);
}

CodePoint FirstCodePoint(std::string_view text) {
  if (text.empty()) return {};
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto size = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t length = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, length, size, code);  // NOLINT(bugprone-*): the macro is ICU's.
  if (code < 0) return {};
  return {static_cast<unsigned>(code), static_cast<size_t>(length)};
}

bool IsLanguageTag(std::string_view tag) {
  bool in_first_part = true;
  char previous = '-';
  for (const char c : tag) {
    if (c == '-' && previous != '-') {
      in_first_part = false;
    } else if (!(in_first_part ? absl::ascii_isalpha(c) : absl::ascii_isalnum(c))) {
      return false;
    }
    previous = c;
  }
  return previous != '-';
}

bool IsBlankLabel(std::string_view label) {
  if (label.ends_with('.') || !StartsLabel(FirstCodePoint(label).code)) return false;
  while (!label.empty()) {
    const auto [code, length] = FirstCodePoint(label);
    if (!ContinuesLabel(code)) return false;
    label.remove_prefix(length);
  }
  return true;
}

absl::Status SkipByteOrderMark(std::string_view& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const bool has_wide_ascii = text.size() >= 4 && text[1] == '\0' && text[3] == '\0';
  if (has_wide_ascii || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return ErrorAt(text, 0, "the text is UTF-16; save it as UTF-8");
  }
  return absl::OkStatus();
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kLongest = 160;
  std::string out;
  while (!text.empty() && out.size() < kLongest) {
    const auto [code, length] = FirstCodePoint(text);
    const bool printable = code >= ' ' && (code < 0x7F || code >= 0xA0);
    if (printable) {
      out += text.substr(0, length);
    } else {
      absl::StrAppendFormat(&out, "\\x%02X", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(printable ? length : 1);
  }
  return text.empty() ? out : out + "...";
}

absl::Status ErrorAt(std::string_view text, size_t offset, std::string_view cause,
                     size_t first_line) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view in_line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return InvalidArgument("line ", first_line + std::ranges::count(before, '\n'), ", column ",
                         std::ranges::count_if(in_line, starts_character) + 1, ": ", cause);
}

}  // namespace owlpost::rdf
