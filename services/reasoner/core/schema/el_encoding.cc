#include "services/reasoner/core/schema/el_encoding.h"

#include "absl/container/flat_hash_set.h"
#include "common/rdf/xsd/compare.h"

namespace owlpost::reasoner {
namespace {

constexpr const char* kChainRule = "el-chain";

// The roles that can lead to an anonymous individual, or be part of a chain in a class definition.
std::vector<bool> FindExistentialRoles(const RoleHierarchy& roles, const Ontology& ontology) {
  Adjacency<RoleId>::Pairs pairs;
  for (const Ontology::Chain& chain : ontology.chains) {
    for (const RoleId part : chain.parts) pairs.emplace_back(part, chain.super);
  }
  const Adjacency<RoleId> composed_into(ontology.roles.size(), pairs);
  std::vector<RoleId> pending;
  for (const Node& node : ontology.nodes) {
    if (node.concluded && (node.kind == Node::kSome || node.kind == Node::kSelf)) {
      pending.push_back(node.role);
    }
  }
  std::vector<bool> found(ontology.roles.size());
  while (!pending.empty()) {
    const RoleId role = pending.back();
    pending.pop_back();
    if (found[role]) continue;
    found[role] = true;
    pending.insert(pending.end(), roles.Supers(role).begin(), roles.Supers(role).end());
    pending.insert(pending.end(), composed_into[role].begin(), composed_into[role].end());
  }
  return found;
}

class ChainEncoder {
 public:
  ChainEncoder(const RoleHierarchy& roles, const std::vector<bool>& existential, Ontology& ontology)
      : roles_(roles),
        ontology_(ontology),
        languages_(ontology.roles.size()),
        most_nodes_(ontology.nodes.size() * 16 + 100'000) {
    const auto each_equivalent = [&](RoleId role, const auto& visit) {
      for (const RoleId super : roles.Supers(role)) {
        if (existential[super] && roles.IsWithin(super, role)) visit(languages_[super]);
      }
    };
    for (const Ontology::Chain& chain : ontology.chains) {
      each_equivalent(chain.super, [&](Language& language) {
        language.chains.push_back(&chain);
        language.source = chain.source;
      });
    }
    for (const Ontology::RoleAxiom& axiom : ontology.role_axioms) {
      if (axiom.kind != vocab::kTransitiveProperty) continue;
      each_equivalent(axiom.role, [&](Language& language) {
        language.transitive = true;
        language.source = axiom.source;
      });
    }
  }

  void EncodeAll() {
    for (NodeId id = 0, end = ontology_.nodes.size(); id < end; ++id) {
      if (ontology_.nodes[id].kind == Node::kSome && ontology_.nodes[id].classified) Encode(id);
    }
  }

 private:
  // The ways to be related by a role, other than by an edge of it or of a role below it.
  struct Language {
    bool empty() const { return source.s == kNoTerm; }

    std::vector<const Ontology::Chain*> chains;
    bool transitive = false;
    bool reported = false;
    Triple source;
  };

  void Encode(NodeId some) {
    const RoleId role = ontology_.nodes[some].role;
    const NodeId filler = ontology_.nodes[some].a;
    const auto is_composite = [&](RoleId sub) { return !languages_[sub].empty(); };
    if (std::ranges::none_of(roles_.Subs(role), is_composite) || encoded_.contains(some)) return;
    if (!CanDescendInto(role)) return;
    encoded_.insert(some);
    path_.push_back(role);
    NodeId target = filler, whole = some;
    if (filler != kThingNode && ContinuesAfterAnEdge(role)) {
      target = ontology_.Add({.kind = Node::kOpaque, .a = filler});
      whole = ontology_.Restriction(Node::kSome, role, target);
      encoded_.insert(whole);
      ontology_.Bridge(filler, target, kChainRule);
      ontology_.Bridge(whole, some, kChainRule);
      if (languages_[role].transitive) Link(whole, target, languages_[role].source);
    }
    for (const Ontology::Chain* chain : languages_[role].chains) {
      const absl::Span<const RoleId> parts = chain->parts;
      if (roles_.AreEquivalent(parts.front(), role)) {
        if (target != kThingNode) IncludePath(parts.subspan(1), target, target, chain->source);
      } else if (roles_.AreEquivalent(parts.back(), role)) {
        IncludePath(parts.first(parts.size() - 1), whole, whole, chain->source);
      } else {
        IncludePath(parts, target, whole, chain->source);
      }
    }
    for (const RoleId& sub : roles_.Subs(role)) {
      if (is_composite(sub) && !roles_.IsWithin(role, sub)) IncludePath({&sub, 1}, target, whole);
    }
    path_.pop_back();
  }

