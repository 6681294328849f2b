#pragma once

#include <string_view>

#include "common/rdf/dictionary.h"
#include "common/rdf/graph/knowledge.h"

namespace owlpost::knowledge {

// The graph of the class hierarchy that `owlpost load --classify` found.
inline constexpr std::string_view kClassificationGraph = "urn:owlpost:classification";

// That hierarchy holds only of the schema that it was found in. So if `change`, which is net, adds
// or removes an axiom and does not write that graph too, this makes it empty the graph, and returns
// true. Declaring a class, a property or an ontology is no such change.
bool DropStaleClassification(const rdf::QuadSet& stated, const rdf::Dictionary& dictionary,
                             rdf::Change& change);

}  // namespace owlpost::knowledge
