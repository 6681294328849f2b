#include "services/reasoner/core/rules/owl_rules.h"

#include <string>

#include "common/base/strings.h"

namespace owlpost::reasoner {
namespace {

constexpr std::string_view kSubsumption = "x a $1 <- x a $0";
constexpr std::string_view kCopy = "x $1 y <- x $0 y";
constexpr std::string_view kReverse = "y $1 x <- x $0 y";
constexpr std::string_view kCompose = "x $2 z <- x $0 y, y $1 z";
constexpr std::string_view kSomeMember = "x a $0 <- x $1 y, y a $2";
constexpr std::string_view kSomeEdge = "x a $0 <- x $1 y";
constexpr std::string_view kBothClasses = "false <- x a $0, x a $1";

class Translator {
 public:
  Translator(bool owl, const RoleHierarchy& roles, const Classifier& classifier, Ontology& ontology)
      : owl_(owl), roles_(roles), classifier_(classifier), ontology_(ontology) {}

  Translation Run(const SchemaGraph& graph) && {
    FindTransitiveRoles();
    for (const auto& [sub, super, rule] : ontology_.inclusions) {
      if (rule != nullptr) AddInclusion(rule, sub, super);
    }
    for (const TermId type : graph.unlisted_types()) {
      const auto node = ontology_.node_of.find(type);
      if (node == ontology_.node_of.end()) continue;
      Add(nullptr, "x a $2 <- x $0 $1", {vocab::kInternalType, type, Id(node->second)});
    }
    for (const Ontology::RoleAxiom& axiom : ontology_.role_axioms) AddRoleAxiom(axiom);
    if (owl_) AddOwlRules();
    out_.rules.parameters.resize(out_.rules.parameters.size() + 3);
    return std::move(out_);
  }

 private:
  void AddOwlRules() {
    Add("cls-nothing2", "false <- x a $0", {vocab::kNothing});
    Add("eq-diff1", "false <- x $0 x", {vocab::kDifferentFrom});
    // There is at least one individual, even if none is named.
    if (ontology_.nodes[kThingNode].tested) {
      out_.seeds.push_back({ontology_.NewHelper(), vocab::kType, kAnything});
    }
    for (NodeId id = 0; id < ontology_.nodes.size(); ++id) {
      if (ontology_.nodes[id].concluded) AddConsequences(id);
    }
    SpreadWitnessEdges();
    for (NodeId id = 0; id < ontology_.nodes.size(); ++id) AddRecognition(id);
    for (const Ontology::Chain& chain : ontology_.chains) AddChain(chain);
    for (const Ontology::Key& key : ontology_.keys) AddKey(key);
    for (const Ontology::Distinct& set : ontology_.disjoint_classes) AddDisjointClasses(set);
    for (const auto& [rule, members, source] : ontology_.disjoint_roles) {
      for (size_t i = 0; i < members.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
          Add(rule, "false <- x $0 v, x $1 w, same v w", {ByValue(members[j]), ByValue(members[i])},
              source);
        }
      }
    }
    for (const auto& [source, role, target, origin] : ontology_.negative_assertions) {
      const bool literal = ontology_.nodes[target].kind == Node::kLiteral;
      Add(literal ? "prp-npa2" : "prp-npa1", "false <- x $0 y, x a $1, y a $2",
          {literal ? ToConstants(role) : Edge(role), Id(source), Id(target)}, origin);
    }
  }

  void AddInclusion(const char* rule, NodeId sub, NodeId super) {
    const std::string_view name = rule;
    Triple axiom = {Id(sub), vocab::kSubClassOf, Id(super)};
    if (name == "cax-eqc1") axiom = {Id(sub), vocab::kEquivalentClass, Id(super)};
    if (name == "cax-eqc2") axiom = {Id(super), vocab::kEquivalentClass, Id(sub)};
    Add(rule, kSubsumption, {Id(sub), Id(super)}, axiom);
  }

