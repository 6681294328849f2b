#include "common/storage/memory_store.h"

#include "common/base/status.h"

namespace owlpost::storage {

class MemoryStore::Handle final : public Partition {
 public:
  Handle(MemoryStore& store, std::string_view name, Contents& contents)
      : store_(store), name_(name), contents_(contents), epoch_(++contents.epoch) {}

  absl::Status Write(const WriteBatch& batch) override {
    const std::lock_guard lock(store_.mutex_);
    if (contents_.epoch != epoch_) {
      return absl::AbortedError(Cat("storage: '", name_, "' has a newer owner"));
    }
    const bool fails = store_.writes_until_failure_ == 1;
    if (store_.writes_until_failure_ > 0) --store_.writes_until_failure_;
    if (!fails || store_.failure_ == Failure::kLanded) {
      for (const auto& operation : batch.operations()) Apply(operation);
    }
    return fails ? absl::UnavailableError("storage: the write was set to fail") : absl::OkStatus();
  }

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const override {
    const std::lock_guard lock(store_.mutex_);
    const auto it = contents_.entries.find(key);
    if (it == contents_.entries.end()) return std::nullopt;
    return it->second;
  }

  absl::Status Scan(const KeyRange& range, Visitor visit) const override {
    const std::lock_guard lock(store_.mutex_);
    auto it = contents_.entries.lower_bound(range.begin);
    while (IsBefore(it, range.end) && visit(it->first, it->second)) ++it;
    return absl::OkStatus();
  }

 private:
  bool IsBefore(decltype(Contents::entries)::const_iterator it, const std::string& end) const {
    return it != contents_.entries.end() && (end.empty() || it->first < end);
  }

  void Apply(const WriteBatch::Operation& operation) {
    auto& entries = contents_.entries;
    switch (operation.kind) {
      case WriteBatch::Operation::Kind::kPut:
        entries[operation.key] = operation.value;
        break;
      case WriteBatch::Operation::Kind::kDelete:
        entries.erase(operation.key);
        break;
      case WriteBatch::Operation::Kind::kDropRange:
        for (auto it = entries.lower_bound(operation.key); IsBefore(it, operation.value);) {
          it = entries.erase(it);
        }
    }
  }

  MemoryStore& store_;
  const std::string name_;
  Contents& contents_;
  const uint64_t epoch_;
};

void MemoryStore::FailWrite(int64_t nth, Failure failure) {
  const std::lock_guard lock(mutex_);
  writes_until_failure_ = nth;
  failure_ = failure;
}

bool MemoryStore::failure_pending() const {
  const std::lock_guard lock(mutex_);
  return writes_until_failure_ > 0;
}

size_t MemoryStore::bytes() const {
  const std::lock_guard lock(mutex_);
  size_t total = 0;
  for (const auto& [name, contents] : partitions_) {
    for (const auto& [key, value] : contents.entries) total += key.size() + value.size();
  }
  return total;
}

absl::Status MemoryStore::ScanAll(EntryVisitor visit) const {
  std::unique_lock lock(mutex_);
  const std::map<std::string, Contents> copy = partitions_;
  lock.unlock();
  for (const auto& [name, contents] : copy) {
    for (const auto& [key, value] : contents.entries) {
      if (!visit(name, key, value)) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Partition>> MemoryStore::Acquire(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return std::make_unique<Handle>(*this, name, partitions_[std::string(name)]);
}

}  // namespace owlpost::storage
