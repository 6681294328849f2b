#include "services/reasoner/konclude/functional_syntax.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/datatype.h"
#include "services/reasoner/core/schema/data_ranges.h"
#include "services/reasoner/core/schema/expression_reader.h"

namespace owlpost::konclude {
namespace {

using rdf::kNoTerm;
using rdf::TermId;
using rdf::Triple;
namespace vocab = rdf::vocab;

// Empty if it cannot be stated, and then so is whatever has it as a part.
using Text = std::string;

Text Call(std::string_view name, std::initializer_list<Text> parts) {
  Text text = Cat(name, "(");
  for (const Text& part : parts) {
    if (part.empty()) return "";
    Append(text, part, " ");
  }
  return text + ")";
}

class Writer {
 public:
  explicit Writer(const reasoner::SchemaGraph& graph) : graph_(graph), terms_(graph.dictionary()) {
    for (const auto [s, p, o] : graph.triples()) {
      if ((p == vocab::kType && o == vocab::kDatatypeProperty) ||
          (p == vocab::kRange && IsData(o))) {
        data_properties_.insert(s);
      }
      const bool has_filler = p == vocab::kSomeValuesFrom || p == vocab::kAllValuesFrom ||
                              p == vocab::kHasValue || p == vocab::kOnDataRange;
      if (has_filler && IsData(o)) data_properties_.insert(graph.Object(s, vocab::kOnProperty));
    }
  }

  Text Run() {
    Text text = "Ontology(\n";
    for (const Triple& triple : graph_.triples()) {
      expressions_left_ = kMostExpressions;
      if (const Text axiom = Axiom(triple); !axiom.empty()) Append(text, axiom, "\n");
    }
    return text + ")\n";
  }

 private:
  using Write = Text (Writer::*)(TermId);

  // These bound an axiom whose expressions share parts, or refer to themselves.
  static constexpr int kMostExpressions = 2000;
  static constexpr int kDeepest = 100;

  Text Axiom(const Triple& triple) {
    const auto [s, p, o] = triple;
    const std::string kind = KindOf(s);
    const auto between_properties = [&](const std::string& name) {
      return kind == KindOf(o) ? Call(name, {Property(s), Property(o)}) : "";
    };
    switch (p) {
      case vocab::kSubClassOf:
        return Call("SubClassOf", {Class(s), Class(o)});
      case vocab::kEquivalentClass:
        return s == o ? "" : Call("EquivalentClasses", {Class(s), Class(o)});
      case vocab::kDisjointWith:
        return Disjoint({s, o});
      case vocab::kDisjointUnionOf: {
        const Text whole =
            Call("EquivalentClasses", {Class(s), Join("ObjectUnionOf", o, &Writer::Class)});
        return whole + Disjoint(Members(o));
      }
      case vocab::kMembers:
      case vocab::kDistinctMembers:
        if (graph_.HasType(s, vocab::kAllDisjointClasses)) return Disjoint(Members(o));
        if (!graph_.HasType(s, vocab::kAllDifferent) || Members(o).size() < 2) return "";
        return Call("DifferentIndividuals", {Each(Members(o), &Writer::Individual)});
      case vocab::kSubPropertyOf:
        return between_properties(Cat("Sub", kind, "PropertyOf"));
      case vocab::kEquivalentProperty:
        return s == o ? "" : between_properties(Cat("Equivalent", kind, "Properties"));
      case vocab::kPropertyDisjointWith:
        return s == o ? "" : between_properties(Cat("Disjoint", kind, "Properties"));
      case vocab::kInverseOf:
        return terms_[s].is_blank() ? "" : Call("InverseObjectProperties", {Role(s), Role(o)});
      case vocab::kPropertyChainAxiom:
        return Call("SubObjectPropertyOf",
                    {Join("ObjectPropertyChain", o, &Writer::Role), Role(s)});
      case vocab::kDomain:
        return Call(kind + "PropertyDomain", {Property(s), Class(o)});
      case vocab::kRange:
        return Call(kind + "PropertyRange", {Property(s), Filler(s, o)});
      case vocab::kType:
        return Characteristic(s, o);
      default:
        return terms_[s].is_iri() ? Call("EquivalentClasses", {Class(s), Definition(triple)}) : "";
    }
  }

