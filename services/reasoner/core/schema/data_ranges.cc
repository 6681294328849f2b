#include "services/reasoner/core/schema/data_ranges.h"

#include <algorithm>

#include "common/base/strings.h"
#include "common/rdf/xsd/compare.h"
#include "common/rdf/xsd/datatype.h"
#include "common/rdf/xsd/regex.h"

namespace owlpost::reasoner {
namespace {

// These bound the stack and the time that testing one literal takes.
constexpr int kDeepestRange = 64;
constexpr size_t kLargestRange = 100'000;

bool IsDataRange(const SchemaGraph& graph, TermId term, int depth) {
  const rdf::Term text = graph.dictionary()[term];
  if (text.is_literal()) return true;
  if (text.is_iri() &&
      (text.text().starts_with(rdf::kXsdNamespace) || xsd::FindDatatype(text.text()) != nullptr)) {
    return true;
  }
  return std::ranges::any_of(graph.About(term), [&](const Triple& triple) {
    if (triple.p == vocab::kOneOf || triple.p == vocab::kUnionOf) {
      const TermId first = graph.Object(triple.o, vocab::kFirst);
      return first != kNoTerm && depth < 4 && IsDataRange(graph, first, depth + 1);
    }
    if (triple.p == vocab::kEquivalentClass) {
      return graph.Object(triple.o, vocab::kOnDatatype) != kNoTerm;
    }
    return triple.p == vocab::kOnDatatype || triple.p == vocab::kDatatypeComplementOf ||
           (triple.p == vocab::kType &&
            (triple.o == vocab::kDatatype || triple.o == vocab::kDataRange));
  });
}

// Whether any value of `base`, which is null if it is not built in, can be compared with `limit`.
bool IsUsableLimit(xsd::Facet facet, const xsd::Value& limit, const xsd::Datatype* base) {
  const auto is_number = [](xsd::Kind kind) {
    return kind >= xsd::Kind::kInteger && kind <= xsd::Kind::kDouble;
  };
  const auto is_duration = [](xsd::Kind kind) {
    return kind >= xsd::Kind::kDuration && kind <= xsd::Kind::kDayTimeDuration;
  };
  if (facet >= xsd::Facet::kLength) return is_number(limit.kind);
  if (base == nullptr || base->kind == xsd::Kind::kOpaque)
    return limit.kind < xsd::Kind::kIllFormed;
  return limit.kind == base->kind || (is_number(limit.kind) && is_number(base->kind)) ||
         (is_duration(limit.kind) && is_duration(base->kind));
}

}  // namespace

struct DataRanges::Range {
  enum Form { kUndefined, kValue, kAll, kAny, kComplement };
  struct Limit {
    xsd::Facet facet;
    xsd::Value value;
  };

