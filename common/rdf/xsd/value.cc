#include "common/rdf/xsd/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/calendar.h"
#include "common/rdf/xsd/datatype.h"

namespace owlpost::xsd {
namespace {

std::optional<double> ParseReal(std::string_view text) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "INF") return sign * kInfinity;
  if (text.empty() || !(absl::ascii_isdigit(text.front()) || text.front() == '.')) {
    return std::nullopt;
  }
  const char* begin = text.data();
  const char* end = begin + text.size();
  double magnitude = 0;
  const std::from_chars_result result = std::from_chars(begin, end, magnitude);
  if (result.ptr != end) return std::nullopt;
  if (result.ec == std::errc::result_out_of_range) {
    absl::from_chars(begin, end, magnitude);  // Slower, but it says which way it was out.
    magnitude = magnitude > 1 ? kInfinity : 0;
  }
  return sign * magnitude;
}

void AppendReal(const Value& value, std::string& out) {
  if (!std::isfinite(value.real)) {
    out += std::isnan(value.real) ? "NaN" : value.real > 0 ? "INF" : "-INF";
    return;
  }
  char buffer[32];
  const auto write = [&](auto number) {
    return std::to_chars(buffer, std::end(buffer), number, std::chars_format::scientific).ptr;
  };
  *(value.kind == Kind::kFloat ? write(static_cast<float>(value.real)) : write(value.real)) = '\0';
  const std::string_view text(buffer);
  const std::string_view mantissa = text.substr(0, text.find('e'));
  Append(out, mantissa, mantissa.find('.') == std::string_view::npos ? ".0E" : "E",
         std::strtol(buffer + mantissa.size() + 1, nullptr, 10));
}

template <typename T>
bool Assign(const std::optional<T>& parsed, T& content) {
  if (parsed) content = *parsed;
  return parsed.has_value();
}

// Each Read function fills in `value`, and says whether the text was well formed.
[[gnu::always_inline]] inline bool ReadContent(Kind kind, std::string_view text, Value& value) {
  value.kind = kind;
  switch (kind) {
    case Kind::kBoolean:
      value.boolean = text == "true" || text == "1";
      return value.boolean || text == "false" || text == "0";
    case Kind::kInteger:
      return Assign(Decimal::Parse(text), value.decimal) &&
             std::ranges::find(text, '.') == text.end();
    case Kind::kDecimal:
      return Assign(Decimal::Parse(text), value.decimal);
    case Kind::kFloat:
      if (!Assign(ParseReal(text), value.real)) return false;
      value.real = static_cast<float>(value.real);
      return true;
    case Kind::kDouble:
      return Assign(ParseReal(text), value.real);
    default:
      return value.is_moment() ? Assign(ParseMoment(kind, text), value.moment)
                               : Assign(ParseDuration(kind, text), value.duration);
  }
}

// A literal whose datatype has no tag of its own.
bool ReadTyped(rdf::Term term, Value& value) {
  const Datatype* datatype = FindDatatype(term.datatype());
  value.kind = Kind::kOpaque;
  return datatype == nullptr || datatype->kind < Kind::kBoolean ||
         datatype->kind == Kind::kOpaque ||
         (ReadContent(datatype->kind, term.text(), value) && InValueSpace(value, *datatype));
}

bool ReadTerm(rdf::Term term, Value& value) {
  const std::string_view text = term.bytes().substr(1);
  const auto plain = [&](Kind kind) {
    value.kind = kind;
    return true;
  };
  switch (term.tag()) {
    case rdf::TermTag::kIri:
      return plain(Kind::kIri);
    case rdf::TermTag::kBlank:
      return plain(Kind::kBlank);
    case rdf::TermTag::kString:
      return plain(Kind::kString);
    case rdf::TermTag::kLangString:
      return plain(Kind::kLangString);
    case rdf::TermTag::kBoolean:
      return ReadContent(Kind::kBoolean, text, value);
    case rdf::TermTag::kInteger:
      return ReadContent(Kind::kInteger, text, value);
    case rdf::TermTag::kDecimal:
      return ReadContent(Kind::kDecimal, text, value);
    case rdf::TermTag::kDouble:
      return ReadContent(Kind::kDouble, text, value);
    case rdf::TermTag::kFloat:
      return ReadContent(Kind::kFloat, text, value);
    case rdf::TermTag::kDateTime:
      return ReadContent(Kind::kDateTime, text, value);
    case rdf::TermTag::kDate:
      return ReadContent(Kind::kDate, text, value);
    case rdf::TermTag::kTyped:
      return ReadTyped(term, value);
  }
  return false;
}

}  // namespace

Value Value::Of(rdf::Term term) {
  Value value;
  value.term = term;
  if (!term.empty() && !ReadTerm(term, value)) value.kind = Kind::kIllFormed;
  return value;
}

Value Value::Parse(Kind kind, std::string_view text) {
  Value value;
  return ReadContent(kind, text, value) ? value : Value();
}

rdf::Term Value::ToCanonicalTerm(Arena& arena) const {
  std::string text;
  if (kind == Kind::kBoolean) {
    text = boolean ? "true" : "false";
  } else if (is_exact()) {
    decimal.AppendTo(text);
  } else if (is_real()) {
    AppendReal(*this, text);
  } else if (is_moment()) {
    AppendMoment(kind, moment, text);
  } else if (is_duration()) {
    AppendDuration(kind, duration, text);
  } else {
    return term;
  }
  const rdf::OwnedTerm canonical = rdf::OwnedTerm::Typed(text, DatatypeOf(kind).iri);
  return rdf::Term::FromBytes(arena.Copy(canonical.term().bytes()));
}

}  // namespace owlpost::xsd