  Text Characteristic(TermId property, TermId type) {
    if (type < vocab::kFunctionalProperty || type > vocab::kIrreflexiveProperty) return "";
    const std::string name =
        absl::StrReplaceAll(LocalName(type), {{"Property", KindOf(property) + "Property"}});
    return Call(name, {type == vocab::kFunctionalProperty ? Property(property) : Role(property)});
  }

  Text Disjoint(std::vector<TermId> classes) {
    Text text;
    std::ranges::sort(classes);
    for (size_t n = 1; n < classes.size(); ++n) {
      if (classes[n] == classes[n - 1])
        text += Call("SubClassOf", {Class(classes[n]), Name(vocab::kNothing)});
    }
    classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
    return classes.size() < 2 ? text
                              : text + Call("DisjointClasses", {Each(classes, &Writer::Class)});
  }

  Text Class(TermId term) {
    if (IsData(term)) return "";
    const Text definition =
        terms_[term].is_blank() ? FirstDefinition(term, &Writer::Definition) : "";
    return definition.empty() ? Name(term) : definition;
  }

  Text FirstDefinition(TermId term, Text (Writer::*define)(const Triple&)) {
    if (--expressions_left_ < 0 || depth_ == kDeepest) return "";
    Text text;
    ++depth_;
    for (const Triple& triple : graph_.About(term)) {
      if (text.empty()) text = (this->*define)(triple);
    }
    --depth_;
    return text;
  }

  Text Definition(const Triple& triple) {
    const auto [s, p, o] = triple;
    if (!reasoner::DefinesClass(p)) return "";
    if (p == vocab::kComplementOf) return Call("ObjectComplementOf", {Class(o)});
    if (p == vocab::kIntersectionOf) return Join("ObjectIntersectionOf", o, &Writer::Class);
    if (p == vocab::kUnionOf) return Join("ObjectUnionOf", o, &Writer::Class);
    if (p == vocab::kOneOf) return Call("ObjectOneOf", {Each(Members(o), &Writer::Individual)});
    const TermId on = graph_.Object(s, vocab::kOnProperty);
    if (on == kNoTerm) return "";
    const std::string kind = KindOf(on);
    if (p == vocab::kSomeValuesFrom)
      return Call(kind + "SomeValuesFrom", {Property(on), Filler(on, o)});
    if (p == vocab::kAllValuesFrom)
      return Call(kind + "AllValuesFrom", {Property(on), Filler(on, o)});
    if (p == vocab::kHasValue) {
      return Call(kind + "HasValue", {Property(on), kind == "Data" ? Literal(o) : Individual(o)});
    }
    if (p == vocab::kHasSelf)
      return terms_[o].text() == "true" ? Call("ObjectHasSelf", {Role(on)}) : "";
    uint32_t count = 0;
    if (!absl::SimpleAtoi(ToAbsl(terms_[o].text()), &count)) return "";
    const std::string local = LocalName(p);
    const char* bound = local.starts_with("min")   ? "Min"
                        : local.starts_with("max") ? "Max"
                                                   : "Exact";
    const std::string name = Cat(kind, bound, "Cardinality");
    if (p < vocab::kQualifiedCardinality) return Call(name, {Cat(count), Property(on)});
    const TermId filler = graph_.Object(s, kind == "Data" ? vocab::kOnDataRange : vocab::kOnClass);
    return filler == kNoTerm ? "" : Call(name, {Cat(count), Property(on), Filler(on, filler)});
  }

  Text Filler(TermId property, TermId term) {
    return data_properties_.contains(property) ? DataRange(term) : Class(term);
  }

  Text DataRange(TermId term) {
    const xsd::Datatype* known =
        terms_[term].is_iri() ? xsd::FindDatatype(terms_[term].text()) : nullptr;
    if (known == nullptr) return FirstDefinition(term, &Writer::DataDefinition);
    if (known->kind == xsd::Kind::kFloat || known->kind == xsd::Kind::kDouble)
      return Cat("<", rdf::kXsdNamespace, "decimal>");
    const bool supported =
        term == vocab::kLiteral || known->kind == xsd::Kind::kString ||
        (known->kind >= xsd::Kind::kBoolean && known->kind <= xsd::Kind::kDateTime);
    return supported ? Cat("<", known->iri, ">") : "";
  }

