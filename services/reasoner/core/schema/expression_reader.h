#pragma once

#include <optional>
#include <vector>

#include "services/reasoner/core/schema/ontology.h"
#include "services/reasoner/core/schema/schema_graph.h"

namespace owlpost::reasoner {

// Turns the terms that axioms use as classes into the nodes of an ontology. Expressions may nest to
// any depth and may refer to themselves.
class ExpressionReader {
 public:
  // Unless `owl`, no class has a structure or a special meaning.
  ExpressionReader(const SchemaGraph& graph, bool owl, Ontology& ontology)
      : graph_(graph), owl_(owl), ontology_(ontology) {}

  NodeId Class(TermId term) { return Class(term, 0); }

  // The class whose one member is this individual or literal.
  NodeId Singleton(TermId term);

  // The list that is the object of `triple`. A malformed one is noted as unused.
  std::optional<std::vector<TermId>> List(const Triple& triple);

  // Reads the definitions that Class() put off: those of named classes, and the deeply nested.
  void Finish();

 private:
  NodeId Class(TermId term, int depth);
  NodeId Atom(TermId term, RangeId range);
  std::vector<NodeId> Definitions(TermId term, int depth);
  NodeId Boolean(const Triple& triple, int depth);
  NodeId Restriction(const Triple& triple, RoleId role, int depth);
  NodeId AtMost(const Triple& triple, RoleId role, int depth);
  void Equate(NodeId node, const std::vector<NodeId>& definitions);

  const SchemaGraph& graph_;
  const bool owl_;
  Ontology& ontology_;
  std::vector<TermId> put_off_;
};

// Whether a triple with this predicate says what its subject, a class, is made of.
bool DefinesClass(TermId predicate);

}  // namespace owlpost::reasoner
