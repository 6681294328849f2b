#include "services/reasoner/core/schema/schema_rules.h"

#include <algorithm>

namespace owlpost::reasoner {
namespace {

// Numbers the terms that are used as classes, and finds all those that each is within.
class ClassTerms {
 public:
  static constexpr uint32_t kNone = ~uint32_t{0};

  ClassTerms(const SchemaGraph& graph, bool owl, const Ontology& ontology, Classifier& classifier)
      : named_(ontology.nodes.size(), kNone) {
    for (const auto& [term, node] : ontology.node_of) classes_.push_back({term, node});
    if (owl && !ontology.node_of.contains(vocab::kThing))
      classes_.push_back({vocab::kThing, kThingNode});
    if (owl && !ontology.node_of.contains(vocab::kNothing)) {
      classes_.push_back({vocab::kNothing, kNothingNode});
    }
    std::ranges::sort(classes_, {}, &Class::term);
    number_of_.reserve(classes_.size());
    for (uint32_t n = 0; n < classes_.size(); ++n) {
      Class& entry = classes_[n];
      number_of_[entry.term] = n;
      entry.named = graph.dictionary()[entry.term].is_iri();
      if (entry.named) named_[entry.node] = n;
    }
    ReadToldEdges(graph, owl);
    seen_by_.assign(classes_.size(), kNone);
    for (uint32_t n = 0; n < classes_.size(); ++n) {
      if (classes_[n].named) Complete(n, classifier);
    }
    for (uint32_t n = 0; n < classes_.size(); ++n) {
      if (!classes_[n].named) Complete(n, classifier);
    }
  }

  // scm-cls, scm-sco, scm-eqc1, scm-eqc2, scm-int and scm-uni.
  void List(bool owl, std::vector<Triple>& out) const {
    out.reserve(out.size() + supers_.size() + 3 * classes_.size());
    std::vector<bool> above_nothing(classes_.size());
    for (uint32_t n = 0; n < classes_.size(); ++n) {
      const Class& sub = classes_[n];
      bool reflexive = sub.declared || sub.within_itself;
      ForEachStrictSuper(n, [&](uint32_t super) {
        out.push_back({sub.term, vocab::kSubClassOf, classes_[super].term});
        if (sub.declared) above_nothing[super] = true;
        if (classes_[super].count != sub.count || std::ranges::count(Supers(super), n) == 0) {
          return;
        }
        reflexive = true;
        if (owl) out.push_back({sub.term, vocab::kEquivalentClass, classes_[super].term});
      });
      if (sub.declared) above_nothing[n] = true;
      if (reflexive) out.push_back({sub.term, vocab::kSubClassOf, sub.term});
      if (reflexive && owl) out.push_back({sub.term, vocab::kEquivalentClass, sub.term});
    }
    for (uint32_t n = 0; n < classes_.size(); ++n) {
      if (above_nothing[n]) out.push_back({vocab::kNothing, vocab::kSubClassOf, classes_[n].term});
    }
  }

  template <typename Visit>
  void ForEachSuperTerm(TermId term, const Visit& visit) const {
    visit(term);
    ForEachStrictSuper(number_of_.at(term), [&](uint32_t super) { visit(classes_[super].term); });
  }

 private:
  struct Class {
    TermId term;
    NodeId node;
    bool named = false;
    bool declared = false;
    bool within_itself = false;
    bool within_thing = false;  // By a declaration or an axiom: it is not listed otherwise.
    uint32_t count = 0;
    size_t first = 0;  // Of its supers.
  };

  absl::Span<const uint32_t> Supers(uint32_t n) const {
    return {supers_.data() + classes_[n].first, classes_[n].count};
  }

  template <typename Visit>
  void ForEachStrictSuper(uint32_t n, const Visit& visit) const {
    for (const uint32_t super : Supers(n)) {
      if (super != n && (super != named_[kThingNode] || classes_[n].within_thing)) visit(super);
    }
  }

  void ReadToldEdges(const SchemaGraph& graph, bool owl) {
    Adjacency<uint32_t>::Pairs told;
    const auto tell = [&](TermId sub_term, TermId super_term) {
      const auto sub = number_of_.find(sub_term), super = number_of_.find(super_term);
      if (sub == number_of_.end() || super == number_of_.end()) return;
      Class& entry = classes_[sub->second];
      entry.within_itself |= sub_term == super_term;
      entry.within_thing |= super_term == vocab::kThing;
      if (!entry.named || !classes_[super->second].named)
        told.emplace_back(sub->second, super->second);
    };
    for (const auto [s, p, o] : graph.triples()) {
      if (p == vocab::kSubClassOf) tell(s, o);
      if (!owl) continue;
      if (p == vocab::kEquivalentClass) {
        tell(s, o);
        tell(o, s);
      } else if (p == vocab::kIntersectionOf || p == vocab::kUnionOf) {
        for (const TermId member : graph.List(o).value_or(std::vector<TermId>())) {
          p == vocab::kUnionOf ? tell(member, s) : tell(s, member);
        }
      } else if (p == vocab::kType && o == vocab::kOwlClass) {
        Class& entry = classes_[number_of_.at(s)];
        entry.declared = entry.within_thing = true;
      }
    }
    told_ = {classes_.size(), told};
  }

