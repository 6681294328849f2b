#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common/storage/storage.h"

namespace owlpost::store {

// A partition whose every write records the revision that it leads to. docs/storage.md has the
// stored format. partition() and Stage() may be used at any time; the rest needs exclusive access.
class Journal {
 public:
  static absl::StatusOr<Journal> Open(storage::Store& storage, std::string_view name);

  const storage::Partition& partition() const { return *partition_; }
  uint64_t revision() const { return revision_; }

  // Writes and syncs `batch`, and calls `landed` if storage now holds it. That can be so even
  // though the write failed, with UNAVAILABLE. If it cannot be told, every later write fails too.
  absl::Status Write(storage::WriteBatch batch, uint64_t revision,
                     absl::FunctionRef<void()> landed);

  // Why every Write() fails, or OK.
  const absl::Status& broken() const { return broken_; }

  // Writes and syncs a batch that leaves the revision as it is. Errors are UNAVAILABLE.
  absl::Status Stage(const storage::WriteBatch& batch) const;

 private:
  explicit Journal(std::unique_ptr<storage::Partition> partition)
      : partition_(std::move(partition)) {}

  absl::StatusOr<uint64_t> StoredRevision() const;

  std::unique_ptr<storage::Partition> partition_;
  uint64_t revision_ = 0;
  absl::Status broken_;
};

// For a stored value that does not parse.
absl::Status Damaged(std::string_view what);

}  // namespace owlpost::store
