#include "services/notifier/core/inbox_log.h"

#include <algorithm>
#include <random>

#include "common/base/status.h"
#include "common/storage/keys.h"

namespace owlpost::notifier {
namespace {

absl::Status DecodeInbox(std::string_view record, Inbox& inbox) {
  RETURN_IF_ERROR(
      DecodeNumbers(record, {&inbox.uid, &inbox.last_sequence, &inbox.acknowledged, &inbox.paged}));
  inbox.released = inbox.acknowledged;
  return absl::OkStatus();
}

absl::Status DamagedIndex(const Inbox& inbox) {
  return Damaged(Cat("the index of '", inbox.name, "'"));
}

// Random, so that a position in a wiped store is not taken for one in this store.
uint64_t FirstUid() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>(1, uint64_t{1} << 52)(random);
}

template <typename Extents>
auto FirstReaching(const Extents& extents, uint64_t sequence) {
  return std::ranges::lower_bound(extents, sequence, {}, &Extent::last_sequence);
}

}  // namespace

InboxLog::InboxLog(storage::Partition& partition, const Options& options)
    : partition_(partition),
      options_(options),
      marks_(partition),
      cache_(options.cache_bytes),
      next_uid_(FirstUid()),
      forget_at_(options.cached_inboxes) {}

absl::StatusOr<std::unique_ptr<InboxLog>> InboxLog::Recover(storage::Partition& partition,
                                                            const Options& options) {
  std::unique_ptr<InboxLog> log(new InboxLog(partition, options));
  ASSIGN_OR_RETURN(const std::optional<std::string> counters, partition.Get(kCountersKey));
  if (counters) {
    RETURN_IF_ERROR(
        DecodeNumbers(*counters, {&log->next_block_, &log->first_recent_block_, &log->next_uid_}));
  }
  log->ReplayAcknowledgements();
  log->ReplayBlocks();
  for (const auto& left : log->List(storage::KeyRange::WithPrefix(kTemporaryPrefix), SIZE_MAX)) {
    log->Delete(log->Load(left.name));
  }
  RETURN_IF_ERROR(log->status());
  return log;
}

void InboxLog::ReplayAcknowledgements() {
  const auto entries = journal_.Recover(partition_);
  if (!Check(entries.status())) return;
  for (const auto& [name, uid, sequence] : *entries) {
    Inbox* inbox = Find(name);
    if (inbox == nullptr || inbox->uid != uid || sequence <= inbox->acknowledged) continue;
    inbox->released = inbox->acknowledged = sequence;
    inbox->last_sequence = std::max(inbox->last_sequence, sequence);
    inbox->journaled = true;
  }
}

void InboxLog::ReplayBlocks() {
  struct Found {
    std::string inbox;
    uint64_t uid;
    Extent extent;
    size_t block_bytes;
  };
  std::vector<Found> found;
  const storage::KeyRange recent{BlockKey(first_recent_block_), BlockKey(next_block_)};
  Check(partition_.Scan(recent, [&](std::string_view key, std::string_view value) {
    const uint64_t id = storage::ReadOrdered(key.substr(kBlockPrefix.size()));
    const Block block{std::string(value)};
    for (const Block::Section& section : block.sections()) {
      found.push_back(
          {std::string(section.inbox), section.uid, {id, section.last_sequence()}, value.size()});
    }
    return block.well_formed() || Check(Damaged("a block"));
  }));
  for (const auto& [name, uid, extent, block_bytes] : found) {
    Inbox* inbox = Find(name);
    if (inbox == nullptr || inbox->uid != uid || extent.last_sequence <= inbox->acknowledged) {
      continue;
    }
    inbox->last_sequence = std::max(inbox->last_sequence, extent.last_sequence);
    AddExtent(*inbox, extent, block_bytes);
  }
}

bool InboxLog::Check(const absl::Status& status) {
  status_.Update(status);
  return status_.ok();
}

