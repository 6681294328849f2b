#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/dictionary.h"
#include "services/reasoner/core/schema/data_ranges.h"
#include "services/reasoner/core/schema/ids.h"

namespace owlpost::reasoner {

using NodeId = uint32_t;  // A class, named or not.
using RoleId = uint32_t;  // A property, named or not.

inline constexpr NodeId kThingNode = 0;
inline constexpr NodeId kNothingNode = 1;
inline constexpr NodeId kNoNode = ~NodeId{0};

// A class expression. Its operands have lower numbers than it has.
struct Node {
  enum Kind : uint8_t {
    kNamed,
    kOpaque,  // Anonymous, and known only by the inclusions that it takes part in.
    kAnd,     // a and b
    kOr,      // Ontology::unions[a]
    kNot,     // not a
    kSome,    // role some a
    kOnly,    // role only a
    kSelf,    // role Self
    kAtMost,  // role max b a, where b is 0 or 1
    kNominal,
    kLiteral,
  };

  Kind kind;

  // Whether something can be said to be in it (it is on a superclass side), and whether anything
  // follows from being in it (a subclass side). Only such uses get rules.
  bool concluded = false;
  bool tested = false;

  // Tested on anonymous individuals, whether or not it is tested on named ones.
  bool classified = false;

  RoleId role = 0;
  NodeId a = 0;
  NodeId b = 0;
  TermId term = kNoTerm;     // Its name, its one member, or else a blank node that spells it.
  RangeId range = kNoRange;  // Set if it is a set of literals.
};

// A schema in normal form: numbered expressions, each once, and axioms over those numbers.
struct Ontology {
  struct Inclusion {
    NodeId sub;
    NodeId super;
    const char* rule;  // The rule that applies it to individuals; null if none has to.
  };

  struct Role {
    TermId term;  // As stated.
    TermId id;    // As a predicate: private if `term` is a blank node.
  };

  // `kind` is the axiom's predicate or, for a characteristic such as owl:SymmetricProperty, that.
  struct RoleAxiom {
    TermId kind;
    RoleId role;
    uint32_t other;  // A role, or the node of a domain or a range.
    Triple source;
  };

  struct Chain {
    RoleId super;
    std::vector<RoleId> parts;
    Triple source;
  };

  struct Key {
    NodeId node;
    std::vector<RoleId> roles;
    Triple source;
  };

  // Pairwise disjoint classes or roles. Different individuals are disjoint nominals.
  struct Distinct {
    const char* rule;
    std::vector<uint32_t> members;
    Triple source;
  };

  struct NegativeAssertion {
    NodeId source;  // A nominal.
    RoleId role;
    NodeId target;  // A nominal or a literal.
    Triple origin;
  };

  // For proofs: what an "el-chain" inclusion restates, about the paths that make up `role`.
  struct ChainLink {
    NodeId sub;
    NodeId super;
    RoleId role;
    Triple source;  // A chain or transitivity axiom. With none, `sub` restricts a role below.
  };

  struct Unused {
    size_t count = 0;
    Triple example;
  };

  explicit Ontology(const rdf::Dictionary& terms);

  NodeId Add(const Node& node);

  // These return the existing node, if the same expression was made before.
  NodeId And(NodeId a, NodeId b);
  NodeId Restriction(Node::Kind kind, RoleId role, NodeId filler);
  NodeId Singleton(TermId member, RangeId range = kNoRange);
  RoleId RoleOf(TermId term);

  void Include(NodeId sub, NodeId super, const char* rule);

  // An inclusion that only recognises members of `super`, and so need not take `super` apart.
  void Bridge(NodeId sub, NodeId super, const char* rule);

  // Hands `concluded` and `tested` down from each expression to its operands.
  void PropagateUses();

  void NoteUnused(const std::string& kind, const Triple& example);

  // What stands for `node` in triples.
  TermId IdOf(NodeId node) const {
    return nodes[node].kind == Node::kNamed ? nodes[node].term : kPrivateBit | node;
  }
  TermId NewHelper() { return next_helper++; }

  // A dictionary term, or a private class or role, in the manner of OWL's Manchester syntax.
  std::string Describe(TermId id) const;

  const rdf::Dictionary& dictionary;
  std::vector<Node> nodes;
  std::vector<std::vector<NodeId>> unions;
  std::vector<Role> roles;
  DataRanges ranges;
  absl::flat_hash_map<TermId, NodeId> node_of;  // Each term that the schema uses as a class.
  absl::flat_hash_map<TermId, RoleId> role_of;

  std::vector<Inclusion> inclusions;
  std::vector<RoleAxiom> role_axioms;
  std::vector<Chain> chains;
  std::vector<ChainLink> chain_links;
  std::vector<Key> keys;
  std::vector<Distinct> disjoint_classes, disjoint_roles;
  std::vector<NegativeAssertion> negative_assertions;
  std::map<std::string, Unused> unused;

  absl::flat_hash_map<std::tuple<Node::Kind, uint32_t, uint32_t>, NodeId> made;
  TermId next_helper = kFirstHelper;

 private:
  NodeId Shared(const Node& node, uint32_t first, uint32_t second);
  std::string DescribeNode(NodeId id, int depth) const;
};

}  // namespace owlpost::reasoner