  Text DataDefinition(const Triple& triple) {
    const auto [s, p, o] = triple;
    if (p == vocab::kEquivalentClass) return IsData(s) ? DataRange(o) : "";
    if (p == vocab::kDatatypeComplementOf) return Call("DataComplementOf", {DataRange(o)});
    if (p == vocab::kIntersectionOf) return Join("DataIntersectionOf", o, &Writer::DataRange);
    if (p == vocab::kUnionOf) return Join("DataUnionOf", o, &Writer::DataRange);
    if (p == vocab::kOneOf) return Call("DataOneOf", {Each(Members(o), &Writer::Literal)});
    if (p != vocab::kOnDatatype || !terms_[o].is_iri() ||
        xsd::FindDatatype(terms_[o].text()) == nullptr)
      return "";
    return Call(
        "DatatypeRestriction",
        {DataRange(o), Each(Members(graph_.Object(s, vocab::kWithRestrictions)), &Writer::Facet)});
  }

  Text Facet(TermId term) {
    const absl::Span<const Triple> about = graph_.About(term);
    if (about.size() != 1 || about[0].p < vocab::kXsdMinInclusive ||
        about[0].p > vocab::kXsdMaxExclusive)
      return "";
    const Text limit = Literal(about[0].o);
    return limit.empty() ? "" : Cat(rdf::ToNTriples(terms_[about[0].p]), " ", limit);
  }

  Text Literal(TermId id) {
    const xsd::Value value = xsd::Value::Of(terms_[id]);
    const std::string_view text = value.term.text();
    const auto typed = [&](const char* type) {
      return Cat("\"", text, "\"^^<", rdf::kXsdNamespace, type, ">");
    };
    if (value.is_number())
      return text.find_first_not_of("+-.0123456789") == std::string::npos ? typed("decimal") : "";
    if (value.kind == xsd::Kind::kBoolean) return typed("boolean");
    // Only equality matters, as no facet of a string is written.
    return value.kind == xsd::Kind::kString ? Cat("\"", id, "\"^^<", rdf::kXsdNamespace, "string>")
                                            : "";
  }

  Text Individual(TermId term) {
    return terms_[term].is_literal() ? "" : Cat("<urn:individual:", term, ">");
  }

  Text Property(TermId term) {
    if (terms_[term].is_iri()) return Cat("<urn:property:", term, ">");
    const TermId inverse = graph_.Object(term, vocab::kInverseOf);
    return inverse != kNoTerm && terms_[inverse].is_iri() && !data_properties_.contains(term)
               ? Call("ObjectInverseOf", {Role(inverse)})
               : "";
  }

  Text Role(TermId term) { return data_properties_.contains(term) ? "" : Property(term); }

  Text Name(TermId term) const {
    const bool built_in = term == vocab::kThing || term == vocab::kNothing;
    return built_in ? rdf::ToNTriples(terms_[term]) : Cat("<", kNumberedTerm, term, ">");
  }

  Text Each(const std::vector<TermId>& terms, Write write) {
    Text text;
    for (const TermId term : terms) {
      const Text part = (this->*write)(term);
      if (part.empty()) return "";
      Append(text, text.empty() ? "" : " ", part);
    }
    return text;
  }

  // These forms take two or more operands.
  Text Join(const char* name, TermId list, Write write) {
    const std::vector<TermId> members = Members(list);
    return members.size() == 1 ? Each(members, write) : Call(name, {Each(members, write)});
  }

  std::vector<TermId> Members(TermId list) const {
    return graph_.List(list).value_or(std::vector<TermId>());
  }
  std::string LocalName(TermId term) const {
    return std::string(terms_[term].text().substr(rdf::kOwlNamespace.size()));
  }
  std::string KindOf(TermId property) const {
    return data_properties_.contains(property) ? "Data" : "Object";
  }
  bool IsData(TermId term) { return ranges_.Read(graph_, term) != reasoner::kNoRange; }

  const reasoner::SchemaGraph& graph_;
  const rdf::Dictionary& terms_;
  reasoner::DataRanges ranges_;
  absl::flat_hash_set<TermId> data_properties_;
  int expressions_left_ = 0;
  int depth_ = 0;
};

}  // namespace

std::string WriteFunctionalSyntax(const reasoner::SchemaGraph& graph) {
  return Writer(graph).Run();
}

}  // namespace owlpost::konclude
