#include "services/reasoner/core/schema/axiom_reader.h"

#include "common/base/strings.h"
#include "services/reasoner/core/schema/expression_reader.h"

namespace owlpost::reasoner {
namespace {

bool TakesClassOrProperty(TermId predicate) {
  switch (predicate) {
    case vocab::kSubClassOf:
    case vocab::kSubPropertyOf:
    case vocab::kDomain:
    case vocab::kRange:
    case vocab::kEquivalentClass:
    case vocab::kEquivalentProperty:
    case vocab::kInverseOf:
    case vocab::kDisjointWith:
    case vocab::kPropertyDisjointWith:
    case vocab::kComplementOf:
    case vocab::kOnProperty:
    case vocab::kOnClass:
    case vocab::kSomeValuesFrom:
    case vocab::kAllValuesFrom:
      return true;
    default:
      return false;
  }
}

class AxiomReader {
 public:
  AxiomReader(const SchemaGraph& graph, bool owl, Ontology& ontology)
      : graph_(graph), owl_(owl), ontology_(ontology), expressions_(graph, owl, ontology) {}

  void ReadAll() {
    // Equal expressions share a node, which the report shows by its first spelling. Those that it
    // reports are on the subclass side.
    for (const auto [s, p, o] : graph_.triples()) {
      if (p == vocab::kSubClassOf && graph_.dictionary()[s].is_blank()) expressions_.Class(s);
      if (p == vocab::kEquivalentClass && owl_) expressions_.Class(o);
    }
    for (const Triple& triple : graph_.triples()) {
      if (TakesClassOrProperty(triple.p) && graph_.dictionary()[triple.o].is_literal()) {
        ontology_.NoteUnused("literal in place of a class or a property", triple);
      }
      if (ReadRdfs(triple)) continue;
      if (owl_) {
        ReadOwl(triple);
      } else if (IsLogicalAxiom(triple) && triple.p != vocab::kOnProperty) {
        ontology_.NoteUnused("OWL axiom, with RDFS reasoning", triple);
      }
    }
    for (const TermId type : graph_.unlisted_types()) {
      if (graph_.About(type).empty() && !ontology_.node_of.contains(type)) continue;
      const NodeId node = expressions_.Class(type);
      ontology_.nodes[node].concluded = true;
    }
    expressions_.Finish();
    if (owl_) ReadBuiltInRoles();
    ontology_.PropagateUses();
    NoteHalfUsedExpressions();
  }

 private:
  bool ReadRdfs(const Triple& triple) {
    switch (triple.p) {
      case vocab::kSubClassOf: {
        const NodeId sub = expressions_.Class(triple.s);
        ontology_.Include(sub, expressions_.Class(triple.o), "cax-sco");
        return true;
      }
      case vocab::kSubPropertyOf:
        AddRoleAxiom(triple.p, triple, ontology_.RoleOf(triple.o));
        return true;
      case vocab::kDomain:
      case vocab::kRange: {
        const NodeId node = expressions_.Class(triple.o);
        ontology_.nodes[node].concluded = true;
        AddRoleAxiom(triple.p, triple, node);
        return true;
      }
      default:
        return false;
    }
  }

  void ReadOwl(const Triple& triple) {
    switch (triple.p) {
      case vocab::kType:
        return ReadType(triple);
      case vocab::kEquivalentClass: {
        const NodeId left = expressions_.Class(triple.s), right = expressions_.Class(triple.o);
        ontology_.Include(left, right, "cax-eqc1");
        return ontology_.Include(right, left, "cax-eqc2");
      }
      case vocab::kDisjointWith:
        return AddDisjointClasses("cax-dw", {triple.s, triple.o}, triple);
      case vocab::kEquivalentProperty:
      case vocab::kInverseOf:
        return AddRoleAxiom(triple.p, triple, ontology_.RoleOf(triple.o));
      case vocab::kPropertyDisjointWith:
        return ontology_.disjoint_roles.push_back({"prp-pdw", Roles({triple.s, triple.o}), triple});
      case vocab::kPropertyChainAxiom:
      case vocab::kHasKey:
      case vocab::kMembers:
      case vocab::kDistinctMembers:
        if (const auto members = expressions_.List(triple)) ReadWithList(triple, *members);
        return;
      case vocab::kSourceIndividual:
        return ReadNegativeAssertion(triple);
      case vocab::kDisjointUnionOf:
        return ontology_.NoteUnused("owl:disjointUnionOf", triple);
      default:
        if (DefinesClass(triple.p)) expressions_.Class(triple.s);
    }
  }

  void ReadType(const Triple& triple) {
    if (triple.o == vocab::kOwlClass) expressions_.Class(triple.s);
    if (triple.o == vocab::kObjectProperty || triple.o == vocab::kDatatypeProperty) {
      ontology_.RoleOf(triple.s);
    }
    if (triple.o == vocab::kReflexiveProperty) {
      const NodeId self =
          ontology_.Restriction(Node::kSelf, ontology_.RoleOf(triple.s), kThingNode);
      ontology_.Include(kThingNode, self, "el-reflexive");
    } else if (IsLogicalAxiom(triple)) {
      AddRoleAxiom(triple.o, triple, 0);
    }
  }

