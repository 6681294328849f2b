#include "common/rdf/lexical/iri.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

enum CharacterClass : uint8_t {
  kInScheme = 1,
  kInHost = 2,  // Unreserved characters and sub-delimiters.
  kInPath = 4,  // Those, and what else a path, a query or a fragment may hold as it is.
};

constexpr std::array<uint8_t, 256> kClasses = [] {
  std::array<uint8_t, 256> classes = {};
  const auto add = [&](std::string_view characters, uint8_t bits) {
    for (const unsigned char c : characters) classes[c] = bits;
  };
  add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.",
      kInScheme | kInHost | kInPath);
  add("_~!$&'()*,;=", kInHost | kInPath);
  add(":@/?", kInPath);
  return classes;
}();

size_t SkipClass(std::string_view text, size_t at, CharacterClass wanted) {
  while (at < text.size() && (kClasses[static_cast<unsigned char>(text[at])] & wanted) != 0) ++at;
  return at;
}

// The length of the scheme with its colon, or 0.
size_t SchemeLength(std::string_view text) {
  const size_t end = SkipClass(text, 0, kInScheme);
  return end < text.size() && text[end] == ':' && absl::ascii_isalpha(text[0]) ? end + 1 : 0;
}

// The length of the percent-encoded byte or the non-ASCII character that starts `text`, or 0.
size_t WideCharacterLength(std::string_view text) {
  if (text[0] == '%') {
    const bool valid =
        text.size() >= 3 && absl::ascii_isxdigit(text[1]) && absl::ascii_isxdigit(text[2]);
    return valid ? 3 : 0;
  }
  const auto [code, length] = FirstCodePoint(text);
  const bool noncharacter = (code >= 0xFDD0 && code <= 0xFDEF) || (code & 0xFFFE) == 0xFFFE;
  return code < 0xA0 || noncharacter ? 0 : length;
}

