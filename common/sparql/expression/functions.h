#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "common/rdf/term.h"

namespace owlpost::sparql {

// A built-in or a cast. Each exists once, so pointers to them can be compared.
struct Function {
  std::string_view name;  // A keyword in upper case, or an IRI.
  size_t min_arguments = 0;
  size_t max_arguments = 0;
};

// By keyword, in any case, or by IRI. Returns null if there is none.
const Function* FindFunction(std::string_view name);

// Refuses a call that could never work, such as REGEX with a pattern that is wrong or that we
// cannot run. An argument that is not a constant is given as an empty Term.
absl::Status CheckConstantArguments(const Function& function,
                                    absl::Span<const rdf::Term> arguments);

}  // namespace owlpost::sparql
