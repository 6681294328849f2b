#pragma once

#include <vector>

#include "services/reasoner/core/schema/classifier.h"
#include "services/reasoner/core/schema/schema_graph.h"

namespace owlpost::reasoner {

// The axioms that follow from a schema and that readers see: the results of OWL 2 RL's scm- rules,
// and of classification. Some may be repeated, or stated.
//
// A named class is listed within every named class that holds it. An anonymous class is compared
// only through the axioms that mention that very blank node.
std::vector<Triple> DeriveSchemaTriples(const SchemaGraph& graph, bool owl,
                                        const Ontology& ontology, const RoleHierarchy& roles,
                                        Classifier& classifier);

}  // namespace owlpost::reasoner
