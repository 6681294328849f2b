#include "services/subscription_store/core/journal.h"

#include <optional>
#include <string>
#include <utility>

#include "common/base/status.h"
#include "common/storage/keys.h"

namespace owlpost::store {
namespace {

constexpr uint32_t kStoredFormat = 1;
constexpr std::string_view kRevisionKey = "r";

absl::Status StorageFailed(const absl::Status& cause) {
  return absl::UnavailableError(Cat("storage failed: ", cause.message()));
}

}  // namespace

absl::StatusOr<Journal> Journal::Open(storage::Store& storage, std::string_view name) {
  ASSIGN_OR_RETURN(std::unique_ptr<storage::Partition> partition,
                   storage.Open(name, kStoredFormat));
  Journal journal(std::move(partition));
  ASSIGN_OR_RETURN(journal.revision_, journal.StoredRevision());
  return journal;
}

absl::Status Journal::Write(storage::WriteBatch batch, uint64_t revision,
                            absl::FunctionRef<void()> landed) {
  RETURN_IF_ERROR(broken_);
  std::string number;
  storage::AppendOrdered(revision, number);
  batch.Put(std::string(kRevisionKey), std::move(number));
  const absl::Status written = partition_->Write(batch);
  batch = {};  // It may be large, and the followers are about to need memory.

  const absl::StatusOr<uint64_t> stored = written.ok() ? revision : StoredRevision();
  if (stored.ok() && *stored == revision && !absl::IsAborted(written)) {
    revision_ = revision;
    landed();
  }
  if (written.ok()) return absl::OkStatus();
  absl::Status failure = StorageFailed(written);
  if (!stored.ok()) broken_ = failure;
  return failure;
}

absl::Status Journal::Stage(const storage::WriteBatch& batch) const {
  const absl::Status written = partition_->Write(batch);
  return written.ok() ? written : StorageFailed(written);
}

absl::StatusOr<uint64_t> Journal::StoredRevision() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> number, partition_->Get(kRevisionKey));
  return number ? storage::ReadOrdered(*number) : 0;
}

absl::Status Damaged(std::string_view what) {
  return absl::DataLossError(Cat("storage is damaged: cannot read ", what));
}

}  // namespace owlpost::store
