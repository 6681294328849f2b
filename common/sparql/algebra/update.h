#pragma once

// A SPARQL 1.1 Update request: https://www.w3.org/TR/sparql11-update/

#include <cstdint>
#include <vector>

#include "common/rdf/term.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

struct QuadPattern {
  TriplePattern triple;  // A constant blank node is a new one for each solution.
  Operand graph;         // Operand::kNone is the default graph.
};

// The graphs that an operation works on.
struct GraphChoice {
  enum Kind : uint8_t { kDefault, kOne, kNamed, kAll };

  Kind kind = kDefault;
  uint32_t name = 0;  // kOne: an index into the constants.
};

struct UpdateOperation {
  enum Kind : uint8_t {
    kModify,  // Also INSERT DATA, DELETE DATA and DELETE WHERE.
    kLoad,
    kClear,  // Also DROP, as a graph exists only while it has a triple.
    kCreate,
    kAdd,
    kCopy,
    kMove,
  };

  Kind kind = kModify;
  bool silent = false;
  GraphChoice source, target;

  // kModify. USING is the plan's FROM.
  Operand with;
  std::vector<QuadPattern> deletes, inserts;
  Plan plan;
};

struct Update {
  std::vector<UpdateOperation> operations;
  std::vector<rdf::OwnedTerm> constants;  // Of all the operations.
};

}  // namespace owlpost::sparql