Inbox& InboxLog::Load(std::string_view name) {
  if (const auto it = inboxes_.find(name); it != inboxes_.end()) return *it->second;
  auto owned = std::make_unique<Inbox>();
  Inbox& inbox = *owned;
  inbox.name = name;
  inboxes_.emplace(inbox.name, std::move(owned));
  const auto record = partition_.Get(Cat(kInboxPrefix, name));
  if (Check(record.status()) && record->has_value()) Check(DecodeInbox(**record, inbox));
  return inbox;
}

Inbox* InboxLog::Find(std::string_view name) {
  Inbox& inbox = Load(name);
  if (inbox.exists()) return &inbox;
  // One that was just deleted stays, to hide its stored record.
  if (!inbox.dirty) inboxes_.erase(inboxes_.find(name));
  return nullptr;
}

Inbox& InboxLog::FindOrCreate(std::string_view name) {
  Inbox& inbox = Load(name);
  if (!inbox.exists()) {
    inbox.uid = next_uid_++;
    MarkForRewriting(inbox);
  }
  return inbox;
}

void InboxLog::MarkForRewriting(Inbox& inbox) {
  inbox.rewrite = true;
  MarkDirty(inbox);
}

void InboxLog::MarkDirty(Inbox& inbox) {
  has_changes_ = true;
  if (!std::exchange(inbox.dirty, true)) dirty_.push_back(&inbox);
}

void InboxLog::Delete(Inbox& inbox) {
  if (inbox.section != Inbox::kNoSection) SealBlock();
  inbox.acknowledged = inbox.last_sequence;
  Release(inbox);
  inbox.uid = inbox.last_sequence = inbox.acknowledged = inbox.released = inbox.paged = 0;
  MarkForRewriting(inbox);
  std::erase(grown_, &inbox);
}

void InboxLog::Append(std::string_view publisher, absl::Span<const notification::Match> matches) {
  // Even a pure retry writes: what an earlier, failed write left readable may not be durable yet.
  has_changes_ = true;
  uint64_t first_new = 0;
  if (!publisher.empty() && !matches.empty()) {
    const auto mark = marks_.Raise(publisher, matches.back().sequence, options_.clock());
    if (!Check(mark.status())) return;
    first_new = *mark + 1;
  }
  const char* last_event = nullptr;
  for (const notification::Match& match : matches) {
    if (match.sequence < first_new) continue;
    Inbox* inbox =
        match.inbox.starts_with(kTemporaryPrefix) ? Find(match.inbox) : &FindOrCreate(match.inbox);
    if (inbox == nullptr) continue;
    if (match.event.data() != last_event) {
      if (builder_.size() >= options_.block_bytes) SealBlock();
      builder_.AddEvent(match.event);
      last_event = match.event.data();
    }
    ++inbox->last_sequence;
    if (inbox->section == Inbox::kNoSection) {
      inbox->section = builder_.AddSection(inbox->name, inbox->uid, inbox->last_sequence);
      in_builder_.push_back(inbox);
    }
    builder_.AddEntry(inbox->section, match.result);
  }
}

void InboxLog::SealBlock() {
  if (in_builder_.empty()) return;
  const uint64_t id = next_block_++;
  std::string bytes = builder_.Finish();
  bool awaited = false;
  for (Inbox* inbox : in_builder_) {
    inbox->section = Inbox::kNoSection;
    AddExtent(*inbox, {id, inbox->last_sequence}, bytes.size());
    if (inbox->cursors.empty()) continue;
    grown_.push_back(inbox);
    awaited = true;
  }
  in_builder_.clear();
  if (awaited) cache_.Add(id, bytes);
  batch_.Put(BlockKey(id), std::move(bytes));
}

void InboxLog::AddExtent(Inbox& inbox, Extent extent, size_t block_bytes) {
  inbox.recent.push_back(extent);
  ++recent_extents_;
  RecentBlock& block = recent_blocks_[extent.block];
  if (block.references++ == 0) recent_bytes_ += block.bytes = block_bytes;
}

void InboxLog::Acknowledge(Inbox& inbox, uint64_t sequence) {
  if (sequence <= inbox.acknowledged) return;
  inbox.acknowledged = sequence;
  MarkDirty(inbox);
}