  void AddRoleAxiom(const Ontology::RoleAxiom& axiom) {
    const auto& [kind, role, other, source] = axiom;
    const TermId p = Edge(role);
    switch (kind) {
      case vocab::kSubPropertyOf:
        return AddRoleInclusion("prp-spo1", kCopy, role, other, source);
      case vocab::kEquivalentProperty:
        AddRoleInclusion("prp-eqp1", kCopy, role, other, source);
        return AddRoleInclusion("prp-eqp2", kCopy, other, role, source);
      case vocab::kInverseOf:
        AddRoleInclusion("prp-inv1", kReverse, role, other, source);
        return AddRoleInclusion("prp-inv2", kReverse, other, role, source);
      case vocab::kSymmetricProperty:
        return AddRoleInclusion("prp-symp", kReverse, role, role, source);
      case vocab::kDomain:
        if (other != kThingNode) Add("prp-dom", kSomeEdge, {Id(other), p}, source);
        return;
      case vocab::kRange:
        return AddObjectsAre("prp-rng", "x $1 y", {Id(other), p}, other, source);
      case vocab::kFunctionalProperty:
        return Add("prp-fp", "y = z <- x $0 y; x $0 z", {p}, source);
      case vocab::kInverseFunctionalProperty:
        return Add("prp-ifp", "x = y <- x $0 v; y $0 w, same v w", {ByValue(role)}, source);
      case vocab::kIrreflexiveProperty:
        return Add("prp-irp", "false <- x $0 x", {p}, source);
      case vocab::kAsymmetricProperty:
        return Add("prp-asyp", "false <- x $0 y; y $0 x", {p}, source);
      default:
        return;
    }
  }

  void AddRoleInclusion(const char* rule, std::string_view shape, RoleId sub, RoleId super,
                        const Triple& source) {
    const bool closes_by_itself = Step(super) != Edge(super);
    Add(rule, shape, {closes_by_itself ? Step(sub) : Edge(sub), Step(super)}, source);
  }

  // Inverses and equivalents of a transitive role are transitive too. Saying so lets steps pass
  // between them, rather than whole closures.
  void FindTransitiveRoles() {
    Adjacency<RoleId>::Pairs pairs;
    std::vector<std::pair<RoleId, Triple>> pending;
    for (const Ontology::RoleAxiom& axiom : ontology_.role_axioms) {
      if (axiom.kind == vocab::kTransitiveProperty) pending.emplace_back(axiom.role, axiom.source);
      if (axiom.kind != vocab::kInverseOf) continue;
      pairs.insert(pairs.end(), {{axiom.role, axiom.other}, {axiom.other, axiom.role}});
    }
    const Adjacency<RoleId> inverses(ontology_.roles.size(), pairs);
    for (size_t next = 0; next < pending.size(); ++next) {
      const auto [role, source] = pending[next];
      const TermId p = Edge(role);
      // Equality is transitive already.
      if (p == vocab::kSameAs || out_.step_of.contains(p)) continue;
      const TermId step = out_.step_of[p] = Helper(p);
      Add(nullptr, kCopy, {step, p});
      Add("prp-trp", kCompose, {step, p, p}, source);
      for (const RoleId inverse : inverses[role]) pending.emplace_back(inverse, source);
      for (const RoleId super : roles_.Supers(role)) {
        if (roles_.IsWithin(super, role)) pending.emplace_back(super, source);
      }
    }
  }

  void AddChain(const Ontology::Chain& chain) {
    const auto& [super, parts, source] = chain;
    const bool left_recursive = parts.front() == super, right_recursive = parts.back() == super;
    // A chain that feeds itself gets to the end of a transitive part by steps.
    const bool by_steps = parts.size() == 2 && (left_recursive || right_recursive);
    const auto part = [&](size_t n) { return by_steps ? Step(parts[n]) : Edge(parts[n]); };
    TermId so_far = part(0), by_witness = WitnessEdge(parts[0]);
    for (size_t n = 1; n < parts.size(); ++n) {
      const bool last = n + 1 == parts.size();
      if (by_witness != kNoTerm || WitnessEdge(parts[n]) != kNoTerm) {
        const TermId result = last ? WitnessEdge(super) : ontology_.NewHelper();
        ComposeByWitness(last ? "prp-spo2" : nullptr, n == 1 ? Edge(parts[0]) : so_far, by_witness,
                         parts[n], result, last ? source : Triple{});
        by_witness = result;
      }
      const TermId longer = last ? Step(super) : ontology_.NewHelper();
      Add(last ? "prp-spo2" : nullptr, kCompose, {so_far, part(n), longer},
          last ? source : Triple{});
      so_far = longer;
    }
  }

