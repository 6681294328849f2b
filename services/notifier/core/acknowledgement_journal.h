#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/storage/storage.h"

namespace owlpost::notifier {

// Acknowledgements that their inboxes' own records do not yet show. Those of one commit share a
// record, which costs far less than a record for each of thousands of inboxes.
class AcknowledgementJournal {
 public:
  struct Entry {
    std::string inbox;
    uint64_t uid;
    uint64_t sequence;
  };

  // Returns what is stored, and goes on after it.
  absl::StatusOr<std::vector<Entry>> Recover(const storage::Partition& partition);

  void Add(std::string_view inbox, uint64_t uid, uint64_t sequence);

  // Writes what was added since the last call.
  void Flush(storage::WriteBatch& batch);

  // Deletes all that was flushed. The batch must also bring the inboxes' records up to date.
  void Clear(storage::WriteBatch& batch);

  size_t entries() const { return entries_; }
  size_t records() const { return records_; }

 private:
  std::string added_;
  size_t entries_ = 0;
  size_t records_ = 0;
};

}  // namespace owlpost::notifier
