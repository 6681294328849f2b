#include "common/storage/rocksdb_store.h"

#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "common/base/status.h"

namespace owlpost::storage {
namespace {

absl::Status FromRocksDb(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  const std::string message = Cat("storage: ", status.ToString());
  if (status.IsNoSpace()) return absl::ResourceExhaustedError(message);
  if (status.IsCorruption()) return absl::DataLossError(message);
  return absl::UnavailableError(message);
}

// Compacts the keys of large deleted values, in the background, whenever enough have gathered.
// RocksDB by itself compacts only as more is written, so a drained backlog would keep its disk.
class Reclaimer {
 public:
  explicit Reclaimer(rocksdb::DB& db) : db_(db) {}
  ~Reclaimer() { db_.DisableManualCompaction(); }

  void NoteDeleted(const std::string& first, const std::string& last, size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (garbage_.bytes == 0 || first < garbage_.first) garbage_.first = first;
    garbage_.last = std::max(garbage_.last, last);
    garbage_.bytes += bytes;
    noted_.notify_one();
  }

 private:
  static constexpr size_t kWorthReclaiming = 32 << 20;

  struct Garbage {
    std::string first;
    std::string last;
    size_t bytes = 0;
  };

  void Run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (noted_.wait(lock, stop, [&] { return garbage_.bytes >= kWorthReclaiming; })) {
      const Garbage garbage = std::exchange(garbage_, {});
      lock.unlock();
      const rocksdb::Slice first(garbage.first), last(garbage.last);
      rocksdb::CompactRangeOptions options;
      options.exclusive_manual_compaction = false;
      const auto start = std::chrono::steady_clock::now();
      db_.CompactRange(options, &first, &last).PermitUncheckedError();  // Only space is at stake.
      lock.lock();
      // Each round also rewrites live values near the dead ones, so let more of those die first.
      noted_.wait_for(lock, stop, 5 * (std::chrono::steady_clock::now() - start),
                      [] { return false; });
    }
  }

  rocksdb::DB& db_;
  std::mutex mutex_;
  std::condition_variable_any noted_;
  Garbage garbage_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

// Writes share the lock, so that a new epoch begins only after the old one's writes have ended.
struct Ownership {
  std::shared_mutex mutex;
  uint64_t epoch = 0;
};

// Its keys are those of the database that start with its name and a NUL.
class RocksDbPartition final : public Partition {
 public:
  RocksDbPartition(rocksdb::DB& db, Reclaimer& reclaimer, std::string_view name,
                   Ownership& ownership)
      : db_(db), reclaimer_(reclaimer), name_(name), prefix_(name_ + '\0'), ownership_(ownership) {
    const std::unique_lock lock(ownership.mutex);
    epoch_ = ++ownership.epoch;
  }

