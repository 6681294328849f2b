#pragma once

#include "absl/status/statusor.h"
#include "common/tracking/tracker.h"

namespace owlpost::v1 {
class TrackRequest;
}

namespace owlpost::tracking {

// Adds to the request's `put` and `remove`.
void Encode(const TrackerEdit& edit, v1::TrackRequest& request);

// Fails with INVALID_ARGUMENT, naming the tracker, if a term is not in N-Triples syntax.
absl::StatusOr<TrackerEdit> DecodeEdit(const v1::TrackRequest& request);

// Refuses what Encode() could not carry: text that is not UTF-8, and terms that are not valid.
absl::Status CheckEncodable(const TrackerEdit& edit);

}  // namespace owlpost::tracking
