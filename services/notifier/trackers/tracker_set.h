#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/notifier/trackers/selection.h"
#include "services/notifier/trackers/tracker_index.h"

namespace owlpost::trackers {

// What each name is to stand for. Null removes it.
using CompiledEdit = absl::flat_hash_map<std::string, std::unique_ptr<CompiledTracker>>;

// The trackers of one stream. Not thread-safe.
class TrackerSet {
 public:
  // Equal for equal names and trackers, in every process.
  uint64_t fingerprint() const { return fingerprint_; }
  size_t bytes() const { return bytes_; }
  bool wants_inferred() const { return index_.wants_inferred(); }
  const CompiledEdit& by_name() const { return by_name_; }

  // Null if there is none.
  const CompiledTracker* Find(const std::string& name) const;

  // Afterwards `edit` has what the names stood for before, so applying it again undoes it.
  void Apply(CompiledEdit& edit);

  bool Covers(const Statement& statement, CoverageTest& test) const;

  // Sets `found` to what the trackers of `others` cover and this set does not, with no repeats.
  // Returns false if that is more than `most` statements.
  bool FindUncovered(const CompiledEdit& others, Selection& selection, CoverageTest& test,
                     size_t most, std::vector<rdf::Quad>& found) const;

 private:
  void Count(const std::string& name, const CompiledTracker& tracker, int sign);

  CompiledEdit by_name_;
  TrackerIndex index_;
  uint64_t fingerprint_ = 0;
  size_t bytes_ = 0;
  size_t by_author_ = 0;  // How many test the author.
};

}  // namespace owlpost::trackers
