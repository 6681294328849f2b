#include "services/explainer/proof/transcript.h"

namespace owlpost::explainer {

using explanation::Statement;
using explanation::StatementId;
using reasoner::kFirstHelper;

StatementId Transcript::Write(const Triple& goal, const Proofs& proofs) {
  WriteAll(goal, proofs);
  if (const auto found = written_.find(goal); found != written_.end()) return found->second;
  const Shown& shown = shown_.at(goal);
  return Add(goal, {.rule = shown.rule == nullptr ? "definition" : shown.rule,
                    .premises = shown.statements});
}

StatementId Transcript::WriteUnproved(const Triple& goal) {
  const StatementId id = Add(goal, {.rule = explanation::kNoProof});
  written_.erase(goal);  // A later proof may pass through it.
  return id;
}

// Premises first, and with no recursion, as a proof may be as deep as a chain of facts is long.
void Transcript::WriteAll(const Triple& goal, const Proofs& proofs) {
  for (std::vector<Triple> pending = {goal}; !pending.empty();) {
    const Triple next = pending.back();
    const auto proof = proofs.find(next);
    const size_t waiting = pending.size();
    if (!shown_.contains(next) && proof != proofs.end()) {
      const auto& premises = proof->second.premises;
      std::copy_if(premises.rbegin(), premises.rend(), std::back_inserter(pending),
                   [&](const Triple& premise) { return !shown_.contains(premise); });
    }
    if (pending.size() > waiting) continue;
    pending.pop_back();
    if (shown_.contains(next)) continue;
    Shown shown = proof == proofs.end() ? Shown{{AddGiven(next)}} : Show(next, proof->second);
    shown_.emplace(next, std::move(shown));
  }
}

Transcript::Shown Transcript::Show(const Triple& goal, const Derivation& derivation) {
  Shown below;
  absl::flat_hash_set<StatementId> listed;
  for (const Triple& premise : derivation.premises) {
    const Shown& part = shown_.at(premise);
    if (part.rule != nullptr) below.rule = part.rule;
    for (const StatementId id : part.statements) {
      if (listed.insert(id).second) below.statements.push_back(id);
    }
  }
  const Triple triple = program_.AsShown(goal);
  const auto is_helper = [](TermId id) { return reasoner::IsPrivate(id) && id >= kFirstHelper; };
  if (is_helper(triple.s) || (is_helper(triple.o) && triple.p != vocab::kType)) {
    return {std::move(below.statements), "el-nominal"};
  }
  if (IsEncoding(triple.s) || IsEncoding(triple.o))
    return {std::move(below.statements), "el-chain"};
  const bool check = triple.p == kIsInRange || triple.p == kHasSameValue;
  if (derivation.rule == nullptr || is_helper(triple.o) ||
      (is_helper(triple.p) && !check && !axioms_.RoleOf(triple.p))) {
    return below;
  }
  // The reasoner takes a long intersection two classes at a time.
  const NodeId object =
      reasoner::IsPrivate(triple.o) ? axioms_.NodeOf(triple.o) : reasoner::kNoNode;
  if (object != reasoner::kNoNode && axioms_.ontology().nodes[object].kind == Node::kAnd &&
      axioms_.ontology().nodes[object].term == kNoTerm) {
    return below;
  }
  return {{Add(triple, {.rule = below.rule == nullptr ? derivation.rule : below.rule,
                        .premises = std::move(below.statements)})}};
}

StatementId Transcript::AddGiven(const Triple& goal) {
  constexpr size_t kMostGraphs = 8;
  const Triple triple = program_.AsStated(goal);
  const rdf::QuadSet& stated = axioms_.knowledge().stated;
  const bool axiom = reasoner::IsSchemaTriple(triple) && stated.InAnyGraph(triple);
  if (!axiom && event_.contains(triple)) return Add(triple, {.origin = Statement::Origin::kEvent});
  Statement statement = {.origin = axiom ? Statement::Origin::kAxiom : Statement::Origin::kStored};
  stated.ForEachGraphOf(triple, [&](TermId graph) {
    if (graph != kNoTerm) statement.graphs.emplace_back(terms_[graph]);
    return statement.graphs.size() < kMostGraphs;
  });
  return Add(triple, std::move(statement));
}

StatementId Transcript::Add(const Triple& triple, Statement statement) {
  const auto [entry, fresh] = written_.try_emplace(triple, statements_.size());
  if (!fresh) return entry->second;
  statement.text = phrases_.Sentence(triple);
  if (!reasoner::HasPrivate(triple)) {
    for (const TermId id : {triple.s, triple.p, triple.o})
      statement.triple.emplace_back(terms_[id]);
  }
  statements_.push_back(std::move(statement));
  return entry->second;
}

// Whether `id` is, or restricts a role to, a class that stands for a place in a property chain.
bool Transcript::IsEncoding(TermId id) const {
  if (!reasoner::IsPrivate(id) || id >= kFirstHelper) return false;
  const std::vector<Node>& nodes = axioms_.ontology().nodes;
  const Node* node = &nodes[axioms_.NodeOf(id)];
  while (node->kind == Node::kSome) node = &nodes[node->a];
  return node->kind == Node::kOpaque && node->term == kNoTerm;
}

}  // namespace owlpost::explainer
