#pragma once

#include <cstdint>
#include <vector>

#include "common/sparql/algebra/algebra.h"

namespace owlpost::matcher {

using sparql::Operand;
using sparql::Variable;

// One triple pattern of a chain, or one property path.
struct Node {
  bool is_plain() const { return path == nullptr && graph.kind == Operand::kNone; }

  Operand s, p, o;
  Operand graph;                       // A constant, or none for the world.
  const sparql::Path* path = nullptr;  // Stands in for `p`.
};

// Something that a FILTER or VALUES demands of one variable, in a form that an index can use.
struct Constraint {
  enum Kind : uint8_t {
    kSameTerm,  // It is one of the constants.
    kEqual,     // It has the value of one of the constants.
    kAtLeast,
    kAtMost,
    kPrefix,
    kSubstring,
    kRegex,  // The constants are the pattern, and perhaps its flags.
  };

  Kind kind;
  Variable variable;
  std::vector<uint32_t> constants;
  bool through_lcase = false;  // The text is tested in lower case.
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
