#include "services/notifier/core/dispatcher.h"

#include <algorithm>
#include <queue>

#include "absl/container/inlined_vector.h"
#include "common/base/status.h"

namespace owlpost::notifier {
namespace {

constexpr size_t kBatchBytes = 1 << 20;

}  // namespace

// One consumer's place in one inbox.
struct Cursor {
  // Notifications that were sent together, and are not all acknowledged.
  struct Sent {
    uint64_t last_sequence;
    uint64_t bytes;
  };

  bool active() const { return inbox->cursors.front() == this; }

  Dispatcher::Reader* reader = nullptr;
  Inbox* inbox = nullptr;
  uint32_t index = 0;
  bool waiting = false;  // Whether it is in its reader's `behind` or `queue`.
  uint64_t next = 0;
  Extent extent;  // Where `next` was when it entered the queue.
  absl::InlinedVector<Sent, 1> sent;
  uint64_t bytes_being_sent = 0;
};

// One attached consumer.
struct Dispatcher::Reader {
  using Queued = std::pair<uint64_t, Cursor*>;  // With the block that it needs next.

  bool HasWindow() const {
    return outstanding < window.notifications && outstanding_bytes < window.bytes;
  }

  Cursor& CursorOf(uint32_t index) {
    // So it is, with no search, if this partition has all the consumer's inboxes.
    if (index < cursors.size() && cursors[index].index == index) return cursors[index];
    const auto cursor = std::ranges::lower_bound(cursors, index, {}, &Cursor::index);
    CHECK_INVARIANT(cursor != cursors.end() && cursor->index == index);
    return *cursor;
  }

  ConsumerId id = 0;
  std::shared_ptr<Sink> sink;
  Window window;
  bool temporary = false;
  bool ready = false;
  uint64_t outstanding = 0;
  uint64_t outstanding_bytes = 0;
  std::vector<Cursor> cursors;  // Never resized once attached.
  std::vector<InboxState> unreported;

