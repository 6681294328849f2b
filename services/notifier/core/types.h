#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/types/span.h"

namespace owlpost::notifier {

struct Options {
  // For a new store; afterwards the stored number holds. Each partition has a thread, and a copy of
  // every event that reaches one of its inboxes, so one is best until a core cannot keep up.
  uint32_t partitions = 1;

  // The rest are for each partition.
  size_t block_bytes = 512 << 10;
  size_t cache_bytes = 64 << 20;
  size_t cached_inboxes = 1 << 20;

  // Reaching any of these causes a checkpoint, so they bound memory and the time to restart.
  size_t recent_extents = 1 << 20;  // Or as many acknowledgements in the journal.
  size_t recent_blocks = 4096;      // Or as many records in the journal.
  size_t recent_bytes = 256 << 20;

  // A commit that acknowledges more inboxes than this uses the journal, not their own records.
  size_t most_rewritten = 256;

  // How long an acknowledgement waits for a write to share.
  absl::Duration acknowledgement_delay = absl::Milliseconds(50);

  std::function<absl::Time()> clock = absl::Now;

  // Notifier::Open() sets it to the store's RestoreMark().
  uint64_t restore_mark = 0;
};

// Called once, on any thread, perhaps before the call that takes it returns. It must not block.
using Done = std::function<void(absl::Status)>;

// Inboxes named so last only as long as their one consumer. Users' names have no control
// characters.
inline constexpr std::string_view kTemporaryPrefix = "\x01";

struct InboxSummary {
  std::string name;
  uint64_t uid = 0;
  uint64_t last_sequence = 0;
  uint64_t acknowledged = 0;
  uint32_t consumers = 0;
};

// An inbox to consume. If it still has `uid`, all up to `acknowledged` is first acknowledged.
struct Position {
  std::string name;
  uint64_t uid = 0;
  uint64_t acknowledged = 0;
};

struct Acknowledgement {
  uint32_t inbox = 0;  // Its index among the consumer's.
  uint64_t sequence = 0;
};

// How much a consumer may have been sent and not have acknowledged.
struct Window {
  uint64_t notifications = 50'000;
  uint64_t bytes = 16 << 20;
};

struct InboxState {
  uint32_t inbox = 0;  // Its index among the consumer's.
  uint64_t uid = 0;
  bool active = false;
};

// The way to one consumer. Several threads may call it, and it must never block them.
class Sink {
 public:
  virtual ~Sink() = default;

  // Once it has said no, call Consumer::Wake() when there is room again.
  virtual bool HasRoom() = 0;

  // `batch` is an encoded owlpost.v1.NotificationBatch.
  virtual void Send(std::string_view batch) = 0;

  virtual void Report(absl::Span<const InboxState> states) = 0;

  // The consumer has lost some of its inboxes, and should be closed.
  virtual void Fail(absl::Status status) = 0;
};

}  // namespace owlpost::notifier
