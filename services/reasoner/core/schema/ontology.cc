#include "services/reasoner/core/schema/ontology.h"

#include <algorithm>

#include "common/base/strings.h"

namespace owlpost::reasoner {

Ontology::Ontology(const rdf::Dictionary& terms) : dictionary(terms) {
  Add({.kind = Node::kOpaque, .term = vocab::kThing});
  Add({.kind = Node::kNamed, .term = vocab::kNothing});
}

NodeId Ontology::Add(const Node& node) {
  nodes.push_back(node);
  return nodes.size() - 1;
}

NodeId Ontology::Shared(const Node& node, uint32_t first, uint32_t second) {
  const auto [entry, fresh] = made.try_emplace({node.kind, first, second}, nodes.size());
  return fresh ? Add(node) : entry->second;
}

NodeId Ontology::And(NodeId a, NodeId b) {
  if (a == b || b == kThingNode) return a;
  if (a == kThingNode) return b;
  return Shared({.kind = Node::kAnd, .a = a, .b = b}, std::min(a, b), std::max(a, b));
}

NodeId Ontology::Restriction(Node::Kind kind, RoleId role, NodeId filler) {
  return Shared({.kind = kind, .role = role, .a = filler}, role, filler);
}

NodeId Ontology::Singleton(TermId member, RangeId range) {
  const Node::Kind kind = range == kNoRange ? Node::kNominal : Node::kLiteral;
  return Shared({.kind = kind, .term = member, .range = range}, member, 0);
}

RoleId Ontology::RoleOf(TermId term) {
  const auto [entry, fresh] = role_of.try_emplace(term, roles.size());
  if (fresh) roles.push_back({term, dictionary[term].is_iri() ? term : NewHelper()});
  return entry->second;
}

void Ontology::Include(NodeId sub, NodeId super, const char* rule) {
  Bridge(sub, super, rule);
  nodes[super].concluded |= sub != super;
}

void Ontology::Bridge(NodeId sub, NodeId super, const char* rule) {
  if (sub == super || super == kThingNode) return;
  inclusions.push_back({sub, super, rule});
  nodes[sub].tested = true;
}

void Ontology::PropagateUses() {
  for (NodeId id = nodes.size(); id-- > 0;) {
    Node& node = nodes[id];
    node.classified |= node.tested;
    const auto hand_down = [&](NodeId operand, bool concluded) {
      nodes[operand].concluded |= concluded;
      nodes[operand].tested |= node.tested;
    };
    switch (node.kind) {
      case Node::kAnd:
        hand_down(node.b, node.concluded);
        [[fallthrough]];
      case Node::kOnly:
        hand_down(node.a, node.concluded);
        break;
      case Node::kSome:
        nodes[node.a].concluded |= node.concluded;
        nodes[node.a].tested |= node.tested && node.a != kThingNode;
        break;
      case Node::kOr:
        for (const NodeId member : unions[node.a]) hand_down(member, false);
        break;
      case Node::kNot:
        nodes[node.a].tested |= node.concluded;
        break;
      case Node::kAtMost:
        nodes[node.a].tested |= node.concluded && node.a != kThingNode;
        break;
      default:
        break;
    }
  }
}

void Ontology::NoteUnused(const std::string& kind, const Triple& example) {
  Unused& entry = unused[kind];
  if (entry.count++ == 0) entry.example = example;
}

std::string Ontology::Describe(TermId id) const {
  if (!IsPrivate(id)) return rdf::ToNTriples(dictionary[id]);
  if (id < kFirstHelper) return DescribeNode(id & ~kPrivateBit, 0);
  for (const RoleAxiom& axiom : role_axioms) {
    if (axiom.kind == vocab::kInverseOf && roles[axiom.role].id == id) {
      return Cat("(inverse ", Describe(axiom.source.o), ")");
    }
  }
  return "[]";
}

std::string Ontology::DescribeNode(NodeId id, int depth) const {
  constexpr int kDeepestShown = 6;
  constexpr size_t kMostMembersShown = 5;
  const Node& node = nodes[id];
  if (depth > kDeepestShown) return "...";
  if (node.range != kNoRange) return ranges.Describe(node.range);
  const auto operand = [&](NodeId of) { return DescribeNode(of, depth + 1); };
  const auto restriction = [&](const char* word, const std::string& filler) {
    return Cat("(", Describe(roles[node.role].id), word, filler, ")");
  };
  switch (node.kind) {
    case Node::kAnd:
      return Cat("(", operand(node.a), " and ", operand(node.b), ")");
    case Node::kOr: {
      std::string text;
      const std::vector<NodeId>& members = unions[node.a];
      for (size_t n = 0; n < members.size() && n <= kMostMembersShown; ++n) {
        Append(text, n == 0 ? "" : " or ", n < kMostMembersShown ? operand(members[n]) : "...");
      }
      return Cat("(", text, ")");
    }
    case Node::kNot:
      return Cat("(not ", operand(node.a), ")");
    case Node::kSome:
      return restriction(" some ", operand(node.a));
    case Node::kOnly:
      return restriction(" only ", operand(node.a));
    case Node::kSelf:
      return restriction(" Self", "");
    case Node::kAtMost:
      return restriction(" max ", Cat(node.b, node.a == kThingNode ? "" : " " + operand(node.a)));
    case Node::kNominal:
      return Cat("{", Describe(node.term), "}");
    default:
      return node.term != kNoTerm ? Describe(node.term)
                                  : Cat("(on the way to ", operand(node.a), ")");
  }
}

}  // namespace owlpost::reasoner