void InboxLog::Release(Inbox& inbox) {
  if (inbox.released == inbox.acknowledged) return;
  if (inbox.released < inbox.paged) ReleasePages(inbox);
  const auto kept = FirstReaching(inbox.recent, inbox.acknowledged + 1);
  for (auto it = inbox.recent.cbegin(); it != kept; ++it) ReleaseBlock(it->block);
  recent_extents_ -= kept - inbox.recent.cbegin();
  inbox.recent.erase(inbox.recent.cbegin(), kept);
  inbox.released = inbox.acknowledged;
}

void InboxLog::ReleasePages(Inbox& inbox) {
  while (inbox.released < std::min(inbox.acknowledged, inbox.paged)) {
    if (inbox.read.empty() && !ReadNextPage(inbox)) return;
    const auto kept = FirstReaching(inbox.read, inbox.acknowledged + 1);
    for (auto it = inbox.read.cbegin(); it != kept; ++it) {
      ++released_old_blocks_[it->block];
      if (it->ends_page) batch_.Delete(PageKey(inbox.uid, it->last_sequence));
      inbox.released = it->last_sequence;
    }
    inbox.read.erase(inbox.read.cbegin(), kept);
    if (!inbox.read.empty()) break;
  }
  if (inbox.read.empty() || inbox.cursors.empty()) Unload(inbox);
}

bool InboxLog::ReadNextPage(Inbox& inbox) {
  const uint64_t from = (inbox.read.empty() ? inbox.released : inbox.read.back().last_sequence) + 1;
  std::vector<Extent> page;
  Check(partition_.Scan(PagesFrom(inbox.uid, from), [&](auto, std::string_view value) {
    Check(DecodePage(value, page));
    return false;
  }));
  const auto first = FirstReaching(page, from);
  if (first == page.end()) return Check(DamagedIndex(inbox));
  for (auto it = first; it != page.end(); ++it) inbox.read.push_back({*it, it + 1 == page.end()});
  return status_.ok();
}

void InboxLog::ReleaseBlock(uint64_t block) {
  const auto it = recent_blocks_.find(block);
  CHECK_INVARIANT(it != recent_blocks_.end());
  if (--it->second.references > 0) return;
  recent_bytes_ -= it->second.bytes;
  recent_blocks_.erase(it);
  DropBlock(block, 0);
}

void InboxLog::DropBlock(uint64_t block, size_t lasting_bytes) {
  batch_.Delete(BlockKey(block), lasting_bytes);
  cache_.Remove(block);
}

void InboxLog::FlushReferences() {
  for (const auto& [block, released] : std::exchange(released_old_blocks_, {})) {
    const auto record = partition_.Get(ReferencesKey(block));
    uint64_t references = 0, bytes = 0;
    if (!Check(record.status()) ||
        !Check(DecodeNumbers(record->value_or(""), {&references, &bytes}))) {
      return;
    }
    if (references > released) {
      batch_.Put(ReferencesKey(block), EncodeNumbers({references - released, bytes}));
    } else {
      batch_.Delete(ReferencesKey(block));
      DropBlock(block, bytes);
    }
  }
}

bool InboxLog::IsCheckpointDue() const {
  return std::max(recent_extents_, journal_.entries()) >= options_.recent_extents ||
         std::max(recent_blocks_.size(), journal_.records()) >= options_.recent_blocks ||
         recent_bytes_ >= options_.recent_bytes;
}

void InboxLog::Checkpoint() {
  journal_.Clear(batch_);
  for (const auto& [name, inbox] : inboxes_) {
    if (inbox->journaled || inbox->dirty) MarkForRewriting(*inbox);
    if (inbox->recent.empty()) continue;
    inbox->paged = inbox->last_sequence;
    batch_.Put(PageKey(inbox->uid, inbox->paged), EncodePage(std::exchange(inbox->recent, {})));
    MarkForRewriting(*inbox);
  }
  for (const auto& [id, block] : std::exchange(recent_blocks_, {})) {
    batch_.Put(ReferencesKey(id), EncodeNumbers({block.references, block.bytes}));
  }
  recent_extents_ = recent_bytes_ = 0;
  first_recent_block_ = next_block_;
}