  void ReadWithList(const Triple& triple, const std::vector<TermId>& members) {
    if (members.empty()) return ontology_.NoteUnused("empty list", triple);
    if (triple.p == vocab::kPropertyChainAxiom) return AddChain(triple, Roles(members));
    if (triple.p == vocab::kHasKey) {
      if (members.size() > kMostKeyProperties) {
        return ontology_.NoteUnused(Cat("key of over ", kMostKeyProperties, " properties"), triple);
      }
      const NodeId node = expressions_.Class(triple.s);
      ontology_.nodes[node].tested = true;
      ontology_.keys.push_back({node, Roles(members), triple});
    } else if (graph_.HasType(triple.s, vocab::kAllDisjointClasses)) {
      AddDisjointClasses("cax-adc", members, triple);
    } else if (graph_.HasType(triple.s, vocab::kAllDisjointProperties)) {
      ontology_.disjoint_roles.push_back({"prp-adp", Roles(members), triple});
    } else if (graph_.HasType(triple.s, vocab::kAllDifferent)) {
      AddDisjointClasses(triple.p == vocab::kMembers ? "eq-diff2" : "eq-diff3", members, triple);
    } else {
      ontology_.NoteUnused("owl:members of something with no known type", triple);
    }
  }

  void AddChain(const Triple& triple, std::vector<RoleId> parts) {
    const RoleId super = ontology_.RoleOf(triple.s);
    if (parts.size() == 1) {
      ontology_.role_axioms.push_back({vocab::kSubPropertyOf, parts[0], super, triple});
    } else if (parts == std::vector{super, super}) {
      AddRoleAxiom(vocab::kTransitiveProperty, triple, 0);
    } else {
      ontology_.chains.push_back({super, std::move(parts), triple});
    }
  }

  void AddDisjointClasses(const char* rule, const std::vector<TermId>& terms,
                          const Triple& source) {
    const bool individuals = std::string_view(rule).starts_with("eq-");
    std::vector<NodeId> members;
    for (const TermId term : terms) {
      members.push_back(individuals ? expressions_.Singleton(term) : expressions_.Class(term));
      ontology_.nodes[members.back()].tested = true;
    }
    ontology_.disjoint_classes.push_back({rule, std::move(members), source});
  }

  void ReadNegativeAssertion(const Triple& triple) {
    const TermId property = graph_.Object(triple.s, vocab::kAssertionProperty);
    TermId target = graph_.Object(triple.s, vocab::kTargetIndividual);
    if (target == kNoTerm) target = graph_.Object(triple.s, vocab::kTargetValue);
    if (property == kNoTerm || target == kNoTerm) {
      return ontology_.NoteUnused("incomplete negative property assertion", triple);
    }
    ontology_.negative_assertions.push_back({expressions_.Singleton(triple.o),
                                             ontology_.RoleOf(property),
                                             expressions_.Singleton(target), triple});
  }

  void ReadBuiltInRoles() {
    for (const TermId bottom : {vocab::kBottomObjectProperty, vocab::kBottomDataProperty}) {
      if (ontology_.role_of.contains(bottom)) {
        AddRoleAxiom(vocab::kDomain, {bottom, vocab::kDomain, vocab::kNothing},
                     expressions_.Class(vocab::kNothing));
      }
    }
    for (const Triple& triple : graph_.triples()) {
      const auto is_top = [](TermId term) {
        return term == vocab::kTopObjectProperty || term == vocab::kTopDataProperty;
      };
      if ((is_top(triple.s) && triple.p != vocab::kType) ||
          (is_top(triple.o) && triple.p != vocab::kSubPropertyOf)) {
        ontology_.NoteUnused("use of a top property", triple);
      }
    }
  }

  // Each of these forms has rules for one side of an inclusion only.
  void NoteHalfUsedExpressions() {
    for (const Node& node : ontology_.nodes) {
      const char* kind = nullptr;
      if (node.kind == Node::kOr && node.concluded) {
        kind = "owl:unionOf or owl:oneOf as a superclass, domain or range";
      } else if (node.kind == Node::kOnly && node.tested) {
        kind = "owl:allValuesFrom as a subclass";
      } else if (node.kind == Node::kNot && node.tested) {
        kind = "owl:complementOf as a subclass";
      } else if (node.kind == Node::kAtMost && node.tested) {
        kind = "maximum cardinality as a subclass";
      }
      if (kind != nullptr) ontology_.NoteUnused(kind, {.s = node.term});
    }
    for (const Triple& triple : ontology_.ranges.unused()) {
      ontology_.NoteUnused("data range that is malformed, too large or has an unknown facet",
                           triple);
    }
  }

  void AddRoleAxiom(TermId kind, const Triple& source, uint32_t other) {
    ontology_.role_axioms.push_back({kind, ontology_.RoleOf(source.s), other, source});
  }

  std::vector<RoleId> Roles(const std::vector<TermId>& terms) {
    std::vector<RoleId> roles;
    roles.reserve(terms.size());
    for (const TermId term : terms) roles.push_back(ontology_.RoleOf(term));
    return roles;
  }

  const SchemaGraph& graph_;
  const bool owl_;
  Ontology& ontology_;
  ExpressionReader expressions_;
};

}  // namespace

void ReadAxioms(const SchemaGraph& graph, bool owl, Ontology& ontology) {
  AxiomReader(graph, owl, ontology).ReadAll();
}

}  // namespace owlpost::reasoner