  // Extends a path, with or without a witness on it so far, by an edge of `next` to one with one.
  void ComposeByWitness(const char* rule, TermId without, TermId with, RoleId next, TermId result,
                        const Triple& source) {
    const TermId edge = WitnessEdge(next);
    for (const auto& [first, second] :
         {std::pair(without, edge), {with, edge}, {with, Edge(next)}}) {
      if (first != kNoTerm && second != kNoTerm)
        Add(rule, kCompose, {first, second, result}, source);
    }
  }

  // A chain may pass through witnesses, and end at a named individual.
  void SpreadWitnessEdges() {
    const auto has_witnesses = [&](RoleId role) { return to_witnesses_.contains(role); };
    for (size_t known = 0; std::exchange(known, to_witnesses_.size()) != to_witnesses_.size();) {
      for (const Ontology::Chain& chain : ontology_.chains) {
        if (std::ranges::none_of(chain.parts, has_witnesses)) continue;
        for (const RoleId super : roles_.Supers(chain.super)) ToWitnesses(super);
      }
    }
    for (const auto& [kind, role, other, source] : ontology_.role_axioms) {
      const TermId edge = WitnessEdge(role);
      if (edge == kNoTerm) continue;
      if (kind == vocab::kTransitiveProperty)
        ComposeByWitness("prp-trp", Edge(role), edge, role, edge, source);
      if (kind == vocab::kSubPropertyOf) Add("prp-spo1", kCopy, {edge, WitnessEdge(other)}, source);
      if (kind != vocab::kEquivalentProperty) continue;
      Add("prp-eqp1", kCopy, {edge, WitnessEdge(other)}, source);
      Add("prp-eqp2", kCopy, {WitnessEdge(other), edge}, source);
    }
  }

  void AddKey(const Ontology::Key& key) {
    std::string first = "x a $0", second = "y a $0";
    std::vector<TermId> parameters = {Id(key.node)};
    for (const RoleId role : key.roles) {
      const size_t n = parameters.size();
      Append(first, ", x $", n, " v", n);
      Append(second, ", y $", n, " w", n, ", same v", n, " w", n);
      parameters.push_back(ByValue(role));
    }
    Add("prp-key", Cat("x = y <- ", first, "; ", second), parameters, key.source);
  }

  void AddDisjointClasses(const Ontology::Distinct& set) {
    constexpr size_t kMostComparedInPairs = 16;
    std::vector<NodeId> members = set.members;
    const bool in_pairs = members.size() <= kMostComparedInPairs;
    const TermId among = in_pairs ? kNoTerm : Helper(vocab::kType);
    if (!in_pairs) {
      std::ranges::sort(members);
      Add(set.rule, "false <- x $0 v; x $0 w, differ v w", {among}, set.source);
    }
    for (size_t i = 0; i < members.size(); ++i) {
      if (!in_pairs)
        Add(nullptr, "x $1 $2 <- x a $0", {Id(members[i]), among, kPrivateBit | members[i]});
      for (size_t j = i; j > 0 && (in_pairs || members[j - 1] == members[i]); --j) {
        Add(set.rule, kBothClasses, {Id(members[j - 1]), Id(members[i])}, set.source);
      }
    }
  }

  // What follows from being in a class expression.
  void AddConsequences(NodeId id) {
    const Node& node = ontology_.nodes[id];
    switch (node.kind) {
      case Node::kAnd:
        Add("cls-int2", kSubsumption, {Id(id), Id(node.a)});
        return Add("cls-int2", kSubsumption, {Id(id), Id(node.b)});
      case Node::kNot:
        return Add("cls-com", kBothClasses, {Id(id), Id(node.a)});
      case Node::kSome:
        return AddSuccessor(id);
      case Node::kOnly:
        for (const NodeId implied : classifier_.Implied(id)) AddInclusion("scm-avf", id, implied);
        return AddObjectsAre("cls-avf", "x a $2, x $1 y", {Id(node.a), Edge(node.role), Id(id)},
                             node.a, {});
      case Node::kSelf:
        return Add("el-self", "x $1 x <- x a $0", {Id(id), Step(node.role)});
      case Node::kAtMost:
        return AddAtMost(id);
      case Node::kNominal:
        Add("el-nominal", "x = y <- x a $0; y a $0", {Id(id)});
        return Add(nullptr, "x $1 y <- x a $0, y a $0, anonymous x, named y", {Id(id), is_});
      default:
        return;
    }
  }

