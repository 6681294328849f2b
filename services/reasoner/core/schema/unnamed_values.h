#pragma once

#include "services/reasoner/core/schema/role_hierarchy.h"

namespace owlpost::reasoner {

// OWL 2 EL has values that exist with no name, and OWL 2 RL has inverses, maximums and
// owl:allValuesFrom, but neither applies the second to the first. Notes each restriction at which
// they meet as not used in full.
void NoteUnnamedValuesBeyondEl(const RoleHierarchy& roles, Ontology& ontology);

}  // namespace owlpost::reasoner
