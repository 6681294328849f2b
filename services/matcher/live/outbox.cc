#include "services/matcher/live/outbox.h"

#include <cstdlib>
#include <utility>

namespace owlpost::live {

std::optional<absl::StatusOr<Part>> Outbox::Take() {
  std::list<Change> read;  // Freed once the lock is released.
  const std::lock_guard lock(mutex_);
  if (changes_.empty()) {
    if (!failure_.ok()) return failure_;
    reader_waits_ = true;
    return std::nullopt;
  }
  const Change& change = changes_.front();
  Part part = {.revision = change.revision, .snapshot = in_snapshot_};
  auto next = next_row_.value_or(change.rows.begin());
  for (int64_t bytes = 0; next != change.rows.end() && bytes < kPartBytes;) {
    const auto& [row, count] = *next;
    (count > 0 ? part.added : part.removed).push_back(row);
    bytes += MemoryOf(row);
    if (++repeats_taken_ < std::abs(count)) continue;
    repeats_taken_ = 0;
    ++next;
  }
  next_row_ = next;
  part.last = next == change.rows.end();
  if (part.last) {
    in_snapshot_ = false;
    next_row_.reset();
    read.splice(read.end(), changes_, changes_.begin());
    if (!changes_.empty()) bytes_ -= changes_.front().rows.bytes();
  }
  return part;
}

void Outbox::Push(uint64_t revision, RowBag rows, int64_t most_unread_bytes) {
  constexpr int64_t kBytesForEachChange = 256;
  std::unique_lock lock(mutex_);
  if (changes_.size() > 1 &&
      bytes_ + std::ssize(changes_) * kBytesForEachChange > most_unread_bytes) {
    Change& last = changes_.back();
    bytes_ -= last.rows.bytes();
    last.revision = revision;
    if (last.rows.bytes() < rows.bytes()) std::swap(last.rows, rows);
    last.rows.AddAll(rows);
    bytes_ += last.rows.bytes();
  } else {
    if (!changes_.empty()) bytes_ += rows.bytes();
    changes_.push_back({revision, std::move(rows)});
  }
  Wake(lock);
}

void Outbox::PushProgress(uint64_t revision) {
  std::unique_lock lock(mutex_);
  if (!changes_.empty()) return;
  changes_.push_back({revision});
  Wake(lock);
}

void Outbox::Fail(absl::Status failure) {
  std::unique_lock lock(mutex_);
  failure_.Update(std::move(failure));
  Wake(lock);
}

void Outbox::Wake(std::unique_lock<std::mutex>& lock) {
  if (!std::exchange(reader_waits_, false)) return;
  lock.unlock();
  wake_();
}

}  // namespace owlpost::live
