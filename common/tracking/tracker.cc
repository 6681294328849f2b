#include "common/tracking/tracker.h"

#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::tracking {

void Apply(const TrackerEdit& edit, Trackers& trackers) {
  for (const auto& [name, tracker] : edit.put) trackers[name] = tracker;
  for (const std::string& name : edit.remove) trackers.erase(name);
}

absl::Status InTracker(std::string_view name, const absl::Status& status) {
  return status.ok() || name.empty() ? status
                                     : At(Cat("tracker '", rdf::Excerpt(name), "'"), status);
}

}  // namespace owlpost::tracking
