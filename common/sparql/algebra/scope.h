#pragma once

// Which variables a pattern binds: https://www.w3.org/TR/sparql11-query/#variableScope

#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Sets pattern.scope, given that the patterns within it have theirs. Call it on each pattern that
// you build or change, innermost first, before it is evaluated.
void ComputeScope(Pattern& pattern);

// The variables that an expression reads, those of its EXISTS patterns included.
VariableSet VariablesOf(const Expression& expression);

bool HasExists(const Expression& expression);

// Whether it may give another value for the same row, as RAND() does.
bool Varies(const Expression& expression);

// The projected variables of a subquery for which "evaluate it, then keep the rows with this term"
// is the same as "evaluate it with the variable bound to this term".
VariableSet SteeringVariables(const Select& select);

// Whether each solution of the pattern comes from one solution of its first child.
inline bool ExtendsFirstChild(const Pattern& pattern) {
  return pattern.kind == Pattern::kLeftJoin || pattern.kind == Pattern::kMinus ||
         pattern.kind == Pattern::kExtend;
}

}  // namespace owlpost::sparql