void InboxLog::StageInboxes() {
  for (Inbox* inbox : dirty_) {
    inbox->journaled =
        !std::exchange(inbox->rewrite, false) && dirty_.size() > options_.most_rewritten;
    if (inbox->journaled) {
      journal_.Add(inbox->name, inbox->uid, inbox->acknowledged);
    } else if (inbox->exists()) {
      batch_.Put(
          Cat(kInboxPrefix, inbox->name),
          EncodeNumbers({inbox->uid, inbox->last_sequence, inbox->acknowledged, inbox->paged}));
    } else {
      batch_.Delete(Cat(kInboxPrefix, inbox->name));
    }
  }
  journal_.Flush(batch_);
}

absl::Status InboxLog::Commit() {
  RETURN_IF_ERROR(status_);
  SealBlock();
  for (Inbox* inbox : dirty_) Release(*inbox);
  FlushReferences();
  const bool crowded = inboxes_.size() > forget_at_;
  if (crowded || IsCheckpointDue()) Checkpoint();
  StageInboxes();
  batch_.Put(std::string(kCountersKey),
             EncodeNumbers({next_block_, first_recent_block_, next_uid_}));
  if (!Check(marks_.Flush(options_.clock(), batch_)) ||
      !Check(partition_.Write(std::exchange(batch_, {})))) {
    return status_;
  }
  has_changes_ = false;
  Forget(crowded);
  return absl::OkStatus();
}

void InboxLog::Forget(bool all_idle) {
  std::erase_if(grown_, [](const Inbox* inbox) { return inbox->cursors.empty(); });
  for (Inbox* inbox : dirty_) {
    inbox->dirty = false;
    // An inbox that was only made, or was deleted, may never be asked for again.
    if (inbox->last_sequence == 0 && inbox->cursors.empty()) {
      inboxes_.erase(inboxes_.find(inbox->name));
    }
  }
  dirty_.clear();
  if (!all_idle) return;
  absl::erase_if(inboxes_, [](const auto& entry) { return entry.second->cursors.empty(); });
  forget_at_ = inboxes_.size() + options_.cached_inboxes;
}

Extent InboxLog::Locate(Inbox& inbox, uint64_t sequence) {
  if (sequence > inbox.paged) {
    const auto it = FirstReaching(inbox.recent, sequence);
    if (it != inbox.recent.end()) return *it;
    Check(DamagedIndex(inbox));
    return {};
  }
  while (inbox.read.empty() || inbox.read.back().last_sequence < sequence) {
    if (!ReadNextPage(inbox)) return {};
  }
  return *FirstReaching(inbox.read, sequence);
}

const Block* InboxLog::Read(uint64_t block) {
  if (const Block* cached = cache_.Find(block)) return cached;
  auto bytes = partition_.Get(BlockKey(block));
  if (!Check(bytes.status())) return nullptr;
  const Block& read = cache_.Add(block, std::move(*bytes).value_or(""));
  if (read.well_formed()) return &read;
  Check(Damaged("a block"));
  return nullptr;
}

std::vector<InboxSummary> InboxLog::List(const storage::KeyRange& names, size_t limit) {
  storage::KeyRange keys = storage::KeyRange::WithPrefix(kInboxPrefix);
  keys.begin += names.begin;
  if (!names.end.empty()) keys.end = Cat(kInboxPrefix, names.end);
  std::vector<InboxSummary> summaries;
  Check(partition_.Scan(keys, [&](std::string_view key, std::string_view value) {
    const std::string_view name = key.substr(kInboxPrefix.size());
    Inbox stored;
    if (!Check(DecodeInbox(value, stored))) return false;
    const auto it = inboxes_.find(name);
    const Inbox& inbox = it == inboxes_.end() ? stored : *it->second;
    if (inbox.exists()) {
      summaries.push_back({std::string(name), PublicUid(inbox), inbox.last_sequence,
                           inbox.acknowledged, static_cast<uint32_t>(inbox.cursors.size())});
    }
    return summaries.size() < limit;
  }));
  return summaries;
}

}  // namespace owlpost::notifier
