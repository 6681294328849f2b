// Functional forms, and functions on RDF terms (https://www.w3.org/TR/sparql11-query/#func-forms).

#include "absl/random/random.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "common/base/strings.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/xsd/datatype.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

Value Bound(const Call& call) { return Value::Boolean(call[0].kind != Kind::kNone); }

Value If(const Call& call) {
  const std::optional<bool> condition = call.Truth(0);
  return condition ? call[*condition ? 1 : 2] : Value();
}

Value Coalesce(const Call& call) {
  for (size_t i = 0; i < call.size(); ++i) {
    if (const Value value = call[i]) return value;
  }
  return {};
}

Value SameTerm(const Call& call) {
  const Value a = call[0], b = call[1];
  return a && b ? Value::Boolean(a.ToTerm(call.arena()) == b.ToTerm(call.arena())) : Value();
}

template <Kind kFirst, Kind kLast = kFirst>
Value HasKind(const Call& call) {
  const Value value = call[0];
  return value ? Value::Boolean(value.kind >= kFirst && value.kind <= kLast) : Value();
}

Value Str(const Call& call) {
  const Value value = call[0];
  if (!value || value.kind == Kind::kBlank) return {};
  return value.kind == Kind::kString ? value : call.String(value.ToTerm(call.arena()).text());
}

Value Lang(const Call& call) {
  const Value value = call[0];
  if (!value.is_literal()) return {};
  return call.String(value.kind == Kind::kLangString ? value.term.language() : "");
}

Value DatatypeIri(const Call& call) {
  const Value value = call[0];
  if (!value.is_literal()) return {};
  return call.Tagged(rdf::TermTag::kIri,
                     value.term.empty() ? xsd::DatatypeOf(value.kind).iri : value.term.datatype());
}

Value Iri(const Call& call) {
  const Value value = call[0];
  if (value.kind == Kind::kIri) return value;
  if (value.kind != Kind::kString) return {};
  const std::string iri = rdf::ResolveIri(call.environment().base, value.term.text());
  return rdf::IsValidIri(iri) ? call.Tagged(rdf::TermTag::kIri, iri) : Value();
}

Value BlankNode(const Call& call) {
  Workspace& workspace = call.workspace();
  std::string label(1, rdf::kComputedBlankPrefix);
  if (call.size() == 0) {
    Append(label, "n", absl::Hex(workspace.next_label++));
  } else if (const Value name = call[0]; name.kind == Kind::kString) {
    Append(label, "n", absl::Hex(workspace.solution_label), "x",
           absl::BytesToHexString(ToAbsl(name.term.text())));
  } else {
    return {};
  }
  return call.Tagged(rdf::TermTag::kBlank, label);
}

Value StrDt(const Call& call) {
  const Value text = call[0], datatype = call[1];
  if (text.kind != Kind::kString || datatype.kind != Kind::kIri) return {};
  const xsd::Datatype* known = xsd::FindDatatype(datatype.term.text());
  if (known != nullptr && known->kind == Kind::kLangString) return {};
  return call.Copy(rdf::OwnedTerm::Typed(text.term.text(), datatype.term.text()));
}

Value StrLang(const Call& call) {
  const Value text = call[0], language = call[1];
  if (text.kind != Kind::kString || language.kind != Kind::kString ||
      !rdf::IsLanguageTag(language.term.text())) {
    return {};
  }
  return call.Copy(rdf::OwnedTerm::LangString(text.term.text(), language.term.text()));
}

// Version 4, of RFC 9562.
std::string RandomUuid() {
  thread_local absl::BitGen random;
  const auto bits = [](int count) { return absl::Uniform<uint64_t>(random) >> (64 - count); };
  return absl::StrFormat("%08x-%04x-4%03x-%04x-%012x", bits(32), bits(16), bits(12),
                         0x8000 | bits(14), bits(48));
}

Value Uuid(const Call& call) { return call.Tagged(rdf::TermTag::kIri, "urn:uuid:" + RandomUuid()); }
Value StrUuid(const Call& call) { return call.String(RandomUuid()); }

constexpr BuiltIn kTermFunctions[] = {
    {{"BOUND", 1, 1}, Bound},
    {{"IF", 3, 3}, If},
    {{"COALESCE", 0, kAnyNumber}, Coalesce},
    {{"SAMETERM", 2, 2}, SameTerm},
    {{"ISIRI", 1, 1}, HasKind<Kind::kIri>},
    {{"ISURI", 1, 1}, HasKind<Kind::kIri>},
    {{"ISBLANK", 1, 1}, HasKind<Kind::kBlank>},
    {{"ISLITERAL", 1, 1}, HasKind<Kind::kString, Kind::kOpaque>},
    {{"ISNUMERIC", 1, 1}, HasKind<Kind::kInteger, Kind::kDouble>},
    {{"STR", 1, 1}, Str},
    {{"LANG", 1, 1}, Lang},
    {{"DATATYPE", 1, 1}, DatatypeIri},
    {{"IRI", 1, 1}, Iri},
    {{"URI", 1, 1}, Iri},
    {{"BNODE", 0, 1}, BlankNode},
    {{"STRDT", 2, 2}, StrDt},
    {{"STRLANG", 2, 2}, StrLang},
    {{"UUID", 0, 0}, Uuid},
    {{"STRUUID", 0, 0}, StrUuid},
};

}  // namespace

absl::Span<const BuiltIn> TermFunctions() { return kTermFunctions; }

}  // namespace owlpost::sparql