  // Puts each y of `body` in `type`, which is parameter 0. A literal is checked instead.
  void AddObjectsAre(const char* rule, std::string_view body, std::vector<TermId> parameters,
                     NodeId type, const Triple& source) {
    const Node& node = ontology_.nodes[type];
    if (type == kThingNode) return;
    if (node.range == kNoRange) return Add(rule, Cat("y a $0 <- ", body), parameters, source);
    Add(rule, Cat("y a $0 <- ", body, ", resource y"), parameters, source);
    if (node.term == vocab::kLiteral) return;
    parameters[0] = node.range;
    Add("dt-not-type", Cat("false <- ", body, ", outside y $0"), parameters, source);
  }

  void AddAtMost(NodeId id) {
    const Node& node = ontology_.nodes[id];
    const RangeId range = ontology_.nodes[node.a].range;
    const auto value = [&](const char* y) {
      return Cat("x $1 ", y,
                 node.a == kThingNode ? ""
                 : range != kNoRange  ? Cat(", in ", y, " $2")
                                      : Cat(", ", y, " a $2"));
    };
    std::vector<TermId> parameters = {Id(id), Edge(node.role)};
    const bool qualified = node.a != kThingNode;
    if (qualified) parameters.push_back(range != kNoRange ? range : Id(node.a));
    if (node.b == 0) {
      Add(qualified ? "cls-maxqc1" : "cls-maxc1", Cat("false <- x a $0, ", value("y")), parameters);
    } else {
      Add(qualified ? "cls-maxqc3" : "cls-maxc2",
          Cat("y = z <- x a $0, ", value("y"), "; ", value("z")), parameters);
    }
  }

  void AddSuccessor(NodeId id) {
    const Node& node = ontology_.nodes[id];
    const Node& filler = ontology_.nodes[node.a];
    if (filler.kind == Node::kLiteral) {
      return Add("cls-hv1", "x $1 $2 <- x a $0", {Id(id), Step(node.role), filler.term});
    }
    if (filler.kind == Node::kNominal) {
      return Add("cls-hv1", "x $1 y <- x a $0, y a $2, named y",
                 {Id(id), Step(node.role), Id(node.a)});
    }
    for (const NodeId implied : classifier_.Implied(id)) AddInclusion("el-some", id, implied);
    if (!classifier_.ReachesIndividual(id)) return;
    // One private individual, the witness, stands for all such successors. Its edges from them have
    // a predicate of their own, so that nothing about one of them is passed to all.
    const auto [witness, fresh] = witness_of_.try_emplace(node.b, kNoTerm);
    if (fresh) {
      witness->second = ontology_.NewHelper();
      Add("el-nominal", "y a $1 <- x $0 y, x a $1", {is_, Id(node.b)});
    }
    for (const NodeId type : {node.b, kThingNode}) {
      Add("el-some", "$1 a $2 <- x a $0", {Id(id), witness->second, Id(type)});
    }
    for (const RoleId super : roles_.Supers(node.role)) {
      Add("el-some", "x $1 $2 <- x a $0", {Id(id), ToWitnesses(super), witness->second});
    }
  }

  // What puts something in a class expression.
  void AddRecognition(NodeId id) {
    const Node& node = ontology_.nodes[id];
    if (node.kind == Node::kNominal || node.kind == Node::kLiteral) {
      out_.seeds.push_back({node.term, vocab::kType, Id(id)});
      out_.seeds.push_back(
          {node.term, vocab::kType, node.kind == Node::kLiteral ? constants_ : kAnything});
    }
    if (!node.tested) return;
    switch (node.kind) {
      case Node::kAnd:
        return Add("cls-int1", "x a $2 <- x a $0, x a $1", {Id(node.a), Id(node.b), Id(id)});
      case Node::kOr:
        for (const NodeId member : ontology_.unions[node.a]) {
          const bool nominal = ontology_.nodes[member].kind == Node::kNominal;
          Add(nominal ? "cls-oo" : "cls-uni", kSubsumption, {Id(member), Id(id)});
        }
        return;
      case Node::kSome:
        return AddSomeValues(id);
      case Node::kSelf:
        return Add("el-self", "x a $0 <- x $1 x", {Id(id), Edge(node.role)});
      default:
        return;
    }
  }

