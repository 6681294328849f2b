#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "common/rdf/term.h"

namespace owlpost::rdf {

// Reads one term in N-Triples syntax. A blank node keeps its label. Errors are INVALID_ARGUMENT.
absl::StatusOr<OwnedTerm> ReadTerm(std::string_view text);

}  // namespace owlpost::rdf
