#pragma once

#include "services/reasoner/core/schema/ontology.h"
#include "services/reasoner/core/schema/schema_graph.h"

namespace owlpost::reasoner {

inline constexpr size_t kMostKeyProperties = 12;

// Fills an empty `ontology` with the axioms of `graph`, and notes those that will not be used in
// full. Unless `owl`, only the four axioms of RDFS are used.
void ReadAxioms(const SchemaGraph& graph, bool owl, Ontology& ontology);

}  // namespace owlpost::reasoner
