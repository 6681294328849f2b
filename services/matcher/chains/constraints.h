#pragma once

#include <vector>

#include "services/matcher/chains/chain.h"

namespace owlpost::matcher {

// Appends constraints that hold wherever `filter` is true. It may find none.
void AddFilterConstraints(const sparql::Expression& filter, std::vector<Constraint>& constraints);

// Appends a constraint for each column of a VALUES pattern that has no UNDEF.
void AddValuesConstraints(const sparql::Pattern& values, std::vector<Constraint>& constraints);

}  // namespace owlpost::matcher
