#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/algebra/update.h"

namespace owlpost::sparql {

// A text past one of these limits is INVALID_ARGUMENT. They also bound the depth of the algebra,
// and of the evaluator's recursion.
inline constexpr size_t kMaxQueryBytes = size_t{4} << 20;
inline constexpr size_t kMaxUpdateBytes = size_t{256} << 20;
inline constexpr size_t kMaxExpansion = 32;  // Of the text by its prefixes, past kMaxQueryBytes.
inline constexpr size_t kMaxNesting = 128;
inline constexpr size_t kMaxVariables = 4096;
inline constexpr size_t kMaxGroups = 20000;
inline constexpr size_t kMaxJoinedPatterns = 1000;  // A UNION counts as its longest branch.
inline constexpr size_t kMaxArithmetic = 500;       // Operators in one expression.

// Parses a SPARQL 1.1 query. `base` may be empty if the text has no relative IRI.
//
// Errors start with "line L, column C: ". A wrong query is INVALID_ARGUMENT. A right one that we do
// not run (SERVICE, an unknown function, a regex with a back-reference) is UNIMPLEMENTED.
absl::StatusOr<Query> ParseQuery(std::string_view text, std::string_view base = {});

// The same, and also refuses FROM and DESCRIBE, which mean nothing in a subscription.
absl::StatusOr<Query> ParseSubscription(std::string_view text, std::string_view base = {});

// Parses PREFIX and BASE declarations and then one expression, as the query ASK { FILTER(it) }.
absl::StatusOr<Query> ParseFilter(std::string_view text);

// Parses a SPARQL 1.1 Update request, with errors as for a query. LOAD is UNIMPLEMENTED, but
// LOAD SILENT is accepted, as it is allowed to do nothing.
absl::StatusOr<Update> ParseUpdate(std::string_view text, std::string_view base = {});

}  // namespace owlpost::sparql
