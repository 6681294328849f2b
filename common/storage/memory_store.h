#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "common/storage/storage.h"

namespace owlpost::storage {

// A store that lasts as long as the object, and can fail on cue. To test a restart, destroy the
// service and make another on the same store.
class MemoryStore final : public Store {
 public:
  // Whether a write that reports failure is in fact lost. A real one may be either.
  enum class Failure { kLost, kLanded };

  // Makes the `nth` write from now, counting from 1, fail with UNAVAILABLE. 0 calls that off.
  void FailWrite(int64_t nth, Failure failure = Failure::kLost);

  // Whether the failure that FailWrite() arranged is yet to come.
  bool failure_pending() const;

  // The size of all keys and values.
  size_t bytes() const;

  absl::Status ScanAll(EntryVisitor visit) const override;

 private:
  class Handle;
  struct Contents {
    uint64_t epoch = 0;
    std::map<std::string, std::string, std::less<>> entries;
  };

  absl::StatusOr<std::unique_ptr<Partition>> Acquire(std::string_view name) override;

  mutable std::mutex mutex_;
  std::map<std::string, Contents> partitions_;
  int64_t writes_until_failure_ = 0;
  Failure failure_ = Failure::kLost;
};

}  // namespace owlpost::storage
