#pragma once

#include <cstdint>
#include <vector>

#include "common/sparql/algebra/algebra.h"
#include "common/sparql/constraints/constraints.h"

namespace owlpost::matcher {

using sparql::Constraint;
using sparql::Operand;
using sparql::Variable;

// One triple pattern of a chain, or one property path.
struct Node {
  bool is_plain() const { return path == nullptr && graph.kind == Operand::kNone; }

  Operand s, p, o;
  Operand graph;                       // A constant, or none for the world.
  const sparql::Path* path = nullptr;  // Stands in for `p`.
};

// Nodes and constraints that a solution must satisfy together. For a query with more than triple
// patterns and filters it is a necessary condition only, and the evaluator has the last word.
struct Chain {
  std::vector<Node> nodes;
  std::vector<Constraint> constraints;

  // The nodes' variables that the solution binds too: not those of an EXISTS or inside a path.
  sparql::VariableSet visible;
};

}  // namespace owlpost::matcher