size_t SkipCharacters(std::string_view text, size_t at, CharacterClass wanted) {
  while ((at = SkipClass(text, at, wanted)) < text.size()) {
    const size_t length = WideCharacterLength(text.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

bool EndsAuthority(std::string_view iri, size_t at) {
  return at == iri.size() || iri[at] == '/' || iri[at] == '?' || iri[at] == '#';
}

// Returns the offset of the first byte that is no part of the authority.
size_t SkipAuthority(std::string_view iri, size_t start) {
  size_t at = SkipCharacters(iri, start, kInHost);
  if (EndsAuthority(iri, at)) return at;
  while (at < iri.size() && iri[at] == ':') at = SkipCharacters(iri, at + 1, kInHost);
  at = at < iri.size() && iri[at] == '@' ? at + 1 : start;  // Past the user, if there is one.
  if (at < iri.size() && iri[at] == '[') {
    size_t close = at;
    do close = SkipClass(iri, close + 1, kInHost);
    while (close < iri.size() && iri[close] == ':');
    if (close == iri.size() || iri[close] != ']') return at;
    at = close + 1;
  } else {
    at = SkipCharacters(iri, at, kInHost);
  }
  if (at == iri.size() || iri[at] != ':') return at;
  return std::min(iri.find_first_not_of("0123456789", at + 1), iri.size());
}

// The offset of the first byte after the scheme that cannot be where it is, or the IRI's size.
size_t FirstFault(std::string_view iri, size_t at) {
  if (iri.substr(at).starts_with("//")) {
    at = SkipAuthority(iri, at + 2);
    if (!EndsAuthority(iri, at)) return at;
  }
  at = SkipCharacters(iri, at, kInPath);
  return at < iri.size() && iri[at] == '#' ? SkipCharacters(iri, at + 1, kInPath) : at;
}

std::string DescribeFault(std::string_view rest) {
  const auto [code, length] = FirstCodePoint(rest);
  if (length == 0) return "it is not valid UTF-8";
  if (code == '%') return "'%' must be followed by two hexadecimal digits; write it as %25";
  if (code == ' ') return "it holds a space; write it as %20";
  if (code < ' ' || code > '~') return absl::StrFormat("it holds the character U+%04X", code);
  if (absl::ascii_isalnum(rest[0])) return "its port is not a number";
  return absl::StrFormat("'%c' is not allowed there; write it as %%%02X", rest[0], code);
}

// The parts keep their delimiters, so an absent part differs from an empty one.
struct IriParts {
  explicit IriParts(std::string_view text) {
    const auto take = [&text](size_t length) {
      const std::string_view part = text.substr(0, length);
      text.remove_prefix(part.size());
      return part;
    };
    scheme = take(SchemeLength(text));
    if (text.starts_with("//")) authority = take(text.find_first_of("/?#", 2));
    path = take(text.find_first_of("?#"));
    query = take(text.find('#'));
    fragment = text;
  }

  std::string_view scheme, authority, path, query, fragment;
};

// RFC 3986, section 5.2.4.
std::string RemoveDotSegments(std::string_view path) {
  std::string out;
  while (!path.empty() && path != "." && path != "..") {
    if (path.starts_with("../")) {
      path.remove_prefix(3);
    } else if (path.starts_with("./") || path.starts_with("/./")) {
      path.remove_prefix(2);
    } else if (path == "/.") {
      path = "/";
    } else if (path.starts_with("/../") || path == "/..") {
      path = path == "/.." ? "/" : path.substr(3);
      const size_t slash = out.rfind('/');
      out.resize(slash == kNotFound ? 0 : slash);
    } else {
      const std::string_view segment = path.substr(0, path.find('/', 1));
      out += segment;
      path.remove_prefix(segment.size());
    }
  }
  return out;
}

}  // namespace

bool HasScheme(std::string_view reference) { return SchemeLength(reference) > 0; }

bool IsValidIri(std::string_view iri) {
  const size_t scheme = SchemeLength(iri);
  return scheme > 0 && FirstFault(iri, scheme) == iri.size();
}

absl::Status CheckIri(std::string_view iri) {
  const size_t scheme = SchemeLength(iri);
  if (scheme == 0) {
    return InvalidArgument("the IRI <", Excerpt(iri),
                           "> is relative, and no base applies; write it in full");
  }
  const size_t fault = FirstFault(iri, scheme);
  if (fault == iri.size()) return absl::OkStatus();
  return InvalidArgument("invalid IRI <", Excerpt(iri), ">: ", DescribeFault(iri.substr(fault)));
}

std::string ResolveIri(std::string_view base, std::string_view reference) {
  if (base.empty() || HasScheme(reference)) return std::string(reference);
  const IriParts from(base);
  const IriParts to(reference);
  if (!to.authority.empty()) {
    return Cat(from.scheme, to.authority, RemoveDotSegments(to.path), to.query, to.fragment);
  }
  if (to.path.empty()) {
    return Cat(from.scheme, from.authority, from.path, to.query.empty() ? from.query : to.query,
               to.fragment);
  }
  std::string_view folder = from.path.substr(0, from.path.rfind('/') + 1);
  if (from.path.empty() && !from.authority.empty()) folder = "/";
  if (to.path.starts_with('/')) folder = "";
  return Cat(from.scheme, from.authority, RemoveDotSegments(Cat(folder, to.path)), to.query,
             to.fragment);
}

std::string FileIri(std::string_view path) {
  std::error_code no_working_directory;
  const std::string full = std::filesystem::absolute(path, no_working_directory).lexically_normal();
  std::string iri = "file://";
  for (const unsigned char c : full) {
    if ((kClasses[c] & kInPath) != 0 && c != '?') {
      iri += static_cast<char>(c);
    } else {
      absl::StrAppendFormat(&iri, "%%%02X", c);
    }
  }
  return iri;
}

}  // namespace owlpost::rdf