  bool ContinuesAfterAnEdge(RoleId role) const {
    return languages_[role].transitive ||
           std::ranges::any_of(languages_[role].chains, [&](const Ontology::Chain* chain) {
             return roles_.AreEquivalent(chain->parts.front(), role);
           });
  }

  // No finite automaton reads chains that are defined through each other, which OWL 2 forbids.
  bool CanDescendInto(RoleId role) {
    constexpr size_t kDeepestPath = 64;
    if (path_.size() < kDeepestPath && ontology_.nodes.size() < most_nodes_ &&
        std::ranges::find(path_, role) == path_.end()) {
      return true;
    }
    Language& language = languages_[role];
    if (!language.empty() && !std::exchange(language.reported, true)) {
      ontology_.NoteUnused("circular or too deep property chain, used on named individuals only",
                           language.source);
    }
    return false;
  }

  // Says that whatever reaches `end` along `parts` is in `super`.
  void IncludePath(absl::Span<const RoleId> parts, NodeId end, NodeId super,
                   const Triple& source = {}) {
    for (size_t n = parts.size(); n-- > 0;) {
      end = ontology_.Restriction(Node::kSome, parts[n], end);
      Encode(end);
    }
    Link(end, super, source);
  }

  void Link(NodeId sub, NodeId super, const Triple& source) {
    ontology_.Bridge(sub, super, kChainRule);
    ontology_.chain_links.push_back({sub, super, path_.back(), source});
  }

  const RoleHierarchy& roles_;
  Ontology& ontology_;
  std::vector<Language> languages_;
  const size_t most_nodes_;
  absl::flat_hash_set<NodeId> encoded_;
  std::vector<RoleId> path_;
};

void EncodeDomains(const std::vector<bool>& existential, Ontology& ontology) {
  for (const Ontology::RoleAxiom& axiom : ontology.role_axioms) {
    if (axiom.kind != vocab::kDomain || !existential[axiom.role]) continue;
    const NodeId some = ontology.Restriction(Node::kSome, axiom.role, kThingNode);
    // On edges between named individuals, prp-dom does the same more cheaply.
    const bool tested = ontology.nodes[some].tested;
    ontology.Include(some, axiom.other, "prp-dom");
    ontology.nodes[some].tested = tested;
    ontology.nodes[some].classified = true;
  }
}

void EncodeRanges(const RoleHierarchy& roles, Ontology& ontology) {
  for (NodeId id = 0, end = ontology.nodes.size(); id < end; ++id) {
    const Node node = ontology.nodes[id];
    if (!node.concluded || (node.kind != Node::kSome && node.kind != Node::kOnly)) continue;
    NodeId start = node.a;
    if (node.kind == Node::kSome) {
      for (const NodeId range : roles.Ranges(node.role)) start = ontology.And(start, range);
    }
    ontology.nodes[start].concluded = true;
    ontology.nodes[id].b = start;
  }
}

void EncodeDataRanges(Ontology& ontology) {
  std::vector<NodeId> tested_ranges;
  absl::flat_hash_map<size_t, std::vector<NodeId>> tested_literals;
  const auto hash = [&](const Node& node) {
    return xsd::ValueHash(ontology.dictionary[node.term]);
  };
  for (NodeId id = 0; id < ontology.nodes.size(); ++id) {
    const Node& node = ontology.nodes[id];
    if (node.range == kNoRange || !node.tested) continue;
    (node.kind == Node::kLiteral ? tested_literals[hash(node)] : tested_ranges).push_back(id);
  }
  for (NodeId id = 0; id < ontology.nodes.size(); ++id) {
    const Node& node = ontology.nodes[id];
    if (node.range == kNoRange || !node.concluded) continue;
    const auto include_in = [&](const std::vector<NodeId>& candidates) {
      for (const NodeId outer : candidates) {
        if (ontology.ranges.IsPlainlyWithin(node.range, ontology.nodes[outer].range)) {
          ontology.Bridge(id, outer, nullptr);
        }
      }
    };
    include_in(tested_ranges);
    if (node.kind == Node::kLiteral) include_in(tested_literals[hash(node)]);
  }
}

}  // namespace

void EncodeForAnonymousIndividuals(const RoleHierarchy& roles, Ontology& ontology) {
  const std::vector<bool> existential = FindExistentialRoles(roles, ontology);
  EncodeDomains(existential, ontology);
  ChainEncoder(roles, existential, ontology).EncodeAll();
  EncodeRanges(roles, ontology);
  if (std::ranges::find(existential, true) != existential.end()) EncodeDataRanges(ontology);
  ontology.PropagateUses();
}

}  // namespace owlpost::reasoner
