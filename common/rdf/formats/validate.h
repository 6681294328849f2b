#pragma once

#include "absl/status/status.h"
#include "common/rdf/batch.h"

// Checks what did not come through a reader, such as a client's binary graph. All errors are
// INVALID_ARGUMENT.
namespace owlpost::rdf {

// Checks the encoding, UTF-8, IRIs (which must be absolute), language tags and blank node labels.
// The term's bytes may be anything. A lexical form that its datatype lacks is still valid RDF.
absl::Status ValidateTerm(Term term);

// Checks that the ids are in `terms`, that the subject is no literal and that the predicate is an
// IRI. It does not check the terms themselves, but none of them may be empty.
absl::Status ValidateTriple(const TermTable& terms, const Triple& triple);

// Checks every term, triple, graph name, and event's id and range.
absl::Status Validate(const QuadBatch& batch);
absl::Status Validate(const EventBatch& batch);

}  // namespace owlpost::rdf
