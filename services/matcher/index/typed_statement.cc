#include "services/matcher/index/typed_statement.h"

#include "common/rdf/vocabulary.h"

namespace owlpost::matcher {
namespace {

bool NamesClass(const Node& node, const rdf::TermId* constants) {
  return node.p.is_constant() && node.o.is_constant() &&
         constants[node.p.index] == rdf::vocab::kType;
}

rdf::TermId ClassOf(Operand end, const Node& arc, const Chain& chain,
                    const rdf::TermId* constants) {
  if (!end.is_variable()) return rdf::kNoTerm;
  for (const Node& node : chain.nodes) {
    if (node.s == end && &node != &arc && node.is_plain() && NamesClass(node, constants) &&
        !AsksForThing(node, constants)) {
      return constants[node.o.index];
    }
  }
  return rdf::kNoTerm;
}

}  // namespace

bool AsksForThing(const Node& node, const rdf::TermId* constants) {
  return NamesClass(node, constants) && constants[node.o.index] == rdf::vocab::kThing;
}

TypedStatement TypedStatementOf(const Node& node, const Chain& chain,
                                const rdf::TermId* constants) {
  return {node.p.is_constant() ? constants[node.p.index] : rdf::kNoTerm,
          ClassOf(node.s, node, chain, constants), ClassOf(node.o, node, chain, constants)};
}

}  // namespace owlpost::matcher
