#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/live/rows.h"

namespace owlpost::live {

// A part of one change to a query's rows. The first change is the snapshot, and adds all its rows.
// A later one with no rows reports progress.
struct Part {
  uint64_t revision = 0;
  bool snapshot = false;
  bool last = false;
  std::vector<Row> added;
  std::vector<Row> removed;
};

// The changes that one client has yet to read. It never makes the writer wait: once they take too
// much memory, further ones are folded into the last, which is bounded by the query's rows.
//
// Thread-safe.
class Outbox {
 public:
  static constexpr int64_t kPartBytes = 1 << 20;

  // After Take() has found nothing, `wake` is called once when there is more. It must not wait.
  explicit Outbox(std::function<void()> wake = [] {}) : wake_(std::move(wake)) {}

  // The next part, or the failure that ended the query, or nothing yet.
  std::optional<absl::StatusOr<Part>> Take();

  // The rest are for the query.
  void Push(uint64_t revision, RowBag rows, int64_t most_unread_bytes);
  void PushProgress(uint64_t revision);  // Does nothing if there is anything else to read.
  void Fail(absl::Status failure);

 private:
  struct Change {
    uint64_t revision;
    RowBag rows;
  };

  void Wake(std::unique_lock<std::mutex>& lock);

  const std::function<void()> wake_;
  std::mutex mutex_;
  std::list<Change> changes_;  // The first never changes, as it may be half read.
  int64_t bytes_ = 0;          // Of those after the first.
  absl::Status failure_;
  bool reader_waits_ = false;

  // How far the reader is.
  bool in_snapshot_ = true;
  std::optional<RowBag::Counts::const_iterator> next_row_;
  int64_t repeats_taken_ = 0;
};

}  // namespace owlpost::live
