#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/knowledge/revision.h"
#include "common/rdf/dictionary.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/subscription_store/core/journal.h"

namespace owlpost::store {

// The stated quads in storage: a checkpoint, and the net change of each revision since. It keeps no
// statement in memory. docs/storage.md has the format.
//
// WriteCheckpoint() may run alongside the rest, which need exclusive access.
class StatementLog {
 public:
  // A checkpoint on its way.
  struct Checkpoint {
    uint64_t revision = 0;
    uint64_t replaced_bytes = 0;
    uint64_t replaced_waste = 0;
    uint64_t bytes = 0;
  };

  static absl::StatusOr<StatementLog> Open(storage::Store& storage);

  // For the records that go with the statements, under keys that start with a lower-case letter
  // other than 'r'.
  const storage::Partition& partition() const { return journal_.partition(); }

  uint64_t revision() const { return journal_.revision(); }
  const cluster::v1::Commit& commit() const { return head_.commit; }

  // Makes the next revision, with `records`, and with errors and `landed` as for Journal::Write().
  // A large change takes several writes, and counts only once the last has landed.
  absl::Status Append(const std::vector<cluster::v1::Statements>& change,
                      const cluster::v1::Commit& commit, storage::WriteBatch records,
                      absl::FunctionRef<void()> landed);

  // Visits the changes that lead from nothing to revision(), in order.
  absl::Status Read(absl::FunctionRef<void(cluster::v1::Statements&, size_t bytes)> visit) const;

  // Whether about half of what is stored is of no more use.
  bool IsWasteful() const;

  // The three steps of a checkpoint of revision(). After an error in any, the log is as good as it
  // was, and is not wasteful again until it has grown.
  absl::StatusOr<Checkpoint> BeginCheckpoint();
  absl::Status WriteCheckpoint(const knowledge::Revision& revision,
                               const rdf::Dictionary& dictionary, const std::stop_token& stop,
                               Checkpoint& checkpoint) const;
  absl::Status FinishCheckpoint(const Checkpoint& checkpoint, storage::WriteBatch records);

 private:
  struct Head {
    std::string Encode() const;

    uint64_t bytes = 0;   // Of the checkpoint and the changes.
    uint64_t waste = 0;   // About how many of them a new checkpoint would save.
    uint64_t weight = 0;  // What the live statements would take if they shared no terms.
    cluster::v1::Commit commit;
  };

  explicit StatementLog(Journal journal) : journal_(std::move(journal)) {}

  absl::StatusOr<uint64_t> CheckpointRevision() const;

  Journal journal_;
  Head head_;
  uint64_t bytes_at_last_try_ = 0;
  bool may_have_leftovers_ = true;  // Of a change whose last write never landed.
};

}  // namespace owlpost::store
