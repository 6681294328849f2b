#include "services/matcher/index/selectivity.h"

#include <algorithm>

#include "common/rdf/vocabulary.h"
#include "services/matcher/index/typed_statement.h"

namespace owlpost::matcher {
namespace {

// Visits the constants that the node's object is tested against for sameness or likeness.
template <typename Visit>
void ForEachNamedObject(const Node& node, const Chain& chain, const Visit& visit) {
  if (node.o.is_constant()) return visit(node.o.index);
  for (const Constraint& constraint : chain.constraints) {
    const bool is_range =
        constraint.kind == Constraint::kAtLeast || constraint.kind == Constraint::kAtMost;
    if (constraint.variable != node.o.index || is_range) continue;
    const size_t named = constraint.kind == Constraint::kRegex ? 1 : constraint.constants.size();
    for (size_t n = 0; n < named; ++n) visit(constraint.constants[n]);
    return;
  }
}

}  // namespace

size_t Selectivity::SlotOf(rdf::TermId predicate, rdf::TermId object) {
  return SignatureOf(predicate, object);
}

void Selectivity::Count(const Chain& chain, const rdf::TermId* constants, int weight) {
  for (const Node& node : chain.nodes) {
    if (!node.p.is_constant()) continue;
    const rdf::TermId predicate = constants[node.p.index];
    mentions_[SlotOf(predicate, rdf::kNoTerm)] += weight;
    ForEachNamedObject(node, chain, [&](uint32_t object) {
      mentions_[SlotOf(predicate, constants[object])] += weight;
    });
  }
}

double Selectivity::Share(rdf::TermId predicate, rdf::TermId object) const {
  if (object == rdf::kNoTerm) return 1;
  return mentions_[SlotOf(predicate, object)] / (mentions_[SlotOf(predicate, rdf::kNoTerm)] + 1.0);
}

double Selectivity::Estimate(const Node& node, const Chain& chain,
                             const rdf::TermId* constants) const {
  const TypedStatement statement = TypedStatementOf(node, chain, constants);
  double named = 0;
  ForEachNamedObject(node, chain, [&](uint32_t object) {
    named += Share(statement.predicate, constants[object]);
  });
  const double arcs = mentions_[SlotOf(statement.predicate, rdf::kNoTerm)];
  return arcs * (named > 0 ? std::min(named, 1.0) : 1) * (node.s.is_constant() ? 0.1 : 1) *
         Share(rdf::vocab::kType, statement.subject_class) *
         Share(rdf::vocab::kType, statement.object_class);
}

}  // namespace owlpost::matcher
