#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/notification/codec.h"
#include "services/notifier/core/inbox_log.h"
#include "services/notifier/core/types.h"

namespace owlpost::notifier {

using ConsumerId = uint64_t;

// What one consumer wants of one partition.
struct Attachment {
  struct Wanted {
    uint32_t index;  // Among all the consumer's inboxes. They are in this order.
    Position position;
  };

  ConsumerId id = 0;
  std::shared_ptr<Sink> sink;
  std::vector<Wanted> inboxes;
  Window window;
  // The inbox is made now and deleted at the end, and sending a notification acknowledges it.
  bool temporary = false;
};

// Sends the notifications of one log to its consumers, as their windows and sinks allow. A consumer
// gets those of all its inboxes in the order of the log. Nothing is queued for a consumer: it has
// only a position in each inbox. Not thread-safe.
class Dispatcher {
 public:
  explicit Dispatcher(InboxLog& log);
  ~Dispatcher();

  // A consumer that asks for something wrong is failed and detached. Those that take an id do
  // nothing if it is not attached.
  void Attach(const Attachment& attachment);
  void Acknowledge(ConsumerId id, absl::Span<const Acknowledgement> acknowledgements);
  void Wake(ConsumerId id);
  bool Detach(ConsumerId id);  // Returns whether it was attached.

  void FailConsumersOf(const Inbox& inbox, const absl::Status& status);
  void FailAll(const absl::Status& status);

  // Sends one batch to each consumer that can take one. All that the log holds must be committed.
  void Dispatch();
  bool has_work() const { return !ready_.empty(); }

 private:
  friend struct Cursor;
  struct Reader;
  struct Pick {
    uint32_t offset;
    Cursor* cursor;
  };

  Reader* Find(ConsumerId id);
  void Fail(Reader& reader, const absl::Status& status);
  absl::Status AcknowledgeInbox(Inbox& inbox, uint64_t sequence);
  void Activate(Cursor& cursor);
  void MarkReady(Reader& reader);
  void MarkBehind(Cursor& cursor);
  void Enqueue(Cursor& cursor);
  void Serve(Reader& reader);
  const Block* PickFromNextBlock(Reader& reader);
  void AddPicks(Reader& reader, const Block& block);

  InboxLog& log_;
  absl::flat_hash_map<ConsumerId, std::unique_ptr<Reader>> readers_;
  std::vector<ConsumerId> ready_;

  // Scratch memory.
  notification::BatchEncoder encoder_;
  std::vector<Cursor*> picked_cursors_;
  std::vector<Pick> picks_;
};

}  // namespace owlpost::notifier
