#include "services/subscription_store/knowledge/writer_marks.h"

#include "absl/time/time.h"
#include "common/base/status.h"
#include "common/storage/keys.h"
#include "services/subscription_store/core/journal.h"

namespace owlpost::store {
namespace {

constexpr std::string_view kWriterPrefix = "w";

// A mark is the sequence, and then the outcome.
bool ReadMarkedOutcome(std::string_view mark, v1::Outcome& outcome) {
  if (mark.size() < storage::kOrderedNumberSize) return false;
  mark.remove_prefix(storage::kOrderedNumberSize);
  return outcome.ParseFromArray(mark.data(), static_cast<int>(mark.size()));
}

}  // namespace

absl::StatusOr<std::optional<v1::Outcome>> FindEarlierTry(const storage::Partition& partition,
                                                          const v1::TransactionOptions& options) {
  if (options.writer().empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const std::optional<std::string> mark,
                   partition.Get(Cat(kWriterPrefix, options.writer())));
  if (!mark) return std::nullopt;
  v1::Outcome outcome;
  if (!ReadMarkedOutcome(*mark, outcome)) return Damaged("a writer's last transaction");
  const uint64_t last = storage::ReadOrdered(*mark);
  if (options.sequence() > last) return std::nullopt;
  if (options.sequence() < last) {
    return absl::AlreadyExistsError(Cat("nothing changed: this is the writer's transaction ",
                                        options.sequence(), ", but it has already made ", last));
  }
  outcome.set_was_repeat(true);
  return outcome;
}

void MarkWriter(const v1::TransactionOptions& options, const v1::Outcome& outcome,
                storage::WriteBatch& batch) {
  if (options.writer().empty()) return;
  std::string mark;
  storage::AppendOrdered(options.sequence(), mark);
  outcome.AppendToString(&mark);
  batch.Put(Cat(kWriterPrefix, options.writer()), std::move(mark));
}

absl::Status ExpireWriters(const storage::Partition& partition, int64_t now_micros,
                           storage::WriteBatch& batch) {
  const int64_t oldest_kept = now_micros - absl::ToInt64Microseconds(absl::Hours(24));
  v1::Outcome outcome;
  return partition.Scan(storage::KeyRange::WithPrefix(kWriterPrefix), [&](std::string_view key,
                                                                          std::string_view mark) {
    if (ReadMarkedOutcome(mark, outcome) && outcome.time_micros() < oldest_kept) {
      batch.Delete(std::string(key));
    }
    return true;
  });
}

}  // namespace owlpost::store
