#pragma once

#include "absl/status/statusor.h"
#include "common/explanation/explanation.h"
#include "owlpost/v1/explain.pb.h"

namespace owlpost::explanation {

v1::Explanation ToProto(const Explanation& explanation);

// Fails with INTERNAL unless its terms, enums and positions are all as explanation.h says.
absl::StatusOr<Explanation> FromProto(const v1::Explanation& message);

}  // namespace owlpost::explanation
