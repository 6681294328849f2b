#include "common/rdf/formats/turtle_scanner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"

namespace owlpost::rdf {
namespace {

bool StartsName(char c) {
  return absl::ascii_isalpha(c) || c == ':' || c == '_' || !absl::ascii_isascii(c);
}

// Of a prefixed name, a blank node label or a keyword. None ends in a bare dot.
size_t NameLength(std::string_view rest) {
  size_t length = 1;
  for (size_t at = 1; at < rest.size(); ++at) {
    const char c = rest[at];
    if (c == '.') continue;
    if (c == '\\' && at + 1 < rest.size()) {
      ++at;
    } else if (!StartsName(c) && !absl::ascii_isdigit(c) && c != '-' && c != '%') {
      break;
    }
    length = at + 1;
  }
  return length;
}

// Whether the dot that starts `rest` is that of .5 or 1.e3.
bool IsDecimalPoint(std::string_view rest) {
  size_t digit = 1;
  if (rest.starts_with(".e") || rest.starts_with(".E")) {
    digit = rest.find_first_not_of("+-", 2);
  }
  return digit < rest.size() && absl::ascii_isdigit(rest[digit]);
}

// Of a number or a language tag, whose letters start no name.
size_t WordLength(std::string_view rest) {
  size_t at = 1;
  while (at < rest.size() && (absl::ascii_isalnum(rest[at]) || rest[at] == '-')) ++at;
  return at;
}

bool IsXmlRoot(std::string_view rest) {
  const size_t end = rest.starts_with("<rdf:") ? rest.find_first_of(" \r\n>") : rest.npos;
  return end != rest.npos && rest[end] != '>';
}

std::string_view DescribeBrace(std::string_view rest) {
  const size_t next = rest.find_first_not_of(" \t\r\n", 1);
  return next != rest.npos && rest[next] == '"' ? "this is JSON; give its format as jsonld"
                                                : "braces are TriG; give the format as trig";
}

size_t BlankLength(std::string_view rest) {
  if (rest[0] == '#') return std::min(rest.find_first_of("\r\n"), rest.size());
  size_t at = 0;
  while (at < rest.size() && absl::ascii_isspace(rest[at])) ++at;
  return at;
}

}  // namespace

TurtleScanner::TurtleScanner(const ReadOptions& options)
    : line_based_(options.format == Format::kNTriples || options.format == Format::kNQuads),
      has_braces_(options.format == Format::kTriG),
      crlf_as_lf_(options.crlf_as_lf) {}

std::string_view TurtleScanner::Next(std::string_view& rest) {
  ends_statement_ = false;
  size_t blank = in_long_string() ? 0 : BlankLength(rest);
  if (blank > 0 && blank < rest.size() && rest[0] != '#' && IsInsideLiteral(rest[blank])) {
    rest.remove_prefix(std::exchange(blank, 0));
  }
  const size_t length = blank > 0 ? blank : TokenLength(rest);
  const std::string_view token = rest.substr(0, length);
  rest.remove_prefix(repeats_letter_ ? length - 1 : length);
  if (blank == 0 && length > 0) last_byte_ = token.back();
  // serd ends a comment at a NUL, so it never sees one.
  return blank > 0 && token[0] == '#' ? token.substr(0, 1) : token;
}

bool TurtleScanner::IsInsideLiteral(char next) const {
  if (last_byte_ == '^') return next == '<' || StartsName(next);
  return (last_byte_ == '"' || last_byte_ == '\'') && (next == '@' || next == '^');
}

size_t TurtleScanner::TokenLength(std::string_view& rest) {
  if (in_long_string()) return LongStringLength(rest);
  if (std::exchange(repeats_letter_, false)) return NameLength(rest);
  switch (const char c = rest[0]) {
    case '<':
      return IriLength(rest);
    case '"':
    case '\'':
      return StringLength(rest);
    case '[':
    case '(':
      if (line_based_) return Refuse("brackets are Turtle, and not part of this format");
      return ++depth_ > kMaxNesting ? Refuse("brackets are nested over 256 deep") : 1;
    case ']':
    case ')':
      depth_ = std::max(depth_ - 1, 0);
      return 1;
    case '{':
    case '}':
      if (!has_braces_) return Refuse(DescribeBrace(rest));
      in_braces_ = c == '{';
      return 1;
    case '.':
      ends_statement_ = !IsDecimalPoint(rest);
      return 1;
    case '\0':
      return Refuse("unexpected NUL byte; the text must be UTF-8");
    default:
      if (line_based_ && (rest.starts_with("@prefix ") || rest.starts_with("PREFIX "))) {
        return Refuse("prefixes are Turtle; give the format as turtle or trig");
      }
      repeats_letter_ = !line_based_ && rest.starts_with("_:B");
      if (repeats_letter_) return 3;
      if (StartsName(c)) return NameLength(rest);
      return c == '@' || absl::ascii_isdigit(c) ? WordLength(rest) : 1;
  }
}

size_t TurtleScanner::IriLength(std::string_view& rest) {
  if (rest.starts_with("<<")) return Refuse("'<<' is RDF-star, which is not supported");
  if (rest.starts_with("<?xml") || rest.starts_with("<!DOCTYPE ") || IsXmlRoot(rest))
    return Refuse("this is XML; give its format as rdfxml");
  size_t at = 1;
  while (at < rest.size() && rest[at] != '>' && !absl::ascii_isspace(rest[at])) ++at;
  if (at < rest.size() && rest[at] == '>') return at + 1;
  rest.remove_prefix(at);
  return Refuse(rest.starts_with(' ') ? "a space in an IRI; write it as %20, or add a missing '>'"
                                      : "the IRI has no closing '>'");
}

size_t TurtleScanner::StringLength(std::string_view rest) {
  const char quote = rest[0];
  if (rest.size() >= 3 && rest[1] == quote && rest[2] == quote) {
    long_quote_ = quote;
    return 3;
  }
  for (size_t at = 1; at < rest.size() && rest[at] != '\n'; ++at) {
    if (rest[at] == quote) return at + 1;
    if (rest[at] == '\\') ++at;
  }
  return Refuse("the string has no closing quote on its line");
}

size_t TurtleScanner::LongStringLength(std::string_view& rest) {
  if (crlf_as_lf_ && rest.starts_with("\r\n")) rest.remove_prefix(1);
  int quotes = 0;
  for (size_t at = 0; at < rest.size(); ++at) {
    quotes = rest[at] == long_quote_ ? quotes + 1 : 0;
    if (quotes == 3) {
      long_quote_ = 0;
      return at + 1;
    }
    if (rest[at] == '\r' && at > 0) return at;
    if (rest[at] == '\\') ++at;
  }
  return rest.size();
}

size_t TurtleScanner::Refuse(std::string_view fault) {
  fault_ = fault;
  return 0;
}

}  // namespace owlpost::rdf