  absl::Status Write(const WriteBatch& batch) override {
    size_t bytes = 0;
    for (const auto& operation : batch.operations()) {
      bytes += 2 * prefix_.size() + operation.key.size() + operation.value.size() + 16;
    }
    rocksdb::WriteBatch native(bytes);
    for (const auto& operation : batch.operations()) {
      RETURN_IF_ERROR(FromRocksDb(AddTo(native, operation)));
    }
    rocksdb::WriteOptions options;
    options.sync = true;
    const std::shared_lock lock(ownership_.mutex);
    if (ownership_.epoch != epoch_) {
      return absl::AbortedError(Cat("storage: '", name_, "' has a newer owner"));
    }
    RETURN_IF_ERROR(FromRocksDb(db_.Write(options, &native)));
    for (const auto& operation : batch.operations()) {
      if (operation.lasting_bytes == 0) continue;
      const std::string first = prefix_ + operation.key;
      const bool is_range = operation.kind == WriteBatch::Operation::Kind::kDropRange;
      reclaimer_.NoteDeleted(first, is_range ? EndKey(operation.value) : first,
                             operation.lasting_bytes);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const override {
    std::string value;
    const rocksdb::Status status = db_.Get({}, Cat(prefix_, key), &value);
    if (status.IsNotFound()) return std::nullopt;
    RETURN_IF_ERROR(FromRocksDb(status));
    return value;
  }

  absl::Status Scan(const KeyRange& range, Visitor visit) const override {
    const std::string end = EndKey(range.end);
    const rocksdb::Slice upper_bound(end);
    rocksdb::ReadOptions options;
    options.iterate_upper_bound = &upper_bound;
    const std::unique_ptr<rocksdb::Iterator> it(db_.NewIterator(options));
    for (it->Seek(prefix_ + range.begin); it->Valid(); it->Next()) {
      if (!visit(it->key().ToStringView().substr(prefix_.size()), it->value().ToStringView()))
        break;
    }
    return FromRocksDb(it->status());
  }

 private:
  std::string EndKey(const std::string& end) const {
    return end.empty() ? KeyRange::WithPrefix(prefix_).end : prefix_ + end;
  }

  rocksdb::Status AddTo(rocksdb::WriteBatch& native, const WriteBatch::Operation& operation) const {
    const std::string key = prefix_ + operation.key;
    switch (operation.kind) {
      case WriteBatch::Operation::Kind::kPut:
        return native.Put(key, operation.value);
      case WriteBatch::Operation::Kind::kDelete:
        return native.Delete(key);
      case WriteBatch::Operation::Kind::kDropRange:
        break;
    }
    const std::string end = EndKey(operation.value);
    return key < end ? native.DeleteRange(key, end) : rocksdb::Status::OK();
  }

  rocksdb::DB& db_;
  Reclaimer& reclaimer_;
  const std::string name_;
  const std::string prefix_;
  Ownership& ownership_;
  uint64_t epoch_;
};

// Epochs need not be stored, because RocksDB's lock file keeps every other process out.
class RocksDbStore final : public Store {
 public:
  explicit RocksDbStore(rocksdb::DB* db) : db_(db) {}

  absl::Status ScanAll(EntryVisitor visit) const override {
    rocksdb::ReadOptions options;
    options.fill_cache = false;
    const std::unique_ptr<rocksdb::Iterator> it(db_->NewIterator(options));
    for (it->SeekToFirst(); it->Valid(); it->Next()) {
      const std::string_view key = it->key().ToStringView();
      const size_t name_size = key.find('\0');
      if (!visit(key.substr(0, name_size), key.substr(name_size + 1), it->value().ToStringView())) {
        break;
      }
    }
    return FromRocksDb(it->status());
  }

 private:
  absl::StatusOr<std::unique_ptr<Partition>> Acquire(std::string_view name) override {
    const std::lock_guard lock(mutex_);
    return std::make_unique<RocksDbPartition>(*db_, reclaimer_, name, owners_[std::string(name)]);
  }

  const std::unique_ptr<rocksdb::DB> db_;
  Reclaimer reclaimer_{*db_};
  std::mutex mutex_;
  std::map<std::string, Ownership> owners_;
};

rocksdb::Options TunedOptions() {
  rocksdb::Options options;
  options.create_if_missing = true;
  options.keep_log_file_num = 4;
  // Most blocks of notifications are deleted within moments, and so never leave the memtable.
  options.write_buffer_size = 64 << 20;
  options.max_write_buffer_number = 3;
  options.compression = rocksdb::kLZ4Compression;
  options.max_open_files = 256;
  return options;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenRocksDbStore(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    return absl::FailedPreconditionError(
        Cat(folder, ": cannot make the data folder: ", error.message()));
  }
  rocksdb::DB* db = nullptr;
  // RocksDB takes any file named like "1.log" for its own, and deletes it, so it gets a subfolder.
  const rocksdb::Status status = rocksdb::DB::Open(TunedOptions(), folder + "/rocksdb", &db);
  if (status.IsIOError() && absl::StrContains(status.ToString(), "/LOCK: ") &&
      !absl::StrContains(status.ToString(), "While open")) {
    return absl::FailedPreconditionError(
        Cat(folder, ": another owlpost server is using this data folder"));
  }
  RETURN_IF_ERROR(At(folder, FromRocksDb(status)));
  return std::make_unique<RocksDbStore>(db);
}

}  // namespace owlpost::storage
