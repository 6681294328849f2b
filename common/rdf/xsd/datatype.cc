#include "common/rdf/xsd/datatype.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/calendar.h"
#include "common/rdf/xsd/characters.h"
#include "common/rdf/xsd/compare.h"
#include "common/rdf/xsd/regex.h"

namespace owlpost::xsd {
namespace {

using Membership = bool (*)(const Value&, const Datatype&);

struct KnownDatatype : Datatype {
  Membership contains;
};

bool IsOfKind(const Value& value, const Datatype& datatype) { return value.kind == datatype.kind; }
bool IsLiteral(const Value& value, const Datatype&) { return value.is_literal(); }
bool IsText(const Value& value, const Datatype&) { return value.is_text(); }
bool IsNumber(const Value& value, const Datatype&) { return value.is_number(); }
bool IsDuration(const Value& value, const Datatype&) { return value.is_duration(); }

bool IsLabelled(const Value& value, const Datatype& datatype) {
  return value.kind == Kind::kOpaque && value.term.datatype() == datatype.iri;
}

bool IsFinite(const Value& value, const Datatype&) {
  return value.is_exact() || (value.is_real() && std::isfinite(value.real));
}

bool IsWholeInRange(const Value& value, const Datatype& datatype) {
  if (!IsFinite(value, datatype)) return false;
  if (value.is_exact() ? !value.decimal.is_integer() : std::trunc(value.real) != value.real) {
    return false;
  }
  const auto beyond = [&](std::string_view limit, Ordering side) {
    return !limit.empty() && Compare(value, Value::Parse(Kind::kInteger, limit)) == side;
  };
  return !beyond(datatype.min, Ordering::kLess) && !beyond(datatype.max, Ordering::kGreater);
}

bool IsStamp(const Value& value, const Datatype&) {
  return value.kind == Kind::kDateTime && value.moment.has_zone;
}

bool IsMonthsOnly(const Value& value, const Datatype&) {
  return value.is_duration() && TimeOf(value.duration) == 0;
}

bool IsTimeOnly(const Value& value, const Datatype&) {
  return value.is_duration() && value.duration.months == 0;
}

bool IsString(const Value& value, const Datatype&);

// The types derived from xsd:string.
constexpr std::string_view kNormalizedPattern = R"([^\t\n\r]*)";
constexpr std::string_view kTokenPattern = R"((\S+( \S+)*)?)";
constexpr std::string_view kLanguagePattern = "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*";
constexpr std::string_view kNamePattern = R"(\i\c*)";
constexpr std::string_view kNcNamePattern = R"([\i-[:]][\c-[:]]*)";
constexpr std::string_view kNameTokenPattern = R"(\c+)";

template <const std::string_view& kPattern>
bool IsStringLike(const Value& value, const Datatype& datatype) {
  static const Regex* const regex = new Regex(*Regex::CompileFacet(kPattern));
  return IsString(value, datatype) && regex->Matches(value.term.text());
}

#define XSD_IRI(name) "http://www.w3.org/2001/XMLSchema#" name

// The first are in the order of Kind.
constexpr KnownDatatype kDatatypes[] = {
    {{XSD_IRI("boolean"), Kind::kBoolean}, IsOfKind},
    {{XSD_IRI("integer"), Kind::kInteger}, IsWholeInRange},
    {{XSD_IRI("decimal"), Kind::kDecimal}, IsFinite},
    {{XSD_IRI("float"), Kind::kFloat}, IsNumber},
    {{XSD_IRI("double"), Kind::kDouble}, IsNumber},
    {{XSD_IRI("dateTime"), Kind::kDateTime}, IsOfKind},
    {{XSD_IRI("date"), Kind::kDate}, IsOfKind},
    {{XSD_IRI("time"), Kind::kTime}, IsOfKind},
    {{XSD_IRI("gYearMonth"), Kind::kGYearMonth}, IsOfKind},
    {{XSD_IRI("gYear"), Kind::kGYear}, IsOfKind},
    {{XSD_IRI("gMonthDay"), Kind::kGMonthDay}, IsOfKind},
    {{XSD_IRI("gDay"), Kind::kGDay}, IsOfKind},
    {{XSD_IRI("gMonth"), Kind::kGMonth}, IsOfKind},
    {{XSD_IRI("duration"), Kind::kDuration}, IsDuration},
    {{XSD_IRI("yearMonthDuration"), Kind::kYearMonthDuration}, IsMonthsOnly},
    {{XSD_IRI("dayTimeDuration"), Kind::kDayTimeDuration}, IsTimeOnly},
    {{XSD_IRI("dateTimeStamp"), Kind::kDateTime}, IsStamp},
    {{XSD_IRI("nonNegativeInteger"), Kind::kInteger, "0", ""}, IsWholeInRange},
    {{XSD_IRI("positiveInteger"), Kind::kInteger, "1", ""}, IsWholeInRange},
    {{XSD_IRI("nonPositiveInteger"), Kind::kInteger, "", "0"}, IsWholeInRange},
    {{XSD_IRI("negativeInteger"), Kind::kInteger, "", "-1"}, IsWholeInRange},
    {{XSD_IRI("long"), Kind::kInteger, "-9223372036854775808", "9223372036854775807"},
     IsWholeInRange},
    {{XSD_IRI("int"), Kind::kInteger, "-2147483648", "2147483647"}, IsWholeInRange},
    {{XSD_IRI("short"), Kind::kInteger, "-32768", "32767"}, IsWholeInRange},
    {{XSD_IRI("byte"), Kind::kInteger, "-128", "127"}, IsWholeInRange},
    {{XSD_IRI("unsignedLong"), Kind::kInteger, "0", "18446744073709551615"}, IsWholeInRange},
    {{XSD_IRI("unsignedInt"), Kind::kInteger, "0", "4294967295"}, IsWholeInRange},
    {{XSD_IRI("unsignedShort"), Kind::kInteger, "0", "65535"}, IsWholeInRange},
    {{XSD_IRI("unsignedByte"), Kind::kInteger, "0", "255"}, IsWholeInRange},
    {{XSD_IRI("string"), Kind::kString}, IsString},
    {{XSD_IRI("normalizedString")}, IsStringLike<kNormalizedPattern>},
    {{XSD_IRI("token")}, IsStringLike<kTokenPattern>},
    {{XSD_IRI("language")}, IsStringLike<kLanguagePattern>},
    {{XSD_IRI("Name")}, IsStringLike<kNamePattern>},
    {{XSD_IRI("NCName")}, IsStringLike<kNcNamePattern>},
    {{XSD_IRI("NMTOKEN")}, IsStringLike<kNameTokenPattern>},
    {{XSD_IRI("anyURI")}, IsLabelled},
    {{XSD_IRI("hexBinary")}, IsLabelled},
    {{XSD_IRI("base64Binary")}, IsLabelled},
    {{"http://www.w3.org/1999/02/22-rdf-syntax-ns#XMLLiteral"}, IsLabelled},
    {{"http://www.w3.org/1999/02/22-rdf-syntax-ns#langString", Kind::kLangString}, IsOfKind},
    {{"http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral"}, IsText},
    {{"http://www.w3.org/2000/01/rdf-schema#Literal"}, IsLiteral},
    {{"http://www.w3.org/2002/07/owl#real"}, IsFinite},
    {{"http://www.w3.org/2002/07/owl#rational"}, IsFinite},
};

bool IsString(const Value& value, const Datatype&) {
  // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): the macro joins two literals.
  constexpr std::string_view kDerived[] = {XSD_IRI("normalizedString"), XSD_IRI("token"),
                                           XSD_IRI("language"),         XSD_IRI("Name"),
                                           XSD_IRI("NCName"),           XSD_IRI("NMTOKEN")};
  return value.kind == Kind::kString ||
         (value.kind == Kind::kOpaque && std::ranges::count(kDerived, value.term.datatype()) > 0);
}

// In characters, or in octets for binary data.
std::optional<int64_t> FacetLength(const Value& value) {
  if (!value.is_text() && value.kind != Kind::kOpaque) return std::nullopt;
  const std::string_view text = value.term.text(), datatype = value.term.datatype();
  if (datatype == XSD_IRI("hexBinary")) return text.size() / 2;
  if (datatype == XSD_IRI("base64Binary")) {
    return std::ranges::count_if(text, [](char c) { return c != '=' && c != ' '; }) * 3 / 4;
  }
  return CountCharacters(text);
}

#undef XSD_IRI

}  // namespace

const Datatype* FindDatatype(std::string_view iri) {
  static const auto* const by_iri = [] {
    auto* map = new absl::flat_hash_map<absl::string_view, const Datatype*>;
    for (const Datatype& datatype : kDatatypes) map->emplace(ToAbsl(datatype.iri), &datatype);
    return map;
  }();
  const auto it = by_iri->find(ToAbsl(iri));
  return it == by_iri->end() ? nullptr : it->second;
}

std::vector<const Datatype*> AllDatatypes() {
  std::vector<const Datatype*> all;
  for (const Datatype& datatype : kDatatypes) all.push_back(&datatype);
  return all;
}

const Datatype& DatatypeOf(Kind kind) {
  return kDatatypes[static_cast<int>(kind) - static_cast<int>(Kind::kBoolean)];
}

bool InValueSpace(const Value& value, const Datatype& datatype) {
  return static_cast<const KnownDatatype&>(datatype).contains(value, datatype);
}

bool SatisfiesFacet(const Value& value, Facet facet, const Value& limit) {
  Value measure = value;
  if (facet >= Facet::kLength) {
    const std::optional<int64_t> length = FacetLength(value);
    measure = length ? Value::Integer(*length) : Value();
  }
  switch (Compare(measure, limit)) {
    case Ordering::kLess:
      return facet == Facet::kMaxInclusive || facet == Facet::kMaxExclusive ||
             facet == Facet::kMaxLength;
    case Ordering::kEqual:
      return facet != Facet::kMinExclusive && facet != Facet::kMaxExclusive;
    case Ordering::kGreater:
      return facet == Facet::kMinInclusive || facet == Facet::kMinExclusive ||
             facet == Facet::kMinLength;
    default:
      return false;
  }
}

}  // namespace owlpost::xsd
