#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Parses a SPARQL 1.1 query. `base` may be empty if the text has no relative IRI.
//
// Errors start with "line L, column C: ". A wrong query is INVALID_ARGUMENT. A right one that we do
// not run (SERVICE, an unknown function, a regex with a back-reference) is UNIMPLEMENTED.
absl::StatusOr<Query> ParseQuery(std::string_view text, std::string_view base = {});

// The same, and also refuses FROM and DESCRIBE, which mean nothing in a subscription.
absl::StatusOr<Query> ParseSubscription(std::string_view text, std::string_view base = {});

}  // namespace owlpost::sparql
