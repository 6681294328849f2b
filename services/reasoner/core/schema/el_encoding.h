#pragma once

#include "services/reasoner/core/schema/ontology.h"
#include "services/reasoner/core/schema/role_hierarchy.h"

namespace owlpost::reasoner {

// Restates as inclusions between classes all that the other axioms say about anonymous individuals,
// the ones that `role some C` says exist. Then neither the classifier nor the rules need edges to
// them. It adds nothing to an ontology that has no such individuals.
//
// - Each concluded `role some C` gets, as its operand b, the class that its successor starts in: C
//   and the role's ranges.
// - A domain D becomes `role some owl:Thing` within D.
// - A chain `r, s` within t makes `r some (s some C)` a part of each tested `t some C`. Recursive
//   chains and transitivity get a class for the state of the automaton that reads them.
// - Literals and datatypes are put within the tested data ranges that hold them.
void EncodeForAnonymousIndividuals(const RoleHierarchy& roles, Ontology& ontology);

}  // namespace owlpost::reasoner
