#pragma once

#include <cstdint>
#include <vector>

#include "common/rdf/graph/closure.h"
#include "common/rdf/graph/quad_set.h"

namespace owlpost::rdf {

// The knowledge at one revision, in the ids of the process's Dictionary. It never changes, copies
// are cheap, and a copy keeps its revision readable while later ones are built.
struct Knowledge {
  uint64_t revision = 0;
  QuadSet stated;
  Closure closure;  // Of the union of all graphs.
};

// One transaction on the stated quads. Removals apply first.
struct Change {
  std::vector<Quad> removed;
  std::vector<Quad> added;
};

}  // namespace owlpost::rdf
