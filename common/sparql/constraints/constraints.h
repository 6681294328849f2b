#pragma once

#include <cstdint>
#include <vector>

#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Something that a FILTER or VALUES demands of one variable, in a form that an index can use.
struct Constraint {
  enum Kind : uint8_t {
    kSameTerm,  // It is one of the constants.
    kEqual,     // It has the value of one of the constants.
    kAtLeast,
    kAtMost,
    kPrefix,
    kSubstring,
    kRegex,  // The constants are the pattern, and perhaps its flags.
  };

  Kind kind;
  Variable variable;
  std::vector<uint32_t> constants;
  bool through_lcase = false;  // The text is tested in lower case.
};

// Appends constraints that hold wherever `filter` is true. It may find none.
void AddFilterConstraints(const Expression& filter, std::vector<Constraint>& constraints);

// Appends a constraint for each column of a VALUES pattern that has no UNDEF.
void AddValuesConstraints(const Pattern& values, std::vector<Constraint>& constraints);

}  // namespace owlpost::sparql
