#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace owlpost::storage {

// The keys from `begin` up to, but not including, `end`, compared as unsigned bytes. An empty `end`
// means no upper bound.
struct KeyRange {
  static KeyRange WithPrefix(std::string_view prefix);

  std::string begin;
  std::string end;
};

// Changes to one partition, which take effect in order, and all or not at all.
class WriteBatch {
 public:
  struct Operation {
    enum class Kind { kPut, kDelete, kDropRange };

    Kind kind;
    std::string key;    // For kDropRange, the range's beginning.
    std::string value;  // For kDropRange, its end.
    size_t lasting_bytes = 0;
  };

  void Put(std::string key, std::string value) {
    operations_.push_back({Operation::Kind::kPut, std::move(key), std::move(value)});
  }

  // `lasting_bytes` is the size of a large value that was stored a while ago. It prompts the store
  // to give that space back, which it would otherwise put off until much more is written.
  void Delete(std::string key, size_t lasting_bytes = 0) {
    operations_.push_back({Operation::Kind::kDelete, std::move(key), {}, lasting_bytes});
  }

  // Costs the same however many keys it removes, but slows reads a little: Delete() a few keys.
  // `lasting_bytes` is as for Delete().
  void DropRange(KeyRange range, size_t lasting_bytes = 0) {
    operations_.push_back(
        {Operation::Kind::kDropRange, std::move(range.begin), std::move(range.end), lasting_bytes});
  }

  void Append(WriteBatch later) {
    for (Operation& operation : later.operations_) operations_.push_back(std::move(operation));
  }

  bool empty() const { return operations_.empty(); }
  const std::vector<Operation>& operations() const { return operations_; }

 private:
  std::vector<Operation> operations_;
};

// One owner's hold on a named, ordered map of keys to values. Thread-safe.
class Partition {
 public:
  // Returns whether to go on. The views last until it returns, and it must not call the partition.
  using Visitor = absl::FunctionRef<bool(std::string_view key, std::string_view value)>;

  virtual ~Partition() = default;

  // Returns once `batch` is synced. ABORTED means that the partition has a newer owner, and that
  // nothing was written. After any other error the batch may have landed or not, but never in part.
  virtual absl::Status Write(const WriteBatch& batch) = 0;

  virtual absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const = 0;

  // Visits `range` in ascending order, as it was at one moment.
  virtual absl::Status Scan(const KeyRange& range, Visitor visit) const = 0;
};

// All that a service keeps durably. Thread-safe. It must outlive its partitions.
class Store {
 public:
  // Returns whether to go on. The views last until it returns.
  using EntryVisitor = absl::FunctionRef<bool(std::string_view partition, std::string_view key,
                                              std::string_view value)>;

  // Holds what is known of the last restore, and is no part of a backup.
  static constexpr std::string_view kRestorePartition = "#restore";

  virtual ~Store() = default;

  // Becomes the owner of the partition `name`, which starts empty, in a new epoch: from now on its
  // earlier owners can write nothing.
  //
  // `format` is the version, from 1, of the layout of keys and values that the caller writes. It is
  // recorded, and a partition in a newer format is refused with FAILED_PRECONDITION.
  absl::StatusOr<std::unique_ptr<Partition>> Open(std::string_view name, uint32_t format);

  // Visits every partition as it was at one moment, without holding up their writers.
  virtual absl::Status ScanAll(EntryVisitor visit) const = 0;

  // A restore takes a store back in time, so numbers that it had given out are given out again.
  // This is 0 if there has been none, and otherwise a random number below 2^52 that each one draws
  // anew.
  absl::StatusOr<uint64_t> RestoreMark();

 private:
  friend class Restoration;

  struct RestoreRecord {
    bool unfinished = false;
    uint64_t mark = 0;
  };

  absl::StatusOr<RestoreRecord> ReadRestoreRecord();
  absl::Status WriteRestoreRecord(const RestoreRecord& record);

  virtual absl::StatusOr<std::unique_ptr<Partition>> Acquire(std::string_view name) = 0;
};

}  // namespace owlpost::storage
