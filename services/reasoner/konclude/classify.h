#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/rdf/dictionary.h"
#include "services/reasoner/konclude/konclude.h"

namespace owlpost::konclude {

// The hierarchy of named classes that the schema among `statements` entails in OWL 2 DL, as
// rdfs:subClassOf triples to direct superclasses. A class that can have no member is within
// owl:Nothing. Konclude sees no fact, no import and none of the schema's own IRIs.
//
// Fails as Run() does, and with FAILED_PRECONDITION if the schema is inconsistent.
absl::StatusOr<std::vector<rdf::Triple>> Classify(const rdf::Dictionary& dictionary,
                                                  absl::Span<const rdf::Quad> statements,
                                                  const Limits& limits);

}  // namespace owlpost::konclude
