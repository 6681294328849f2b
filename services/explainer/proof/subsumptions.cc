#include "services/explainer/proof/subsumptions.h"

namespace owlpost::explainer {

using reasoner::Adjacency;
using reasoner::kNothingNode;
using reasoner::kThingNode;
using reasoner::Ontology;

Subsumptions::Subsumptions(Axioms& axioms) : axioms_(axioms), ontology_(axioms.ontology()) {
  Adjacency<Told>::Pairs told;
  Adjacency<NodeId>::Pairs conjunctions, negations, tested_on, disjoint_sets;
  for (const Ontology::Inclusion& inclusion : ontology_.inclusions) {
    const char* rule = inclusion.rule == nullptr ? "dt-facet" : inclusion.rule;
    told.push_back({inclusion.sub, {inclusion.super, rule}});
  }
  const size_t count = ontology_.nodes.size();
  for (NodeId id = 0; id < count; ++id) {
    const Node& node = ontology_.nodes[id];
    if (node.kind == Node::kAnd) {
      told.insert(told.end(), {{id, {node.a, "scm-int"}}, {id, {node.b, "scm-int"}}});
      if (node.tested) conjunctions.insert(conjunctions.end(), {{node.a, id}, {node.b, id}});
    } else if (node.kind == Node::kOr) {
      for (const NodeId member : ontology_.unions[node.a])
        told.push_back({member, {id, "scm-uni"}});
    } else if (node.kind == Node::kNot) {
      negations.emplace_back(node.a, id);
    } else if (node.classified && (node.kind == Node::kSome || node.kind == Node::kOnly)) {
      tested_on.emplace_back(node.a, id);
    }
  }
  for (uint32_t set = 0; set < ontology_.disjoint_classes.size(); ++set) {
    for (const NodeId id : ontology_.disjoint_classes[set].members)
      disjoint_sets.emplace_back(id, set);
  }
  for (const Ontology::ChainLink& link : ontology_.chain_links) {
    chain_links_.try_emplace({link.sub, link.super}, &link);
  }
  told_ = {count, told};
  conjunctions_ = {count, conjunctions};
  negations_ = {count, negations};
  tested_on_ = {count, tested_on};
  disjoint_sets_ = {count, disjoint_sets};
}

bool Subsumptions::IsTold(NodeId sub, NodeId super, std::string_view rule) const {
  return std::ranges::any_of(
      told_[sub], [&](const Told& told) { return told.super == super && told.rule == rule; });
}

bool Subsumptions::ForEachDerivation(NodeId sub, NodeId super, Effort& effort,
                                     DerivationVisitor visit) {
  bool is_told = false;
  for (const Told& told : told_[sub]) {
    if (told.super != super) continue;
    is_told = true;
    if (!visit(WhyTold(sub, told))) return false;
  }
  if (is_told) return true;
  Start(sub);
  while (!Has(sub, super) && !implied_.contains({sub, super}) && effort.Spend()) {
    if (!pending_.empty()) {
      const auto [context, node] = pending_.front();
      pending_.pop_front();
      Follow(context, node, effort);
    } else if (!unlinked_.empty()) {
      Link(unlinked_.front(), effort);
      unlinked_.pop_front();
    } else {
      return !Has(sub, kNothingNode) || visit({"scm-cls", {axioms_.Within(sub, kNothingNode)}});
    }
  }
  for (const auto* reasons : {&implied_, &found_}) {
    const auto reason = reasons->find({sub, super});
    if (reason != reasons->end() && !visit(reason->second)) return false;
  }
  return true;
}

Derivation Subsumptions::WhyTold(NodeId sub, const Told& told) {
  const NodeId super = told.super;
  const std::string_view rule = told.rule;
  const TermId sub_id = ontology_.IdOf(sub), super_id = ontology_.IdOf(super);
  if (rule == "cax-eqc1") return {"scm-eqc1", {{sub_id, vocab::kEquivalentClass, super_id}}};
  if (rule == "cax-eqc2") return {"scm-eqc1", {{super_id, vocab::kEquivalentClass, sub_id}}};
  Derivation derivation;
  if (rule == "cax-sco") {
    const std::optional<Triple> axiom = axioms_.Spelling(sub, vocab::kSubClassOf, super, false);
    derivation.premises.push_back(axiom.value_or(axioms_.Within(sub, super)));
  } else if (rule == "prp-dom") {
    for (const Ontology::RoleAxiom& axiom : axioms_.roles().AxiomsOf(ontology_.nodes[sub].role)) {
      if (axiom.kind == vocab::kDomain && axiom.other == super)
        derivation.premises = {axiom.source};
    }
  } else if (rule == "el-reflexive") {
    const TermId property = ontology_.roles[ontology_.nodes[super].role].term;
    derivation.premises.push_back({property, vocab::kType, vocab::kReflexiveProperty});
  } else if (rule == "el-chain") {
    NeedChainLink(sub, super, derivation);
  } else {
    derivation.rule = told.rule;
    if (rule != "dt-facet") return derivation;
    axioms_.NeedRangeDefinition(ontology_.nodes[sub].term, derivation);
    axioms_.NeedRangeDefinition(ontology_.nodes[super].term, derivation);
  }
  return derivation;
}

void Subsumptions::NeedChainLink(NodeId sub, NodeId super, Derivation& derivation) {
  const auto found = chain_links_.find({sub, super});
  if (found == chain_links_.end()) return;  // It holds by what the encoding's own class means.
  const Ontology::ChainLink& link = *found->second;
  if (link.source.s == kNoTerm) {
    return axioms_.NeedRoleWithin(ontology_.nodes[sub].role, link.role, derivation);
  }
  derivation.premises.push_back(link.source);
  const RoleId defined = ontology_.role_of.at(link.source.s);
  axioms_.NeedRoleWithin(defined, link.role, derivation);
  // Where the role goes on after an edge of its own, that edge may have an equivalent's name.
  const auto chain = std::ranges::find(ontology_.chains, link.source, &Ontology::Chain::source);
  if (chain == ontology_.chains.end())
    return axioms_.NeedRoleWithin(link.role, defined, derivation);
  for (const RoleId end : {chain->parts.front(), chain->parts.back()}) {
    if (axioms_.roles().AreEquivalent(end, link.role)) {
      return axioms_.NeedRoleWithin(link.role, end, derivation);
    }
  }
}

Subsumptions::Class& Subsumptions::Start(NodeId node) {
  Add(node, node, "scm-cls", {});
  Add(node, kThingNode, "scm-cls", {});
  return classes_[node];
}

// Returns the reason, for more premises, unless this was known. `sub` is within each of `from`.
Derivation* Subsumptions::Add(NodeId sub, NodeId super, const char* rule,
                              std::initializer_list<NodeId> from) {
  const auto [entry, fresh] = found_.try_emplace({sub, super}, Derivation{rule});
  if (!fresh) return nullptr;
  for (const NodeId node : from) axioms_.NeedWithin(sub, node, entry->second);
  classes_[sub].subsumers.push_back(super);
  pending_.emplace_back(sub, super);
  return &entry->second;
}

void Subsumptions::AddThrough(NodeId sub, NodeId middle, NodeId super, const char* rule) {
  if (Derivation* why = Add(sub, super, rule, {middle})) axioms_.NeedWithin(middle, super, *why);
}

void Subsumptions::Follow(NodeId sub, NodeId node, Effort& effort) {
  effort.Spend(static_cast<int64_t>(told_[node].size()));
  for (const auto [super, told_rule] : told_[node]) {
    const std::string_view rule = told_rule;
    if (rule == "scm-int" || rule == "scm-uni") {
      Add(sub, super, told_rule, {node});
    } else {
      const char* name = rule.starts_with("el-") ? told_rule : "scm-sco";
      AddThrough(sub, node, super, rule == "prp-dom" ? "el-domain" : name);
    }
  }
  FollowConjunctions(sub, node, effort);
  FollowDisjointness(sub, node, effort);
  const Node::Kind kind = ontology_.nodes[node].kind;
  if ((kind == Node::kSome || kind == Node::kOnly) && ontology_.nodes[node].concluded) {
    Class& restriction = classes_[node];
    if (restriction.holders.empty()) unlinked_.push_back(node);
    restriction.holders.push_back(sub);
    for (const NodeId implied : restriction.implied) AddThrough(sub, node, implied, "scm-sco");
  }
  if (kind == Node::kSelf) StartLoop(sub, node);
  const Class& context = classes_[sub];
  for (const NodeId self : context.loops) FollowLoop(sub, self, node);
  for (const NodeId restriction : context.filler_of) Imply(restriction, sub, node, effort);
}

void Subsumptions::FollowConjunctions(NodeId sub, NodeId node, Effort& effort) {
  const auto conclude = [&](NodeId both) {
    const Node& parts = ontology_.nodes[both];
    if (Has(sub, parts.a) && Has(sub, parts.b)) Add(sub, both, "el-and", {parts.a, parts.b});
  };
  // A class near the top may be in thousands of definitions.
  const std::vector<NodeId>& subsumers = classes_[sub].subsumers;
  const size_t known = subsumers.size();
  effort.Spend(static_cast<int64_t>(std::min(known, conjunctions_[node].size())) / 4);
  if (conjunctions_[node].size() <= known) {
    for (const NodeId both : conjunctions_[node]) conclude(both);
    return;
  }
  for (size_t n = 0; n < known; ++n) {
    const NodeId other = subsumers[n];
    const auto both =
        ontology_.made.find({Node::kAnd, std::min(node, other), std::max(node, other)});
    if (both != ontology_.made.end()) conclude(both->second);
  }
}

void Subsumptions::FollowDisjointness(NodeId sub, NodeId node, Effort& effort) {
  for (const NodeId negation : negations_[node]) {
    if (Has(sub, negation)) Add(sub, kNothingNode, "cls-com", {node, negation});
  }
  const Node& self = ontology_.nodes[node];
  if (self.kind == Node::kNot && Has(sub, self.a))
    Add(sub, kNothingNode, "cls-com", {self.a, node});
  for (const uint32_t number : disjoint_sets_[node]) {
    const Ontology::Distinct& set = ontology_.disjoint_classes[number];
    effort.Spend(static_cast<int64_t>(set.members.size()) / 4);
    const auto own_place = std::ranges::find(set.members, node);
    for (const NodeId& other : set.members) {
      if (&other == &*own_place || !Has(sub, other)) continue;
      Derivation* why = Add(sub, kNothingNode, set.rule, {node, other});
      if (why != nullptr) why->premises.push_back(set.source);
    }
  }
}

void Subsumptions::StartLoop(NodeId sub, NodeId self) {
  const RoleId role = ontology_.nodes[self].role;
  for (const NodeId range : axioms_.roles().Ranges(role)) {
    if (Derivation* why = Add(sub, range, "el-self", {self})) axioms_.NeedRanges(role, range, *why);
  }
  for (const RoleId super : axioms_.roles().Supers(role)) {
    const auto wider = ontology_.made.find({Node::kSelf, super, kThingNode});
    if (wider == ontology_.made.end()) continue;
    Derivation* why = Add(sub, wider->second, "el-self", {self});
    if (why != nullptr) axioms_.NeedRoleWithin(role, super, *why);
  }
  Class& context = classes_[sub];
  context.loops.push_back(self);
  const std::vector<NodeId> known = context.subsumers;  // It grows meanwhile.
  for (const NodeId subsumer : known) FollowLoop(sub, self, subsumer);
}

void Subsumptions::FollowLoop(NodeId sub, NodeId self, NodeId subsumer) {
  const RoleId role = ontology_.nodes[self].role;
  for (const NodeId id : tested_on_[subsumer]) {
    const Node& tested = ontology_.nodes[id];
    if (tested.kind != Node::kSome || !axioms_.roles().IsWithin(role, tested.role)) continue;
    Derivation* why = Add(sub, id, "el-self", {self, subsumer});
    if (why != nullptr) axioms_.NeedRoleWithin(role, tested.role, *why);
  }
}

// The filler as written goes first, so that a proof mentions the role's ranges only if it must.
void Subsumptions::Link(NodeId restriction, Effort& effort) {
  const Node& node = ontology_.nodes[restriction];
  for (const NodeId filler : {node.a, node.b}) {
    Class& context = Start(filler);
    if (!context.filler_of.empty() && context.filler_of.back() == restriction) continue;
    context.filler_of.push_back(restriction);
    const std::vector<NodeId> known = context.subsumers;  // It grows meanwhile.
    for (const NodeId subsumer : known) Imply(restriction, filler, subsumer, effort);
  }
}

void Subsumptions::Imply(NodeId restriction, NodeId filler, NodeId subsumer, Effort& effort) {
  const Node& node = ontology_.nodes[restriction];
  const bool some = node.kind == Node::kSome;
  const auto imply = [&](NodeId result, const char* rule, RoleId sub_role, RoleId super_role) {
    const auto [entry, fresh] = implied_.try_emplace({restriction, result}, Derivation{rule});
    if (!fresh) return;
    axioms_.NeedWithin(filler, subsumer, entry->second);
    axioms_.NeedRoleWithin(sub_role, super_role, entry->second);
    if (filler != node.a) axioms_.NeedRanges(node.role, reasoner::kNoNode, entry->second);
    Class& context = classes_[restriction];
    context.implied.push_back(result);
    effort.Spend(static_cast<int64_t>(context.holders.size()));
    for (const NodeId holder : context.holders) AddThrough(holder, restriction, result, "scm-sco");
  };
  if (some && subsumer == kNothingNode) imply(kNothingNode, "el-some", node.role, node.role);
  effort.Spend(1 + static_cast<int64_t>(tested_on_[subsumer].size()) / 4);
  for (const NodeId id : tested_on_[subsumer]) {
    const Node& tested = ontology_.nodes[id];
    const RoleId sub = some ? node.role : tested.role, super = some ? tested.role : node.role;
    if (id == restriction || tested.kind != node.kind || !axioms_.roles().IsWithin(sub, super)) {
      continue;
    }
    const char* rule = "el-some";
    if (filler == node.a && sub == super) rule = "scm-svf1";
    if (filler == node.a && filler == subsumer) rule = "scm-svf2";
    imply(id, some ? rule : "scm-avf", sub, super);
  }
}

}  // namespace owlpost::explainer