  rdf::Term name;
  const xsd::Datatype* known = nullptr;
  Form form = kUndefined;
  std::vector<RangeId> operands;
  std::vector<Limit> limits;
  std::vector<xsd::Regex> patterns;
  std::string facets_text;
  size_t size = 1;
  int height = 0;
};

DataRanges::DataRanges() = default;
DataRanges::DataRanges(DataRanges&&) noexcept = default;
DataRanges::~DataRanges() = default;

RangeId DataRanges::Read(const SchemaGraph& graph, TermId term, int depth) {
  if (const auto found = range_of_.find(term); found != range_of_.end()) return found->second;
  if (depth == 0 && !IsDataRange(graph, term, 0)) return kNoRange;
  Range range{.name = graph.dictionary()[term]};
  // A definition that leads back here finds this undefined stand-in.
  range_of_[term] = ranges_.size();
  ranges_.push_back({.name = range.name});
  if (range.name.is_literal()) range.form = Range::kValue;
  if (range.name.is_iri()) range.known = xsd::FindDatatype(range.name.text());
  for (const Triple& triple : graph.About(term)) {
    if (range.known == nullptr && range.form == Range::kUndefined) {
      ReadDefinition(graph, triple, depth, range);
    }
  }
  ranges_.push_back(std::move(range));
  return range_of_[term] = ranges_.size() - 1;
}

void DataRanges::ReadDefinition(const SchemaGraph& graph, const Triple& triple, int depth,
                                Range& range) {
  std::optional<std::vector<TermId>> operands = std::vector{triple.o};
  Range::Form form = Range::kAll;
  switch (triple.p) {
    case vocab::kEquivalentClass:
      break;
    case vocab::kOnDatatype:
      if (const xsd::Datatype* base = xsd::FindDatatype(graph.dictionary()[triple.o].text());
          !ReadFacets(graph, graph.Object(triple.s, vocab::kWithRestrictions), range) ||
          !std::ranges::all_of(range.limits, [&](const Range::Limit& limit) {
            return IsUsableLimit(limit.facet, limit.value, base);
          })) {
        operands.reset();
      }
      break;
    case vocab::kDatatypeComplementOf:
      form = Range::kComplement;
      break;
    case vocab::kOneOf:
    case vocab::kUnionOf:
      form = Range::kAny;
      [[fallthrough]];
    case vocab::kIntersectionOf:
      operands = graph.List(triple.o);
      break;
    default:
      return;
  }
  if (!operands || depth == kDeepestRange) return unused_.push_back(triple);
  for (const TermId term : *operands) {
    const RangeId operand = Read(graph, term, depth + 1);
    range.operands.push_back(operand);
    range.size += ranges_[operand].size;
    range.height = std::max(range.height, ranges_[operand].height + 1);
  }
  range.form = form;
  if (range.size > kLargestRange || range.height > kDeepestRange) {
    range = {.name = range.name};
    unused_.push_back(triple);
  }
}

bool DataRanges::ReadFacets(const SchemaGraph& graph, TermId list, Range& range) {
  if (list == kNoTerm) return true;
  const std::optional<std::vector<TermId>> members = graph.List(list);
  if (!members) return false;
  for (const TermId member : *members) {
    bool known = false;
    for (const Triple& facet : graph.About(member)) {
      const rdf::Term limit = graph.dictionary()[facet.o];
      if (!IsFacet(facet.p) || !limit.is_literal()) continue;
      known = true;
      Append(range.facets_text, range.facets_text.empty() ? "" : ", ",
             graph.dictionary()[facet.p].text().substr(rdf::kXsdNamespace.size()), " ",
             limit.text());
      if (facet.p == vocab::kXsdPattern) {
        auto pattern = xsd::Regex::CompileFacet(limit.text());
        if (!pattern.ok()) return false;
        range.patterns.push_back(*std::move(pattern));
      } else {  // The vocabulary has the facets in xsd::Facet's order.
        range.limits.push_back(
            {static_cast<xsd::Facet>(facet.p - vocab::kXsdMinInclusive), xsd::Value::Of(limit)});
      }
    }
    if (!known) return false;
  }
  return true;
}

DataRanges::Answer DataRanges::Holds(RangeId range, rdf::Term literal) const {
  return literal.is_literal() ? Holds(ranges_[range], xsd::Value::Of(literal)) : kUnknown;
}

DataRanges::Answer DataRanges::Holds(const Range& range, const xsd::Value& value) const {
  if (range.known != nullptr && xsd::InValueSpace(value, *range.known)) return kYes;
  if (range.name == value.term) return kYes;
  if (value.kind == xsd::Kind::kOpaque && xsd::FindDatatype(value.term.datatype()) == nullptr) {
    if (range.name.is_iri() && range.name.text() == value.term.datatype()) return kYes;
    if (range.operands.empty() || !range.facets_text.empty()) return kUnknown;
  }
  return range.known != nullptr ? kNo : HoldsByDefinition(range, value);
}

DataRanges::Answer DataRanges::HoldsByDefinition(const Range& range,
                                                 const xsd::Value& value) const {
  Answer least = kYes, most = kNo;
  for (const RangeId operand : range.operands) {
    const Answer answer = Holds(ranges_[operand], value);
    least = std::min(least, answer);
    most = std::max(most, answer);
  }
  switch (range.form) {
    case Range::kValue:
      return xsd::SameValue(range.name, value.term) ? kYes : kNo;
    case Range::kAny:
      return most;
    case Range::kComplement:
      return static_cast<Answer>(kYes - most);
    case Range::kAll:
      for (const auto& [facet, limit] : range.limits) {
        if (!xsd::SatisfiesFacet(value, facet, limit)) return kNo;
      }
      for (const xsd::Regex& pattern : range.patterns) {
        if (!pattern.Matches(value.term.text())) return kNo;
      }
      return least;
    default:
      return kUnknown;
  }
}

bool DataRanges::IsPlainlyWithin(RangeId inner, RangeId outer) const {
  const Range& part = ranges_[inner];
  const xsd::Datatype* whole = ranges_[outer].known;
  if (inner == outer) return true;
  if (part.form == Range::kValue) return Holds(outer, part.name) == kYes;
  if (whole != nullptr && whole->iri.ends_with("#Literal")) return true;
  if (part.known != nullptr && whole != nullptr) {
    const bool takes_integers =
        whole->kind == xsd::Kind::kDecimal ||
        (whole->kind == xsd::Kind::kInteger && whole->min.empty() && whole->max.empty());
    return part.known->kind == xsd::Kind::kInteger && takes_integers;
  }
  return part.form == Range::kAll && std::ranges::any_of(part.operands, [&](RangeId operand) {
           return IsPlainlyWithin(operand, outer);
         });
}

std::string DataRanges::Describe(RangeId id) const {
  const Range& range = ranges_[id];
  if (!range.name.is_blank() || range.operands.empty()) return rdf::ToNTriples(range.name);
  if (range.form == Range::kComplement) return Cat("(not ", Describe(range.operands[0]), ")");
  if (!range.facets_text.empty()) {
    return Cat(Describe(range.operands[0]), "[", range.facets_text, "]");
  }
  std::string text;
  for (const RangeId operand : range.operands) {
    Append(text,
           text.empty()                ? "("
           : range.form == Range::kAny ? " or "
                                       : " and ",
           Describe(operand));
  }
  return text + ")";
}

}  // namespace owlpost::reasoner
