#include "services/notifier/trackers/tracker_set.h"

#include <algorithm>

#include "common/base/stable_hash.h"

namespace owlpost::trackers {

const CompiledTracker* TrackerSet::Find(const std::string& name) const {
  const auto entry = by_name_.find(name);
  return entry == by_name_.end() ? nullptr : entry->second.get();
}

void TrackerSet::Count(const std::string& name, const CompiledTracker& tracker, int sign) {
  fingerprint_ += sign * StableHash(name, tracker.fingerprint);
  bytes_ += sign * (name.size() + tracker.bytes);
  by_author_ += tracker.choices[kAuthor].passes_all() ? 0 : sign;
  sign > 0 ? index_.Add(tracker) : index_.Remove(tracker);
}

void TrackerSet::Apply(CompiledEdit& edit) {
  for (auto& [name, tracker] : edit) {
    std::unique_ptr<CompiledTracker>& held = by_name_[name];
    if (held != nullptr) Count(name, *held, -1);
    std::swap(held, tracker);
    held != nullptr ? Count(name, *held, +1) : void(by_name_.erase(name));
  }
}

bool TrackerSet::Covers(const Statement& statement, CoverageTest& test) const {
  return !index_.ForEachCandidate(statement, test.dictionary(), [&](const CompiledTracker& one) {
    return !test.Covers(one, statement);
  });
}

bool TrackerSet::FindUncovered(const CompiledEdit& others, Selection& selection, CoverageTest& test,
                               size_t most, std::vector<rdf::Quad>& found) const {
  found.clear();
  size_t distinct = 0;  // So many at the front have no repeat among them.
  const auto drop_repeats = [&] {
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    distinct = found.size();
  };
  const auto keep = [&](const rdf::Quad& quad) {
    if (index_.empty() ||
        !Covers(by_author_ > 0 ? selection.WithAuthor(quad) : Statement{quad}, test)) {
      found.push_back(quad);
    }
    return found.size() <= most;
  };
  for (const auto& [name, tracker] : others) {
    if (tracker == nullptr) continue;
    const bool first = found.empty();
    if (!selection.ForEachCovered(*tracker, keep)) return false;
    if (first) distinct = found.size();
    if (found.size() > 2 * distinct) drop_repeats();
  }
  if (found.size() > distinct) drop_repeats();
  found.shrink_to_fit();
  return true;
}

}  // namespace owlpost::trackers
