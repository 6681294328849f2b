#pragma once

#include "absl/status/statusor.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/graph/knowledge.h"
#include "owlpost/v1/knowledge.pb.h"

namespace owlpost::store {

// Checks a client's patch, and gives it in the ids of `dictionary`, each list sorted and with no
// repeats. It need not be net.
absl::StatusOr<rdf::Change> ReadPatch(const v1::PatchRequest& request, rdf::Dictionary& dictionary);

// What a patch that ReadPatch() gave does to `stated`.
rdf::Change NetChange(rdf::Change patch, const rdf::QuadSet& stated);

}  // namespace owlpost::store
