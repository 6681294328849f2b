#include "services/notifier/core/acknowledgement_journal.h"

#include <utility>

#include "common/base/status.h"
#include "common/notification/wire.h"
#include "services/notifier/core/records.h"

namespace owlpost::notifier {

absl::StatusOr<std::vector<AcknowledgementJournal::Entry>> AcknowledgementJournal::Recover(
    const storage::Partition& partition) {
  std::vector<Entry> entries;
  bool well_formed = true;
  const auto read = [&](std::string_view, std::string_view record) {
    ++records_;
    wire::Reader in(record);
    while (!in.done()) entries.push_back({std::string(in.Bytes()), in.Number(), in.Number()});
    return well_formed = in.ok();
  };
  RETURN_IF_ERROR(partition.Scan(storage::KeyRange::WithPrefix(kAcknowledgementsPrefix), read));
  if (!well_formed) return Damaged("a record of acknowledgements");
  entries_ = entries.size();
  return entries;
}

void AcknowledgementJournal::Add(std::string_view inbox, uint64_t uid, uint64_t sequence) {
  ++entries_;
  wire::AppendBytes(inbox, added_);
  wire::AppendNumber(uid, added_);
  wire::AppendNumber(sequence, added_);
}

void AcknowledgementJournal::Flush(storage::WriteBatch& batch) {
  if (!added_.empty()) batch.Put(AcknowledgementsKey(records_++), std::exchange(added_, {}));
}

void AcknowledgementJournal::Clear(storage::WriteBatch& batch) {
  while (records_ > 0) batch.Delete(AcknowledgementsKey(--records_));
  entries_ = 0;
}

}  // namespace owlpost::notifier
