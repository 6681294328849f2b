#include "common/sparql/parse/lexer.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::sparql {
namespace {

// Classes of character, as bits.
constexpr uint8_t kLetter = 1;         // PN_CHARS_BASE
constexpr uint8_t kVariableStart = 2;  // PN_CHARS_U, or a digit
constexpr uint8_t kVariablePart = 4;
constexpr uint8_t kNamePart = 8;  // PN_CHARS
constexpr uint8_t kIriPart = 16;
constexpr uint8_t kAnyText = 32;

constexpr uint8_t ClassesOf(int32_t c) {
  constexpr std::pair<int32_t, int32_t> kLetters[] = {
      {'A', 'Z'},       {'a', 'z'},       {0xC0, 0xD6},     {0xD8, 0xF6},      {0xF8, 0x2FF},
      {0x370, 0x37D},   {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x2070, 0x218F},  {0x2C00, 0x2FEF},
      {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF}};
  constexpr uint8_t kContinues = kVariablePart | kNamePart | kIriPart | kAnyText;
  for (const auto& [first, last] : kLetters) {
    if (c >= first && c <= last) return kLetter | kVariableStart | kContinues;
  }
  if (c == '_' || (c >= '0' && c <= '9')) return kVariableStart | kContinues;
  if (c == 0xB7 || (c >= 0x300 && c <= 0x36F) || c == 0x203F || c == 0x2040) return kContinues;
  if (c == '-') return kNamePart | kIriPart | kAnyText;
  const bool ends_iri =
      c <= ' ' || (c < 128 && std::string_view("<>\"{}|^`\\").find(c) != std::string_view::npos);
  return ends_iri ? kAnyText : kIriPart | kAnyText;
}

// Zero for the bytes of longer characters.
constexpr std::array<uint8_t, 256> kAsciiClasses = [] {
  std::array<uint8_t, 256> classes = {};
  for (int c = 0; c < 128; ++c) classes[c] = ClassesOf(c);
  return classes;
}();

// Reads \uXXXX or \UXXXXXXXX from the start of `text`. Returns its length, or 0 if it is wrong.
size_t ReadCodePoint(std::string_view text, uint32_t& code) {
  const size_t length = text.starts_with("\\u") ? 6 : 10;
  if (text.size() < length || (length == 10 && text[1] != 'U')) return 0;
  const char* end = text.data() + length;
  const bool is_hex = std::from_chars(text.data() + 2, end, code, 16).ptr == end;
  return is_hex && code <= 0x10FFFF && !U_IS_SURROGATE(code) ? length : 0;
}

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

Token Lexer::Take(uint8_t kind, const char* text_begin, const char* text_end, const char* next) {
  const Token token = {.kind = kind, .start = at_, .text = {text_begin, text_end}};
  at_ = next;
  return token;
}

Token Lexer::Error(const char* where, std::string_view cause) {
  Stop();
  return {.kind = Token::kError, .start = where, .text = cause};
}

void Lexer::SkipSpace() {
  for (; at_ < end_; ++at_) {
    if (*at_ == '#') {
      while (at_ + 1 < end_ && at_[1] != '\n' && at_[1] != '\r') ++at_;
    } else if (*at_ != ' ' && *at_ != '\n' && *at_ != '\t' && *at_ != '\r') {
      return;
    }
  }
}

// Like the other Skip functions, returns `at` if there is nothing to skip.
const char* Lexer::SkipCharacter(const char* at, uint8_t classes) const {
  if (at >= end_) return at;
  if (absl::ascii_isascii(*at)) return (kAsciiClasses[*at] & classes) != 0 ? at + 1 : at;
  const auto [code, length] = rdf::FirstCodePoint({at, end_});
  return (ClassesOf(code) & classes) != 0 ? at + length : at;
}

const char* Lexer::SkipName(const char* at, uint8_t classes) const {
  while (true) {
    while (at < end_ && (kAsciiClasses[static_cast<uint8_t>(*at)] & classes) != 0) ++at;
    if (absl::ascii_isascii(Peek(at))) return at;
    const char* next = SkipCharacter(at, classes);
    if (next == at) return at;
    at = next;
  }
}

// Dots may come within the name, but not at its end.
const char* Lexer::SkipDottedName(const char* at) const {
  at = SkipName(at, kNamePart);
  while (Peek(at) == '.') {
    const char* after_dots = at;
    while (Peek(after_dots) == '.') ++after_dots;
    const char* next = SkipName(after_dots, kNamePart);
    if (next == after_dots) break;
    at = next;
  }
  return at;
}

const char* Lexer::SkipLocalEscape(const char* at) const {
  if (Peek(at) == '%') {
    return absl::ascii_isxdigit(Peek(at + 1)) && absl::ascii_isxdigit(Peek(at + 2)) ? at + 3 : at;
  }
  return Peek(at) == '\\' && IsOneOf(Peek(at + 1), "_~.-!$&'()*+,;=/?#@%") ? at + 2 : at;
}

const char* Lexer::SkipDigits(const char* at) const {
  while (absl::ascii_isdigit(Peek(at))) ++at;
  return at;
}

const char* Lexer::SkipExponent(const char* at) const {
  if (Peek(at) != 'e' && Peek(at) != 'E') return at;
  const char* digits = at + (Peek(at + 1) == '+' || Peek(at + 1) == '-' ? 2 : 1);
  return absl::ascii_isdigit(Peek(digits)) ? SkipDigits(digits) : at;
}

Token Lexer::IriOrLess() {
  const char* at = SkipName(at_ + 1, kIriPart);
  const bool escaped = Peek(at) == '\\';
  while (Peek(at) == '\\') {
    uint32_t code = 0;
    const size_t length = ReadCodePoint({at, end_}, code);
    if (length == 0 || (ClassesOf(code) & kIriPart) == 0) {
      return Error(at, "this escape is not allowed in an IRI; write the character as %XX");
    }
    at = SkipName(at + length, kIriPart);
  }
  if (Peek(at) != '>') {
    return Peek(at_ + 1) == '=' ? Symbol(Token::kLessOrEqual, 2) : Symbol('<', 1);
  }
  Token token = Take(Token::kIri, at_ + 1, at, at + 1);
  token.escaped = escaped;
  return token;
}

Token Lexer::String() {
  const char quote = *at_;
  const auto has_three = [&](const char* at) {
    return Peek(at + 1) == quote && Peek(at + 2) == quote;
  };
  const int quotes = has_three(at_) ? 3 : 1;
  bool escaped = false;
  const char* at = at_ + quotes;
  while (Peek(at) != quote || (quotes == 3 && !has_three(at))) {
    if (at >= end_ || (quotes == 1 && (*at == '\n' || *at == '\r'))) {
      return Error(at_, "unterminated string; close it, or use three quotes to span lines");
    }
    const char* next = SkipCharacter(at, kAnyText);
    if (next == at) return Error(at, "this string is not UTF-8; save the query as UTF-8");
    if (*at == '\\') {
      escaped = true;
      uint32_t code = 0;
      next = at + (IsOneOf(Peek(at + 1), "tbnrf\"'\\") ? 2 : ReadCodePoint({at, end_}, code));
      if (next == at) return Error(at, "wrong escape in a string; write \\\\ for a backslash");
    }
    at = next;
  }
  Token token = Take(Token::kString, at_ + quotes, at, at + quotes);
  token.escaped = escaped;
  return token;
}

Token Lexer::NumberOrSymbol() {
  const char* digits = at_ + (*at_ == '+' || *at_ == '-' ? 1 : 0);
  const char* at = SkipDigits(digits);
  uint8_t kind = Token::kInteger;
  if (Peek(at) == '.' &&
      (absl::ascii_isdigit(Peek(at + 1)) || (at > digits && SkipExponent(at + 1) > at + 1))) {
    kind = Token::kDecimal;
    at = SkipDigits(at + 1);
  }
  if (at == digits) return Symbol(*at_, 1);
  const char* end = SkipExponent(at);
  return Take(end > at ? uint8_t{Token::kDouble} : kind, at_, end, end);
}

Token Lexer::VariableOrSymbol() {
  const char* second = SkipCharacter(at_ + 1, kVariableStart);
  if (second == at_ + 1) return Symbol(*at_, 1);
  const char* end = SkipName(second, kVariablePart);
  return Take(Token::kVariable, at_ + 1, end, end);
}

Token Lexer::Language() {
  const char* at = at_ + 1;
  while (absl::ascii_isalpha(Peek(at))) ++at;
  if (at == at_ + 1) return Error(at_, "expected a language tag after '@'");
  while (Peek(at) == '-' && absl::ascii_isalnum(Peek(at + 1))) {
    for (++at; absl::ascii_isalnum(Peek(at));) ++at;
  }
  return Take(Token::kLanguage, at_ + 1, at, at);
}

Token Lexer::Blank() {
  if (Peek(at_ + 1) != ':' || SkipCharacter(at_ + 2, kVariableStart) == at_ + 2) {
    return Error(at_, "expected a blank node such as _:name");
  }
  const char* end = SkipDottedName(at_ + 2);
  return Take(Token::kBlank, at_ + 2, end, end);
}

Token Lexer::WordOrPrefixedName() {
  if (SkipCharacter(at_, kLetter) == at_) {
    if (absl::ascii_isgraph(*at_)) return Symbol(*at_, 1);
    return Error(at_, "unexpected character, perhaps a no-break space or a curly quote; retype it");
  }
  const char* end = SkipDottedName(at_);
  if (Peek(end) == ':') return PrefixedName(end);
  end = std::find_if(at_, end, [](char c) { return c == '.' || c == '-'; });
  return Take(Token::kWord, at_, end, end);
}

Token Lexer::PrefixedName(const char* colon) {
  const char* end = colon + 1;
  bool escaped = false;
  for (const char* at = end;;) {
    const bool first = at == colon + 1;
    const char* next = at;
    if (!first || SkipCharacter(at, kVariableStart) > at) next = SkipName(at, kNamePart);
    if (next == at) next = Peek(at) == ':' ? at + 1 : SkipLocalEscape(at);
    if (next > at) {
      escaped |= *at == '\\';
      at = end = next;
    } else if (!first && Peek(at) == '.') {
      ++at;
    } else {
      break;
    }
  }
  Token token = Take(Token::kPrefixedName, at_, end, end);
  token.escaped = escaped;
  return token;
}

Token Lexer::Next() {
  SkipSpace();
  if (at_ == end_) return Symbol(Token::kEnd, 0);
  const auto pair_or_single = [&](char second, uint8_t kind) {
    return Peek(at_ + 1) == second ? Symbol(kind, 2) : Symbol(*at_, 1);
  };
  switch (*at_) {
    case '<':
      return IriOrLess();
    case '"':
    case '\'':
      return String();
    case '?':
    case '$':
      return VariableOrSymbol();
    case '+':
    case '-':
    case '.':
      return NumberOrSymbol();
    case '@':
      return Language();
    case '_':
      return Blank();
    case ':':
      return PrefixedName(at_);
    case '&':
      return pair_or_single('&', Token::kAnd);
    case '|':
      return pair_or_single('|', Token::kOr);
    case '!':
      return pair_or_single('=', Token::kNotEqual);
    case '>':
      return pair_or_single('=', Token::kGreaterOrEqual);
    case '^':
      return pair_or_single('^', Token::kCarets);
    default:
      return absl::ascii_isdigit(*at_) ? NumberOrSymbol() : WordOrPrefixedName();
  }
}

void AppendUnescaped(std::string_view text, std::string& out) {
  constexpr std::string_view kLetters = "tbnrf";
  for (size_t slash = 0; (slash = text.find('\\')) != std::string_view::npos;) {
    out.append(text.substr(0, slash));
    text.remove_prefix(slash);
    uint32_t code = 0;
    if (const size_t length = ReadCodePoint(text, code); length > 0) {
      char bytes[U8_MAX_LENGTH];
      size_t size = 0;
      U8_APPEND_UNSAFE(bytes, size, code);
      out.append(bytes, size);
      text.remove_prefix(length);
    } else {
      const size_t letter = kLetters.find(text[1]);
      out += letter == std::string_view::npos ? text[1] : "\t\b\n\r\f"[letter];
      text.remove_prefix(2);
    }
  }
  out.append(text);
}

}  // namespace owlpost::sparql