  // The cursors with something to send. Those `behind` are yet to be located in the log.
  std::vector<Cursor*> behind;
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> queue;
};

Dispatcher::Dispatcher(InboxLog& log) : log_(log) {}
Dispatcher::~Dispatcher() = default;

Dispatcher::Reader* Dispatcher::Find(ConsumerId id) {
  const auto it = readers_.find(id);
  return it == readers_.end() ? nullptr : it->second.get();
}

void Dispatcher::Attach(const Attachment& attachment) {
  Reader& reader = *(readers_[attachment.id] = std::make_unique<Reader>());
  reader.id = attachment.id;
  reader.sink = attachment.sink;
  reader.window = attachment.window;
  reader.temporary = attachment.temporary;
  reader.cursors.reserve(attachment.inboxes.size());
  for (const auto& [index, position] : attachment.inboxes) {
    Inbox* inbox = reader.temporary ? &log_.FindOrCreate(position.name) : log_.Find(position.name);
    absl::Status status = log_.status();
    if (inbox == nullptr) {
      status.Update(absl::NotFoundError(
          Cat("there is no inbox '", position.name, "'; a subscription that names it makes it")));
    } else if (log_.PublicUid(*inbox) == position.uid) {
      status.Update(AcknowledgeInbox(*inbox, position.acknowledged));
    }
    if (!status.ok()) return Fail(reader, status);
    Cursor& cursor = reader.cursors.emplace_back(Cursor{&reader, inbox, index});
    inbox->cursors.push_back(&cursor);
    if (cursor.active()) {
      Activate(cursor);
    } else {
      reader.unreported.push_back({index, log_.PublicUid(*inbox), false});
    }
  }
  MarkReady(reader);
}

void Dispatcher::Activate(Cursor& cursor) {
  cursor.next = cursor.inbox->acknowledged + 1;
  cursor.reader->unreported.push_back({cursor.index, log_.PublicUid(*cursor.inbox), true});
  MarkBehind(cursor);
}

void Dispatcher::Acknowledge(ConsumerId id, absl::Span<const Acknowledgement> acknowledgements) {
  Reader* reader = Find(id);
  if (reader == nullptr) return;
  for (const auto& [index, sequence] : acknowledgements) {
    const absl::Status status = AcknowledgeInbox(*reader->CursorOf(index).inbox, sequence);
    if (!status.ok()) return Fail(*reader, status);
  }
}

// It need not come from the active consumer: one that reconnects may stand behind its old stream.
absl::Status Dispatcher::AcknowledgeInbox(Inbox& inbox, uint64_t sequence) {
  if (sequence > inbox.last_sequence) {
    return InvalidArgument("cannot acknowledge notification ", sequence, " of inbox '", inbox.name,
                           "', which has had only ", inbox.last_sequence);
  }
  if (sequence > inbox.acknowledged && !inbox.cursors.empty()) {
    Cursor& cursor = *inbox.cursors.front();
    Reader& reader = *cursor.reader;
    reader.outstanding -= std::min(sequence, cursor.next - 1) - inbox.acknowledged;
    cursor.next = std::max(cursor.next, sequence + 1);
    auto kept = cursor.sent.begin();
    for (; kept != cursor.sent.end() && kept->last_sequence <= sequence; ++kept) {
      reader.outstanding_bytes -= kept->bytes;
    }
    cursor.sent.erase(cursor.sent.begin(), kept);
    MarkReady(reader);
  }
  log_.Acknowledge(inbox, sequence);
  return absl::OkStatus();
}

void Dispatcher::Wake(ConsumerId id) {
  if (Reader* reader = Find(id)) MarkReady(*reader);
}

bool Dispatcher::Detach(ConsumerId id) {
  const auto node = readers_.extract(id);
  if (node.empty()) return false;
  for (Cursor& cursor : node.mapped()->cursors) {
    Inbox& inbox = *cursor.inbox;
    const bool was_active = cursor.active();
    std::erase(inbox.cursors, &cursor);
    if (inbox.cursors.empty()) {
      InboxLog::Unload(inbox);
    } else if (was_active) {
      Activate(*inbox.cursors.front());
    }
    if (node.mapped()->temporary) log_.Delete(inbox);
  }
  return true;
}

void Dispatcher::Fail(Reader& reader, const absl::Status& status) {
  reader.sink->Fail(status);
  Detach(reader.id);
}

void Dispatcher::FailConsumersOf(const Inbox& inbox, const absl::Status& status) {
  while (!inbox.cursors.empty()) Fail(*inbox.cursors.back()->reader, status);
}

void Dispatcher::FailAll(const absl::Status& status) {
  std::vector<Reader*> all;
  all.reserve(readers_.size());
  for (const auto& [id, reader] : readers_) all.push_back(reader.get());
  for (Reader* reader : all) Fail(*reader, status);
}

void Dispatcher::MarkReady(Reader& reader) {
  if (!std::exchange(reader.ready, true)) ready_.push_back(reader.id);
}

void Dispatcher::MarkBehind(Cursor& cursor) {
  if (!std::exchange(cursor.waiting, true)) cursor.reader->behind.push_back(&cursor);
  MarkReady(*cursor.reader);
}

void Dispatcher::Enqueue(Cursor& cursor) {
  cursor.waiting = cursor.next <= cursor.inbox->last_sequence;
  if (!cursor.waiting) return;
  cursor.extent = log_.Locate(*cursor.inbox, cursor.next);
  cursor.reader->queue.emplace(cursor.extent.block, &cursor);
}

void Dispatcher::Dispatch() {
  for (Inbox* inbox : log_.TakeGrown()) MarkBehind(*inbox->cursors.front());
  for (const ConsumerId id : std::exchange(ready_, {})) {
    if (Reader* reader = Find(id)) Serve(*reader);
  }
}

void Dispatcher::Serve(Reader& reader) {
  reader.ready = false;
  if (!reader.unreported.empty()) reader.sink->Report(std::exchange(reader.unreported, {}));
  if (reader.behind.empty() && reader.queue.empty()) return;
  if (!reader.HasWindow() || !reader.sink->HasRoom()) return;
  for (Cursor* cursor : reader.behind) Enqueue(*cursor);
  reader.behind.clear();

  // Reading stored blocks is what takes time, so that too ends a consumer's turn.
  constexpr size_t kReadBytesInOneTurn = 8 << 20;
  size_t read_bytes = 0;
  encoder_.Clear();
  while (!reader.queue.empty() && reader.HasWindow() && log_.status().ok() &&
         encoder_.bytes().size() < kBatchBytes && read_bytes < kReadBytesInOneTurn) {
    if (const Block* block = PickFromNextBlock(reader)) {
      read_bytes += block->bytes().size();
      AddPicks(reader, *block);
    }
    for (Cursor* cursor : picked_cursors_) Enqueue(*cursor);
  }
  if (!encoder_.bytes().empty()) reader.sink->Send(encoder_.bytes());
  if (reader.temporary) {
    const Cursor& only = reader.cursors.front();
    AcknowledgeInbox(*only.inbox, only.next - 1).IgnoreError();  // It has had all that was sent.
  }
  if (!reader.queue.empty()) MarkReady(reader);
}

// Takes the cursors that need the earliest block out of the queue, and lists what they need of it.
// Returns the block, unless they need nothing of it.
const Block* Dispatcher::PickFromNextBlock(Reader& reader) {
  const Block* block = nullptr;
  picked_cursors_.clear();
  picks_.clear();
  const uint64_t id = reader.queue.top().first;
  const uint64_t room = reader.window.notifications - reader.outstanding;
  for (; !reader.queue.empty() && reader.queue.top().first == id; reader.queue.pop()) {
    Cursor* cursor = picked_cursors_.emplace_back(reader.queue.top().second);
    if (cursor->next > cursor->extent.last_sequence) continue;  // Acknowledged while it waited.
    if (block == nullptr) block = log_.Read(id);
    if (block == nullptr) return nullptr;
    const Block::Section* section = block->Find(cursor->inbox->uid);
    CHECK_INVARIANT(section != nullptr && section->first_sequence <= cursor->next);
    const uint64_t count = std::min(section->last_sequence() + 1 - cursor->next, room);
    for (uint64_t i = 0; i < count; ++i) {
      picks_.push_back({block->OffsetOf(*section, cursor->next + i), cursor});
    }
  }
  if (picked_cursors_.size() > 1) std::ranges::sort(picks_, {}, &Pick::offset);
  return block;
}

void Dispatcher::AddPicks(Reader& reader, const Block& block) {
  const char* last_event = nullptr;
  uint32_t event_index = 0;
  for (const auto& [offset, cursor] : picks_) {
    const size_t before = encoder_.bytes().size();
    if (!reader.HasWindow() || before >= kBatchBytes) break;
    const Block::Entry entry = block.EntryAt(offset);
    if (entry.event.data() != last_event) {
      event_index = encoder_.AddEvent(entry.event);
      last_event = entry.event.data();
    }
    encoder_.AddNotification(cursor->index, cursor->next++, event_index, entry.result);
    const size_t bytes = encoder_.bytes().size() - before;
    cursor->bytes_being_sent += bytes;
    reader.outstanding_bytes += bytes;
    ++reader.outstanding;
  }
  for (Cursor* cursor : picked_cursors_) {
    if (cursor->bytes_being_sent == 0) continue;
    cursor->sent.push_back({cursor->next - 1, std::exchange(cursor->bytes_being_sent, 0)});
  }
}

}  // namespace owlpost::notifier
