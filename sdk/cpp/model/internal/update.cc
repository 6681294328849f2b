#include "sdk/cpp/model/internal/update.h"

#include "common/base/status.h"
#include "common/tracking/wire/part_codec.h"

namespace owlpost::client {

absl::StatusOr<rdf::Change> TrackedUpdate::Decode(rdf::Dictionary& dictionary) const {
  rdf::Change change;
  for (const auto& part : parts) RETURN_IF_ERROR(tracking::DecodePart(part, dictionary, change));
  return change;
}

void Bookmark::MovePast(const TrackedUpdate& update) {
  tracking::Apply(update.edit, trackers);
  resume_token = update.last().resume_token();
}

}  // namespace owlpost::client
