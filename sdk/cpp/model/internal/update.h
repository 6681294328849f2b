#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/graph/knowledge.h"
#include "common/tracking/tracker.h"
#include "owlpost/v1/tracker.pb.h"

namespace owlpost::client {

// A whole update of a tracker stream.
struct TrackedUpdate {
  const v1::TrackResponse& last() const { return parts.back(); }
  tracking::Cause cause() const { return static_cast<tracking::Cause>(last().cause()); }

  absl::StatusOr<rdf::Change> Decode(rdf::Dictionary& dictionary) const;

  std::vector<v1::TrackResponse> parts;
  tracking::TrackerEdit edit;  // What takes effect with it.
  bool follows_gap = false;    // The server could not go on from the update before.
};

// All that a stream is resumed by.
struct Bookmark {
  void MovePast(const TrackedUpdate& update);

  tracking::Trackers trackers;
  std::string resume_token;  // Empty before the first update.
};

}  // namespace owlpost::client
