#pragma once

// The statements of a TrackResponse. Inferred ones are in kInferredGraph.

#include <cstddef>

#include "common/rdf/graph/knowledge.h"
#include "common/rpc/wire/encode.h"
#include "common/tracking/tracker.h"
#include "owlpost/v1/tracker.pb.h"

namespace owlpost::tracking {

// Fills one part. Its arguments must outlive it.
class PartEncoder {
 public:
  PartEncoder(const rdf::Dictionary& dictionary, v1::TrackResponse& out);

  // Returns whether the part has room for another.
  bool Add(const rdf::Quad& quad, bool added);

 private:
  const rdf::TermScope scope_;
  v1::TrackResponse& out_;
  wire::TermNumberer number_;
  size_t statements_ = 0;
};

// Appends the part's statements to `change`, in the ids of `dictionary`.
absl::Status DecodePart(const v1::TrackResponse& part, rdf::Dictionary& dictionary,
                        rdf::Change& change);

}  // namespace owlpost::tracking
