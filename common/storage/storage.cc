#include "common/storage/storage.h"

#include "absl/strings/numbers.h"
#include "common/base/status.h"
#include "common/storage/keys.h"

namespace owlpost::storage {

KeyRange KeyRange::WithPrefix(std::string_view prefix) {
  KeyRange range{std::string(prefix), std::string(prefix)};
  while (!range.end.empty() && range.end.back() == '\xff') range.end.pop_back();
  if (!range.end.empty()) ++range.end.back();
  return range;
}

absl::StatusOr<std::unique_ptr<Partition>> Store::Open(std::string_view name, uint32_t format) {
  ASSIGN_OR_RETURN(const RestoreRecord restore, ReadRestoreRecord());
  if (restore.unfinished) {
    return absl::FailedPreconditionError(
        "a restore into this store was interrupted; run `owlpost restore` again");
  }
  // A partition of its own keeps the record out of the caller's keys.
  ASSIGN_OR_RETURN(const std::unique_ptr<Partition> about, Acquire(Cat(name, "#about")));
  ASSIGN_OR_RETURN(const std::optional<std::string> recorded, about->Get("format"));
  uint32_t stored = 0;
  if (recorded && !absl::SimpleAtoi(*recorded, &stored)) {
    return absl::DataLossError(Cat("the format version of the stored '", name, "' is unreadable"));
  }
  if (stored > format) {
    return absl::FailedPreconditionError(Cat("the stored '", name, "' is in format ", stored,
                                             ", but this owlpost reads up to format ", format,
                                             "; run the newer owlpost that wrote it"));
  }
  if (stored < format) {
    WriteBatch batch;
    batch.Put("format", Cat(format));
    RETURN_IF_ERROR(about->Write(batch));
  }
  return Acquire(name);
}

absl::StatusOr<uint64_t> Store::RestoreMark() {
  ASSIGN_OR_RETURN(const RestoreRecord restore, ReadRestoreRecord());
  return restore.mark;
}

absl::StatusOr<Store::RestoreRecord> Store::ReadRestoreRecord() {
  ASSIGN_OR_RETURN(const std::unique_ptr<Partition> partition, Acquire(kRestorePartition));
  ASSIGN_OR_RETURN(const std::optional<std::string> mark, partition->Get("mark"));
  if (!mark) return RestoreRecord();
  return RestoreRecord{.unfinished = mark->empty(), .mark = ReadOrdered(*mark)};
}

absl::Status Store::WriteRestoreRecord(const RestoreRecord& record) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Partition> partition, Acquire(kRestorePartition));
  std::string mark;
  if (!record.unfinished) AppendOrdered(record.mark, mark);
  WriteBatch batch;
  batch.Put("mark", std::move(mark));
  return partition->Write(batch);
}

}  // namespace owlpost::storage
