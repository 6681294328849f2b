// https://www.w3.org/TR/sparql11-query/#func-strings

#include <unicode/bytestream.h>
#include <unicode/casemap.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/characters.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

bool AreCompatible(const Value& a, const Value& b) {
  return a.is_text() && b.is_text() &&
         (b.kind == Kind::kString || a.term.language() == b.term.language());
}

// Unlike string_view::find(), it takes linear time on any input.
size_t FindText(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? kNotFound : static_cast<const char*>(found) - text.data();
}

bool HasPrefix(std::string_view text, std::string_view part) { return text.starts_with(part); }
bool HasSuffix(std::string_view text, std::string_view part) { return text.ends_with(part); }
bool HasPart(std::string_view text, std::string_view part) {
  return FindText(text, part) != kNotFound;
}

template <bool (*kTest)(std::string_view, std::string_view)>
Value TestText(const Call& call) {
  const Value a = call[0], b = call[1];
  return AreCompatible(a, b) ? Value::Boolean(kTest(a.term.text(), b.term.text())) : Value();
}

template <bool kBefore>
Value SideOf(const Call& call) {
  const Value a = call[0], b = call[1];
  if (!AreCompatible(a, b)) return {};
  const std::string_view text = a.term.text(), part = b.term.text();
  const size_t at = FindText(text, part);
  if (at == kNotFound) return call.String("");
  return call.TextLike(a.term, kBefore ? text.substr(0, at) : text.substr(at + part.size()));
}

Value StrLen(const Call& call) {
  const Value value = call[0];
  if (!value.is_text()) return {};
  return Value::Integer(static_cast<int64_t>(xsd::CountCharacters(value.term.text())));
}

// As fn:substring, which rounds its numbers, counts from 1 and takes any range.
Value Substr(const Call& call) {
  const Value source = call[0], start = call[1];
  const Value length = call.size() > 2 ? call[2] : Value::Integer(0);
  if (!source.is_text() || !start.is_number() || !length.is_number()) return {};
  const auto rounded = [](const Value& number) { return std::floor(number.ToDouble() + 0.5); };
  const double first = rounded(start);
  const double end = call.size() > 2 ? first + rounded(length) : HUGE_VAL;
  if (!(first < end)) return call.TextLike(source.term, "");
  const std::string_view text = source.term.text();
  const auto offset = [&](double position) {
    const double count = std::clamp(position - 1, 0.0, static_cast<double>(text.size()));
    return xsd::SizeOfCharacters(text, static_cast<size_t>(count));
  };
  return call.TextLike(source.term, text.substr(0, offset(end)).substr(offset(first)));
}

template <bool kUpper>
Value ChangeCase(const Call& call) {
  const Value value = call[0];
  if (!value.is_text()) return {};
  const std::string_view text = value.term.text();
  std::string& changed = call.Buffer();
  if (xsd::IsAscii(text)) {
    for (const char c : text) changed += kUpper ? absl::ascii_toupper(c) : absl::ascii_tolower(c);
    return call.TextLike(value.term, changed);
  }
  icu::StringByteSink<std::string> sink(&changed);
  UErrorCode error = U_ZERO_ERROR;
  constexpr const char* kNoLocale = "";
  if constexpr (kUpper) {
    icu::CaseMap::utf8ToUpper(kNoLocale, 0, text, sink, nullptr, error);
  } else {
    icu::CaseMap::utf8ToLower(kNoLocale, 0, text, sink, nullptr, error);
  }
  return U_SUCCESS(error) ? call.TextLike(value.term, changed) : Value();
}

Value EncodeForUri(const Call& call) {
  const Value value = call[0];
  if (!value.is_text()) return {};
  std::string& encoded = call.Buffer();
  for (const char c : value.term.text()) {
    if (absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.' || c == '~') {
      encoded += c;
    } else {
      absl::StrAppendFormat(&encoded, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return call.String(encoded);
}

Value Concat(const Call& call) {
  absl::InlinedVector<rdf::Term, 8> parts;
  size_t size = 0;
  for (size_t i = 0; i < call.size(); ++i) {
    const Value part = call[i];
    if (!part.is_text()) return {};
    size += part.term.text().size();
    if (size > kMaxComputedText) return {};
    parts.push_back(part.term);
  }
  std::string& joined = call.Buffer();
  bool one_language = !parts.empty();
  for (const rdf::Term part : parts) {
    joined += part.text();
    one_language = one_language && part.language() == parts[0].language();
  }
  return one_language ? call.TextLike(parts[0], joined) : call.String(joined);
}

// Basic filtering, of RFC 4647.
Value LangMatches(const Call& call) {
  const Value tag_value = call[0], range_value = call[1];
  if (tag_value.kind != Kind::kString || range_value.kind != Kind::kString) return {};
  const std::string_view tag = tag_value.term.text(), range = range_value.term.text();
  if (range == "*") return Value::Boolean(!tag.empty());
  return Value::Boolean(absl::StartsWithIgnoreCase(ToAbsl(tag), ToAbsl(range)) &&
                        (tag.size() == range.size() || tag[range.size()] == '-'));
}

constexpr BuiltIn kStringFunctions[] = {
    {{"STRLEN", 1, 1}, StrLen},
    {{"SUBSTR", 2, 3}, Substr},
    {{"UCASE", 1, 1}, ChangeCase<true>},
    {{"LCASE", 1, 1}, ChangeCase<false>},
    {{"STRSTARTS", 2, 2}, TestText<HasPrefix>},
    {{"STRENDS", 2, 2}, TestText<HasSuffix>},
    {{"CONTAINS", 2, 2}, TestText<HasPart>},
    {{"STRBEFORE", 2, 2}, SideOf<true>},
    {{"STRAFTER", 2, 2}, SideOf<false>},
    {{"ENCODE_FOR_URI", 1, 1}, EncodeForUri},
    {{"CONCAT", 0, kAnyNumber}, Concat},
    {{"LANGMATCHES", 2, 2}, LangMatches},
};

}  // namespace

absl::Span<const BuiltIn> StringFunctions() { return kStringFunctions; }

}  // namespace owlpost::sparql
