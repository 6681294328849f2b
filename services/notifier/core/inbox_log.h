#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/notification/matches.h"
#include "common/storage/storage.h"
#include "services/notifier/core/acknowledgement_journal.h"
#include "services/notifier/core/block.h"
#include "services/notifier/core/block_cache.h"
#include "services/notifier/core/publisher_marks.h"
#include "services/notifier/core/records.h"
#include "services/notifier/core/types.h"

namespace owlpost::notifier {

struct Cursor;

struct PagedExtent : Extent {
  bool ends_page = false;
};

// An inbox in memory. It stays there while it has a cursor; otherwise, until the next Commit().
struct Inbox {
  static constexpr uint32_t kNoSection = UINT32_MAX;

  bool exists() const { return uid != 0; }

  std::string name;
  uint64_t uid = 0;
  uint64_t last_sequence = 0;
  uint64_t acknowledged = 0;
  std::vector<Cursor*> cursors;  // The Dispatcher's. The first is the active one.

  // The rest is the log's own.
  uint64_t released = 0;          // Its extents that end by here have let go of their blocks.
  uint64_t paged = 0;             // Its extents that end by here are in stored pages.
  std::vector<Extent> recent;     // The later ones.
  std::vector<PagedExtent> read;  // Those after `released` that have been read from pages.
  uint32_t section = kNoSection;  // In the block being built.
  bool dirty = false;             // It has changed since the last commit,
  bool rewrite = false;           // and in a way that only its own record can show.
  bool journaled = false;         // Its own record lacks an acknowledgement.
};

// The durable inboxes of one partition: a log of blocks, and an index of each inbox's extents.
//
// The index of the *recent* blocks is only in memory, and is read back from them after a restart. A
// *checkpoint* writes out what is left of it. So a notification that is acknowledged soon costs no
// row of its own, and one that is not costs no memory. A block goes when no inbox needs it.
//
// Changes show at once, and are durable after Commit(). After any storage error, what is in memory
// may differ from what is stored: status() and Commit() then fail, and a new log must be recovered.
// Not thread-safe.
class InboxLog {
 public:
  // Deletes the temporary inboxes that it finds. The arguments must outlive the log.
  static absl::StatusOr<std::unique_ptr<InboxLog>> Recover(storage::Partition& partition,
                                                           const Options& options);

  const absl::Status& status() const { return status_; }

  // The uid that clients see. A restored inbox gives out old sequence numbers again, so it must not
  // pass for the one that they knew.
  uint64_t PublicUid(const Inbox& inbox) const { return inbox.uid ^ options_.restore_mark; }

  // Null if it does not exist.
  Inbox* Find(std::string_view name);
  Inbox& FindOrCreate(std::string_view name);

  // `inbox` must have no cursor.
  void Delete(Inbox& inbox);

  // Leaves out what `publisher` has had stored, and what is for a temporary inbox that has gone.
  void Append(std::string_view publisher, absl::Span<const notification::Match> matches);

  // `sequence` must be at most the inbox's last.
  void Acknowledge(Inbox& inbox, uint64_t sequence);

  bool has_changes() const { return has_changes_; }
  absl::Status Commit();

  // The inboxes with a cursor that have grown since the last call. Call it after each Commit().
  std::vector<Inbox*> TakeGrown() { return std::exchange(grown_, {}); }

  // Where a committed, unacknowledged notification is.
  Extent Locate(Inbox& inbox, uint64_t sequence);

  // Frees what Locate() has read, for an inbox that has lost its last cursor.
  static void Unload(Inbox& inbox) { inbox.read = std::vector<PagedExtent>(); }

  // The block lasts until the next call of any method. Null only after an error.
  const Block* Read(uint64_t block);

  // Up to `limit` inboxes that were committed, by name.
  std::vector<InboxSummary> List(const storage::KeyRange& names, size_t limit);

 private:
  struct RecentBlock {
    uint64_t references = 0;
    size_t bytes = 0;
  };

  InboxLog(storage::Partition& partition, const Options& options);

  // Returns whether all is still well.
  bool Check(const absl::Status& status);

  void ReplayAcknowledgements();
  void ReplayBlocks();
  Inbox& Load(std::string_view name);
  void MarkDirty(Inbox& inbox);
  void MarkForRewriting(Inbox& inbox);
  bool ReadNextPage(Inbox& inbox);
  void AddExtent(Inbox& inbox, Extent extent, size_t block_bytes);
  void SealBlock();
  void Release(Inbox& inbox);
  void ReleasePages(Inbox& inbox);
  void ReleaseBlock(uint64_t block);
  void DropBlock(uint64_t block, size_t lasting_bytes);
  void FlushReferences();
  bool IsCheckpointDue() const;
  void Checkpoint();
  void StageInboxes();
  void Forget(bool all_idle);

  storage::Partition& partition_;
  const Options& options_;
  absl::Status status_;
  PublisherMarks marks_;
  AcknowledgementJournal journal_;
  BlockCache cache_;

  uint64_t next_block_ = 1;
  uint64_t first_recent_block_ = 1;
  uint64_t next_uid_ = 0;

  absl::flat_hash_map<std::string_view, std::unique_ptr<Inbox>> inboxes_;
  size_t forget_at_;
  absl::flat_hash_map<uint64_t, RecentBlock> recent_blocks_;
  size_t recent_extents_ = 0;
  size_t recent_bytes_ = 0;
  std::vector<Inbox*> grown_;

  // What the next commit writes.
  bool has_changes_ = false;
  storage::WriteBatch batch_;
  BlockBuilder builder_;
  std::vector<Inbox*> in_builder_;
  std::vector<Inbox*> dirty_;
  absl::flat_hash_map<uint64_t, uint64_t> released_old_blocks_;  // How many references each loses.
};

}  // namespace owlpost::notifier
