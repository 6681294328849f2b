#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/storage/storage.h"

namespace owlpost::notifier {

// The highest sequence that each publisher has had stored in one partition, kept for 24 hours.
class PublisherMarks {
 public:
  explicit PublisherMarks(const storage::Partition& partition) : partition_(partition) {}

  // Raises the mark to at least `sequence`, and returns what it was: 0 if there was none.
  absl::StatusOr<uint64_t> Raise(std::string_view publisher, uint64_t sequence, absl::Time now);

  // Adds the raised marks to `batch`, and the removal of some that have expired. The batch must be
  // written before the next call.
  absl::Status Flush(absl::Time now, storage::WriteBatch& batch);

 private:
  struct Mark {
    absl::Status Decode(std::string_view bytes);
    bool Expired(absl::Time now) const;

    uint64_t sequence = 0;
    uint64_t unix_seconds = 0;
    bool raised = false;
  };

  absl::Status Sweep(absl::Time now, storage::WriteBatch& batch);

  const storage::Partition& partition_;
  absl::flat_hash_map<std::string, Mark> cached_;  // By key.
  std::vector<std::string> raised_;
  absl::Time next_sweep_ = absl::InfinitePast();
  std::string sweep_from_;
};

}  // namespace owlpost::notifier
