#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace owlpost::sparql {

struct Token {
  // A one-character symbol is its own character, as in `token.kind == '{'`.
  enum Kind : uint8_t {
    kEnd = 128,
    kError,  // `text` says what is wrong.
    kWord,   // A keyword, if it is anything.
    kIri,
    kPrefixedName,
    kBlank,
    kVariable,
    kString,
    kLanguage,
    kInteger,
    kDecimal,
    kDouble,
    kAnd,
    kOr,
    kNotEqual,
    kLessOrEqual,
    kGreaterOrEqual,
    kCarets,
  };

  bool is_number() const { return kind >= kInteger && kind <= kDouble; }

  uint8_t kind = kEnd;
  bool escaped = false;  // Whether `text` has a backslash.
  const char* start = nullptr;
  std::string_view text;  // Without its <>, quotes, "?", "@" or "_:".
};

// Splits a text into the terminals of https://www.w3.org/TR/sparql11-query/#grammar. As in Turtle,
// \u escapes work in IRIs and strings only. Copy it to look ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  Token Next();

  // Just past the last token.
  const char* position() const { return at_; }

  // Makes every later token kEnd.
  void Stop() { at_ = end_; }

 private:
  char Peek(const char* at) const { return at < end_ ? *at : '\0'; }
  Token Take(uint8_t kind, const char* text_begin, const char* text_end, const char* next);
  Token Symbol(uint8_t kind, int length) { return Take(kind, at_, at_ + length, at_ + length); }
  Token Error(const char* where, std::string_view cause);

  void SkipSpace();
  const char* SkipCharacter(const char* at, uint8_t classes) const;
  const char* SkipName(const char* at, uint8_t classes) const;
  const char* SkipDottedName(const char* at) const;
  const char* SkipLocalEscape(const char* at) const;
  const char* SkipDigits(const char* at) const;
  const char* SkipExponent(const char* at) const;

  Token IriOrLess();
  Token String();
  Token NumberOrSymbol();
  Token VariableOrSymbol();
  Token Language();
  Token Blank();
  Token WordOrPrefixedName();
  Token PrefixedName(const char* colon);

  const char* at_;
  const char* end_;
};

// Appends the text of a token with its escapes replaced.
void AppendUnescaped(std::string_view text, std::string& out);

}  // namespace owlpost::sparql
