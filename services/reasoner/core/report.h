#pragma once

#include <string>
#include <vector>

#include "services/reasoner/core/reasoner.h"
#include "services/reasoner/core/schema/ontology.h"

namespace owlpost::reasoner {

// By kind. `knowledge` holds the axioms, which the examples are spelled out from.
std::vector<UnusedAxioms> ListUnusedAxioms(const Ontology& ontology,
                                           const rdf::Knowledge& knowledge);

// The objects of owl:imports that name no loaded ontology, version of one, or graph. Sorted.
std::vector<std::string> ListMissingImports(const rdf::Dictionary& dictionary,
                                            const rdf::Knowledge& knowledge);

// An axiom in Turtle, with the blank nodes and lists that it uses written out, up to a limit.
std::string DescribeAxiom(const rdf::Dictionary& dictionary, const rdf::Knowledge& knowledge,
                          const rdf::Triple& axiom);

// Adds those of `triples` that are meant as axioms and are read as facts: SWRL rules, and slips
// such as owl:subClassOf.
void AddUnreadAxioms(const rdf::Dictionary& dictionary, const rdf::Knowledge& knowledge,
                     absl::Span<const Triple> triples, std::vector<UnusedAxioms>& list);

}  // namespace owlpost::reasoner
