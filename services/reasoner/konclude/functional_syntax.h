#pragma once

#include <string>

#include "services/reasoner/core/schema/schema_graph.h"

namespace owlpost::konclude {

// Followed by a term's id, this is its IRI in the text.
inline constexpr char kNumberedTerm[] = "urn:term:";

// A schema in OWL's functional syntax. Konclude can read RDF, but needs every term declared, and
// leaves out the operands that it cannot read, which changes the meaning of the rest.
//
// The text says no more than the schema does. A class expression that OWL 2 DL cannot state becomes
// a class of which nothing is known, and such an axiom is left out. Floats and doubles become
// decimals, as owlpost compares numbers across types.
std::string WriteFunctionalSyntax(const reasoner::SchemaGraph& graph);

}  // namespace owlpost::konclude