  void AddSomeValues(NodeId id) {
    const Node& node = ontology_.nodes[id];
    const Node& filler = ontology_.nodes[node.a];
    const TermId p = Edge(node.role);
    if (node.a == kThingNode) return Add("cls-svf2", kSomeEdge, {Id(id), p});
    if (filler.kind == Node::kLiteral) {
      return Add("cls-hv2", kSomeMember, {Id(id), ToConstants(node.role), Id(node.a)});
    }
    if (filler.range != kNoRange) {
      Add("cls-svf1", "x a $0 <- x $1 v, in v $2", {Id(id), p, filler.range});
      if (filler.kind != Node::kNamed) return;
    }
    Add(filler.kind == Node::kNominal ? "cls-hv2" : "cls-svf1", kSomeMember,
        {Id(id), p, Id(node.a)});
    if (const TermId edge = WitnessEdge(node.role); edge != kNoTerm) {
      Add("cls-svf1", kSomeMember, {Id(id), edge, Id(node.a)});
    }
  }

  TermId Id(NodeId node) const { return ontology_.IdOf(node); }
  TermId Edge(RoleId role) const { return ontology_.roles[role].id; }

  // The predicate to derive a role's edges under.
  TermId Step(RoleId role) const {
    const auto step = out_.step_of.find(Edge(role));
    return step == out_.step_of.end() ? Edge(role) : step->second;
  }

  TermId ByValue(RoleId role) { return *out_.by_value.insert(Edge(role)).first; }

  // Relates a subject to each literal of the schema that equals one of its values.
  TermId ToConstants(RoleId role) {
    const auto [entry, fresh] = to_constants_.try_emplace(role, kNoTerm);
    if (fresh) {
      entry->second = Helper(Edge(role));
      Add(nullptr, "x $1 w <- x $0 v, same v w, w a $2",
          {ByValue(role), entry->second, constants_});
    }
    return entry->second;
  }

  // kNoTerm unless ToWitnesses() has made one.
  TermId WitnessEdge(RoleId role) const {
    const auto edge = to_witnesses_.find(role);
    return edge == to_witnesses_.end() ? kNoTerm : edge->second;
  }

  // The predicate of a role's edges that end at a witness, or pass through one.
  TermId ToWitnesses(RoleId role) {
    const auto [entry, fresh] = to_witnesses_.try_emplace(role, kNoTerm);
    if (fresh) {
      entry->second = Helper(Edge(role));
      Add("el-nominal", kCompose, {entry->second, is_, Step(role)});
      Add(nullptr, "x $1 y <- x $0 y, named y", {entry->second, Step(role)});
    }
    return entry->second;
  }

  TermId Helper(TermId shown_as) {
    const TermId helper = ontology_.NewHelper();
    out_.shown_as[helper] = shown_as;
    return helper;
  }

  void Add(const char* name, std::string_view text, absl::Span<const TermId> parameters,
           const Triple& axiom = {}) {
    RuleSet& set = out_.rules;
    auto shape = shapes_.find(ToAbsl(text));
    if (shape == shapes_.end()) shape = shapes_.emplace(text, &set.shapes.emplace_back(text)).first;
    set.rules.push_back({shape->second, name, static_cast<uint32_t>(set.parameters.size()), axiom});
    set.parameters.insert(set.parameters.end(), parameters.begin(), parameters.end());
  }

  const bool owl_;
  const RoleHierarchy& roles_;
  const Classifier& classifier_;
  Ontology& ontology_;
  Translation out_;
  absl::flat_hash_map<std::string, const Shape*> shapes_;
  absl::flat_hash_map<RoleId, TermId> to_constants_, to_witnesses_;
  absl::flat_hash_map<NodeId, TermId> witness_of_;
  const TermId constants_ = ontology_.NewHelper();  // The class of the schema's literals.
  const TermId is_ = Helper(vocab::kSameAs);        // From a witness to the individual that it is.
};

}  // namespace

Translation TranslateToRules(const SchemaGraph& graph, bool owl, const RoleHierarchy& roles,
                             const Classifier& classifier, Ontology& ontology) {
  return Translator(owl, roles, classifier, ontology).Run(graph);
}

}  // namespace owlpost::reasoner
