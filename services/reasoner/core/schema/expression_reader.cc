#include "services/reasoner/core/schema/expression_reader.h"

#include "common/base/strings.h"
#include "common/rdf/xsd/compare.h"

namespace owlpost::reasoner {
namespace {

constexpr int kDeepestRecursion = 100;

bool IsBooleanForm(TermId predicate) {
  return predicate == vocab::kComplementOf ||
         (predicate >= vocab::kIntersectionOf && predicate <= vocab::kOneOf);
}

bool IsRestrictionForm(TermId predicate) {
  return predicate >= vocab::kSomeValuesFrom && predicate <= vocab::kMaxQualifiedCardinality;
}

bool IsNumber(rdf::Term term, const char* digits) {
  return term.text() == digits ||
         xsd::SameValue(term, rdf::OwnedTerm::Tagged(rdf::TermTag::kInteger, digits));
}

}  // namespace

bool DefinesClass(TermId predicate) {
  return IsBooleanForm(predicate) || IsRestrictionForm(predicate);
}

NodeId ExpressionReader::Class(TermId term, int depth) {
  const auto [entry, fresh] = ontology_.node_of.try_emplace(term, kNoNode);
  if (!fresh) {
    // kNoNode marks an expression that is being read, and so refers to itself.
    if (entry->second == kNoNode) entry->second = Atom(term, kNoRange);
    return entry->second;
  }
  if (!owl_) return entry->second = Atom(term, kNoRange);
  if (term == vocab::kThing || term == vocab::kNothing) {
    put_off_.push_back(term);
    return entry->second = term == vocab::kThing ? kThingNode : kNothingNode;
  }
  if (const RangeId range = ontology_.ranges.Read(graph_, term); range != kNoRange) {
    return entry->second = Atom(term, range);
  }
  if (!graph_.dictionary()[term].is_blank() || depth > kDeepestRecursion) {
    put_off_.push_back(term);
    return entry->second = Atom(term, kNoRange);
  }
  const std::vector<NodeId> definitions = Definitions(term, depth + 1);
  NodeId& node = ontology_.node_of[term];
  if (node == kNoNode) node = definitions.size() == 1 ? definitions[0] : Atom(term, kNoRange);
  Equate(node, definitions);
  return node;
}

NodeId ExpressionReader::Atom(TermId term, RangeId range) {
  const bool listed =
      graph_.dictionary()[term].is_iri() && term != vocab::kThing && term != vocab::kResource;
  return ontology_.Add(
      {.kind = listed ? Node::kNamed : Node::kOpaque, .term = term, .range = range});
}

NodeId ExpressionReader::Singleton(TermId term) {
  const bool literal = graph_.dictionary()[term].is_literal();
  return ontology_.Singleton(term, literal ? ontology_.ranges.Read(graph_, term) : kNoRange);
}

std::optional<std::vector<TermId>> ExpressionReader::List(const Triple& triple) {
  std::optional<std::vector<TermId>> members = graph_.List(triple.o);
  if (!members) ontology_.NoteUnused("malformed list", triple);
  return members;
}

void ExpressionReader::Finish() {
  while (!put_off_.empty()) {
    const TermId term = put_off_.back();
    put_off_.pop_back();
    const std::vector<NodeId> definitions = Definitions(term, 0);
    if (!definitions.empty()) Equate(ontology_.node_of[term], definitions);
  }
}

void ExpressionReader::Equate(NodeId node, const std::vector<NodeId>& definitions) {
  for (const NodeId definition : definitions) {
    ontology_.Include(node, definition, "cax-eqc1");
    ontology_.Include(definition, node, "cax-eqc2");
  }
}

std::vector<NodeId> ExpressionReader::Definitions(TermId term, int depth) {
  std::vector<NodeId> definitions;
  const auto keep = [&](NodeId node) {
    if (node == kNoNode) return;
    if (ontology_.nodes[node].term == kNoTerm) ontology_.nodes[node].term = term;
    definitions.push_back(node);
  };
  const absl::Span<const Triple> about = graph_.About(term);
  for (const Triple& triple : about) {
    if (IsBooleanForm(triple.p)) keep(Boolean(triple, depth));
    if (!IsRestrictionForm(triple.p)) continue;
    bool has_property = false;
    for (const Triple& on : about) {
      if (on.p != vocab::kOnProperty) continue;
      has_property = true;
      keep(Restriction(triple, ontology_.RoleOf(on.o), depth));
    }
    if (!has_property) ontology_.NoteUnused("restriction without owl:onProperty", triple);
  }
  return definitions;
}

NodeId ExpressionReader::Boolean(const Triple& triple, int depth) {
  if (triple.p == vocab::kComplementOf) {
    return ontology_.Add({.kind = Node::kNot, .a = Class(triple.o, depth)});
  }
  const std::optional<std::vector<TermId>> terms = List(triple);
  if (!terms) return kNoNode;
  std::vector<NodeId> members;
  for (const TermId term : *terms) {
    members.push_back(triple.p == vocab::kOneOf ? Singleton(term) : Class(term, depth));
  }
  if (triple.p == vocab::kIntersectionOf) {
    NodeId all = kThingNode;
    for (const NodeId member : members) all = ontology_.And(all, member);
    return all;
  }
  if (members.size() <= 1) return members.empty() ? kNothingNode : members[0];
  ontology_.unions.push_back(std::move(members));
  return ontology_.Add({.kind = Node::kOr, .a = static_cast<NodeId>(ontology_.unions.size() - 1)});
}

NodeId ExpressionReader::Restriction(const Triple& triple, RoleId role, int depth) {
  const rdf::Dictionary& terms = graph_.dictionary();
  switch (triple.p) {
    case vocab::kSomeValuesFrom:
      return ontology_.Restriction(Node::kSome, role, Class(triple.o, depth));
    case vocab::kAllValuesFrom:
      return ontology_.Restriction(Node::kOnly, role, Class(triple.o, depth));
    case vocab::kHasValue:
      return ontology_.Restriction(Node::kSome, role, Singleton(triple.o));
    case vocab::kHasSelf:
      if (terms[triple.o].text() != "true" && terms[triple.o].text() != "1") break;
      return ontology_.Restriction(Node::kSelf, role, kThingNode);
    case vocab::kMaxCardinality:
    case vocab::kMaxQualifiedCardinality:
      return AtMost(triple, role, depth);
    default:
      break;
  }
  ontology_.NoteUnused(Cat("owl:", terms[triple.p].text().substr(rdf::kOwlNamespace.size())),
                       triple);
  return kNoNode;
}

NodeId ExpressionReader::AtMost(const Triple& triple, RoleId role, int depth) {
  const rdf::Term count = graph_.dictionary()[triple.o];
  const bool none = IsNumber(count, "0");
  if (!none && !IsNumber(count, "1")) {
    ontology_.NoteUnused("maximum cardinality above 1", triple);
    return kNoNode;
  }
  NodeId filler = kThingNode;
  if (triple.p == vocab::kMaxQualifiedCardinality) {
    TermId qualifier = graph_.Object(triple.s, vocab::kOnClass);
    if (qualifier == kNoTerm) qualifier = graph_.Object(triple.s, vocab::kOnDataRange);
    if (qualifier == kNoTerm) {
      ontology_.NoteUnused("qualified cardinality without owl:onClass", triple);
      return kNoNode;
    }
    filler = Class(qualifier, depth);
  }
  return ontology_.Add({.kind = Node::kAtMost, .role = role, .a = filler, .b = none ? 0U : 1U});
}

}  // namespace owlpost::reasoner
