#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "common/sparql/evaluate/allowance.h"
#include "owlpost/v1/query.pb.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::reasoner {

// Answers v1::QueryService.Query, in parts. Those of a SELECT go out as their rows are found.
// `mode` is the one that made the closure of `knowledge`, and `send` returns false if the client
// has gone.
absl::Status AnswerQuery(const v1::QueryRequest& request, const rdf::Knowledge& knowledge,
                         rdf::Dictionary& dictionary, Mode mode, sparql::Allowance& allowance,
                         absl::FunctionRef<bool(const v1::QueryResponse&)> send);

}  // namespace owlpost::reasoner
