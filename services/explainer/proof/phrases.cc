#include "services/explainer/proof/phrases.h"

#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"
#include "common/sparql/results/readable.h"

namespace owlpost::explainer {
namespace {

using reasoner::IsPrivate;

constexpr int kMostParts = 60;

}  // namespace

std::string Phrases::Name(rdf::Term term) const {
  std::string text;
  sparql::AppendReadableTerm(term, prefixes_, text);
  return term.is_literal() ? rdf::Excerpt(text) : text;
}

std::string Phrases::Class(NodeId node) const {
  int room = kMostParts;
  return Class(node, room);
}

std::string Phrases::Property(RoleId role) const {
  int room = kMostParts;
  return Expression(ontology_.roles[role].term, room);
}

std::string Phrases::Sentence(const Triple& triple) const {
  int room = kMostParts;
  if (triple.p == kHasSameValue) return Cat(Name(triple.s), " = ", Name(triple.o));
  const bool axiom = reasoner::IsSchemaTriple(triple);
  // Some axioms only say what their subject is made of, and would then say it twice.
  const bool defines = triple.p == vocab::kType || triple.p >= vocab::kComplementOf;
  const bool plain_subject = !IsPrivate(triple.s) && (!axiom || defines);
  std::string text = plain_subject ? Name(triple.s) : Expression(triple.s, room);
  room = kMostParts;
  if (triple.p == vocab::kType || triple.p == kIsInRange) {
    return Cat(text, triple.p == kIsInRange ? " is in " : " a ", Expression(triple.o, room));
  }
  Append(text, " ", Expression(triple.p, room), " ");
  return text + (axiom ? Expression(triple.o, room) : Name(triple.o));
}

std::string Phrases::Expression(TermId id, int& room) const {
  if (--room < 0) return "...";
  if (!IsPrivate(id) && !terms_[id].is_blank()) return Name(id);
  if (const NodeId node = axioms_.NodeOf(id); node != reasoner::kNoNode) return Class(node, room);
  return Structure(IsPrivate(id) ? ontology_.roles[*axioms_.RoleOf(id)].term : id, room);
}

std::string Phrases::Class(NodeId id, int& room) const {
  if (--room < 0) return "...";
  const Node& node = ontology_.nodes[id];
  const auto restriction = [&](std::string_view words) {
    return Cat("(", Expression(ontology_.roles[node.role].term, room), words);
  };
  const auto is_single = [&](NodeId of) {
    return ontology_.nodes[of].kind == Node::kNominal || ontology_.nodes[of].kind == Node::kLiteral;
  };
  std::string text;
  switch (node.kind) {
    case Node::kAnd:
      return Cat("(", Conjuncts(id, room), ")");
    case Node::kOr:
      for (const NodeId member : ontology_.unions[node.a]) {
        Append(text, text.empty() ? "(" : " or ", Class(member, room));
        if (room < 0) break;
      }
      return text + ")";
    case Node::kNot:
      return Cat("(not ", Class(node.a, room), ")");
    case Node::kSome:
      if (is_single(node.a))
        return Cat(restriction(" value "), Name(ontology_.nodes[node.a].term), ")");
      [[fallthrough]];
    case Node::kOnly:
      text = restriction(node.kind == Node::kSome ? " some " : " only ");
      return Cat(text, Class(node.a, room), ")");
    case Node::kSelf:
      return restriction(" Self)");
    case Node::kAtMost:
      text = restriction(Cat(" max ", node.b));
      return Cat(text, node.a == reasoner::kThingNode ? "" : " " + Class(node.a, room), ")");
    case Node::kNominal:
    case Node::kLiteral:
      return Cat("{", Name(node.term), "}");
    default:
      return terms_[node.term].is_blank() ? Structure(node.term, room) : Name(node.term);
  }
}

std::string Phrases::Conjuncts(NodeId id, int& room) const {
  std::vector<NodeId> parts;
  for (; ontology_.nodes[id].kind == Node::kAnd; id = ontology_.nodes[id].a) {
    parts.push_back(ontology_.nodes[id].b);
  }
  std::string text = Class(id, room);
  for (; !parts.empty() && room >= 0; parts.pop_back())
    Append(text, " and ", Class(parts.back(), room));
  return text;
}

// A blank node that is a list, an inverse, a data range, or a class that the reasoner cannot use.
std::string Phrases::Structure(TermId blank, int& room) const {
  const auto part = [&](TermId predicate) { return Expression(Object(blank, predicate), room); };
  const auto has = [&](TermId predicate) { return Object(blank, predicate) != kNoTerm; };
  const auto members = [&](TermId predicate, std::string_view separator) {
    return Members(Object(blank, predicate), separator, room);
  };
  if (has(vocab::kFirst)) return Cat("(", Members(blank, " ", room), ")");
  if (has(vocab::kInverseOf)) return Cat("(inverse ", part(vocab::kInverseOf), ")");
  if (has(vocab::kOnDatatype)) {
    return Cat(part(vocab::kOnDatatype), "[", Facets(Object(blank, vocab::kWithRestrictions)), "]");
  }
  if (has(vocab::kDatatypeComplementOf))
    return Cat("(not ", part(vocab::kDatatypeComplementOf), ")");
  if (has(vocab::kOneOf)) return Cat("{", members(vocab::kOneOf, ", "), "}");
  if (has(vocab::kUnionOf)) return Cat("(", members(vocab::kUnionOf, " or "), ")");
  if (has(vocab::kIntersectionOf)) return Cat("(", members(vocab::kIntersectionOf, " and "), ")");
  std::string text;
  axioms_.knowledge().closure.Find({.s = blank}, [&](const Triple& triple) {
    if (triple.p < vocab::kComplementOf || !reasoner::IsSchemaTriple(triple)) return true;
    Append(text, text.empty() ? "[" : "; ", Name(triple.p), " ", Expression(triple.o, room));
    return room >= 0;
  });
  return text.empty() ? Name(blank) : text + "]";
}

std::string Phrases::Members(TermId list, std::string_view separator, int& room) const {
  std::string text;
  for (; room >= 0 && Object(list, vocab::kFirst) != kNoTerm; list = Object(list, vocab::kRest)) {
    Append(text, text.empty() ? "" : separator, Expression(Object(list, vocab::kFirst), room));
  }
  return text;
}

std::string Phrases::Facets(TermId list) const {
  static constexpr const char* kFacets[] = {">=",     ">",         "<=",        "<",
                                            "length", "minLength", "maxLength", "pattern"};
  static_assert(std::size(kFacets) == vocab::kXsdPattern - vocab::kXsdMinInclusive + 1);
  std::string text;
  for (int n = 0; n < kMostParts && Object(list, vocab::kFirst) != kNoTerm; ++n) {
    for (TermId facet = vocab::kXsdMinInclusive; facet <= vocab::kXsdPattern; ++facet) {
      const TermId limit = Object(Object(list, vocab::kFirst), facet);
      if (limit == kNoTerm) continue;
      Append(text, text.empty() ? "" : ", ", kFacets[facet - vocab::kXsdMinInclusive], " ",
             Name(limit));
    }
    list = Object(list, vocab::kRest);
  }
  return text;
}

TermId Phrases::Object(TermId subject, TermId predicate) const {
  TermId object = kNoTerm;
  if (subject == kNoTerm) return object;
  axioms_.knowledge().closure.ForEachObject(subject, predicate, [&](TermId found) {
    object = found;
    return false;
  });
  return object;
}

}  // namespace owlpost::explainer