  // The named classes must be completed first.
  void Complete(uint32_t n, Classifier& classifier) {
    Class& entry = classes_[n];
    entry.first = supers_.size();
    const auto reach = [&](uint32_t super) {
      if (super != kNone && std::exchange(seen_by_[super], n) != n) supers_.push_back(super);
    };
    reach(n);
    if (entry.named) {
      for (const NodeId subsumer : classifier.Subsumers(entry.node)) reach(named_[subsumer]);
    } else {
      reach(named_[kThingNode]);
    }
    for (size_t next = entry.first; next < supers_.size(); ++next) {
      const uint32_t super = supers_[next];
      if (super != named_[kThingNode]) entry.within_thing |= classes_[super].within_thing;
      if (entry.named || !classes_[super].named) {
        for (const uint32_t parent : told_[super]) reach(parent);
      } else {
        for (uint32_t k = 0; k < classes_[super].count; ++k)
          reach(supers_[classes_[super].first + k]);
      }
    }
    entry.count = supers_.size() - entry.first;
  }

  std::vector<Class> classes_;
  absl::flat_hash_map<TermId, uint32_t> number_of_;
  std::vector<uint32_t> named_;  // By node.
  Adjacency<uint32_t> told_;     // The stated inclusions that have a blank node on a side.
  std::vector<uint32_t> supers_;
  std::vector<uint32_t> seen_by_;
};

// scm-op, scm-dp, scm-spo, scm-eqp1, scm-eqp2, scm-dom1, scm-dom2, scm-rng1 and scm-rng2.
void ListRoleAxioms(const SchemaGraph& graph, bool owl, const Ontology& ontology,
                    const RoleHierarchy& roles, const ClassTerms& classes,
                    std::vector<Triple>& out) {
  for (RoleId role = 0; role < ontology.roles.size(); ++role) {
    const TermId term = ontology.roles[role].term;
    bool reflexive = owl && (graph.HasType(term, vocab::kObjectProperty) ||
                             graph.HasType(term, vocab::kDatatypeProperty));
    for (const RoleId super : roles.Supers(role)) {
      for (const Ontology::RoleAxiom& axiom : roles.AxiomsOf(super)) {
        if (axiom.kind == vocab::kDomain || axiom.kind == vocab::kRange) {
          classes.ForEachSuperTerm(axiom.source.o,
                                   [&](TermId type) { out.push_back({term, axiom.kind, type}); });
        } else if (axiom.kind == vocab::kSubPropertyOf ||
                   axiom.kind == vocab::kEquivalentProperty) {
          reflexive |= axiom.other == role;
        }
      }
      if (super == role) continue;
      out.push_back({term, vocab::kSubPropertyOf, ontology.roles[super].term});
      if (!roles.IsWithin(super, role)) continue;
      reflexive = true;
      if (owl) out.push_back({term, vocab::kEquivalentProperty, ontology.roles[super].term});
    }
    if (reflexive) out.push_back({term, vocab::kSubPropertyOf, term});
    if (reflexive && owl) out.push_back({term, vocab::kEquivalentProperty, term});
  }
}

// rdfs6 and rdfs10, for the classes and properties that the schema declares or uses.
void ListReflexive(const SchemaGraph& graph, std::vector<Triple>& out) {
  const auto list = [&](TermId term, TermId within) {
    if (!graph.dictionary()[term].is_literal()) out.push_back({term, within, term});
  };
  for (const auto [s, p, o] : graph.triples()) {
    if (p == vocab::kSubClassOf || p == vocab::kSubPropertyOf) {
      list(s, p);
      list(o, p);
    } else if (p == vocab::kDomain || p == vocab::kRange) {
      list(s, vocab::kSubPropertyOf);
      list(o, vocab::kSubClassOf);
    } else if (p == vocab::kType && (o == vocab::kRdfsClass || o == vocab::kOwlClass)) {
      list(s, vocab::kSubClassOf);
    } else if (p == vocab::kType && (o == vocab::kProperty || o == vocab::kObjectProperty ||
                                     o == vocab::kDatatypeProperty)) {
      list(s, vocab::kSubPropertyOf);
    }
  }
}

}  // namespace

std::vector<Triple> DeriveSchemaTriples(const SchemaGraph& graph, bool owl,
                                        const Ontology& ontology, const RoleHierarchy& roles,
                                        Classifier& classifier) {
  std::vector<Triple> out;
  const ClassTerms classes(graph, owl, ontology, classifier);
  ListRoleAxioms(graph, owl, ontology, roles, classes, out);
  classes.List(owl, out);
  if (!owl) ListReflexive(graph, out);
  return out;
}

}  // namespace owlpost::reasoner
