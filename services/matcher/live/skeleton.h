#pragma once

#include <span>

#include "common/rdf/triple.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::live {

// A query reduced to where it reads triples, so that the matcher's chains can be built for it.
//
// A subscription cares only for the triples that a solution uses. A live query also changes with
// those that rule a solution out or alter it: under OPTIONAL, MINUS or NOT EXISTS, or in a
// subquery. So each such part becomes an EXISTS on the part that it modifies. The plan is never
// evaluated, but its entry chains have this property: if a solution's count differs between two
// revisions, then a triple that only one of them has is the head of a chain that holds in that
// revision, and the solution agrees with the chain's visible variables.
struct Skeleton {
  sparql::Plan plan;  // Has the query's constants, and its variables first.

  // It can tell which graph states a triple, so the closure's change is not all that matters.
  bool reads_graphs = false;

  // It can tell that a graph exists without matching a triple of it, as `GRAPH ?g {}` can.
  bool lists_graphs = false;
};

Skeleton SkeletonOf(const sparql::Plan& plan, std::span<const rdf::TermId> constants);

// For a query whose own skeleton is too large to index: any triple may change any solution.
Skeleton CatchAllSkeleton(const sparql::Plan& plan);

}  // namespace owlpost::live
