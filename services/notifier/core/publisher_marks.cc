#include "services/notifier/core/publisher_marks.h"

#include <algorithm>

#include "common/base/status.h"
#include "services/notifier/core/records.h"

namespace owlpost::notifier {
namespace {

constexpr absl::Duration kMarkLifetime = absl::Seconds(24 * 60 * 60 + 1);  // Times are rounded.
constexpr absl::Duration kSweepInterval = absl::Hours(1);
constexpr int kMarksSweptAtOnce = 1024;
constexpr size_t kCachedMarks = 1 << 16;

}  // namespace

absl::Status PublisherMarks::Mark::Decode(std::string_view bytes) {
  return DecodeNumbers(bytes, {&sequence, &unix_seconds});
}

bool PublisherMarks::Mark::Expired(absl::Time now) const {
  return now > absl::FromUnixSeconds(static_cast<int64_t>(unix_seconds)) + kMarkLifetime;
}

absl::StatusOr<uint64_t> PublisherMarks::Raise(std::string_view publisher, uint64_t sequence,
                                               absl::Time now) {
  const auto [it, is_new] = cached_.try_emplace(Cat(kPublisherPrefix, publisher));
  Mark& mark = it->second;
  if (is_new) {
    ASSIGN_OR_RETURN(const std::optional<std::string> stored, partition_.Get(it->first));
    if (stored) RETURN_IF_ERROR(mark.Decode(*stored));
  }
  const uint64_t before = mark.Expired(now) ? 0 : mark.sequence;
  if (!mark.raised) raised_.push_back(it->first);
  mark = {std::max(before, sequence), static_cast<uint64_t>(absl::ToUnixSeconds(now)), true};
  return before;
}

absl::Status PublisherMarks::Flush(absl::Time now, storage::WriteBatch& batch) {
  // The sweep goes first, so that a mark that has expired and been raised anew survives.
  if (now >= next_sweep_) RETURN_IF_ERROR(Sweep(now, batch));
  for (std::string& key : raised_) {
    Mark& mark = cached_[key];
    mark.raised = false;
    batch.Put(std::move(key), EncodeNumbers({mark.sequence, mark.unix_seconds}));
  }
  raised_.clear();
  if (cached_.size() > kCachedMarks) cached_.clear();
  return absl::OkStatus();
}

absl::Status PublisherMarks::Sweep(absl::Time now, storage::WriteBatch& batch) {
  storage::KeyRange range = storage::KeyRange::WithPrefix(kPublisherPrefix);
  if (!sweep_from_.empty()) range.begin = std::exchange(sweep_from_, "");
  int seen = 0;
  RETURN_IF_ERROR(partition_.Scan(range, [&](std::string_view key, std::string_view value) {
    if (++seen > kMarksSweptAtOnce) {
      sweep_from_ = key;
      return false;
    }
    if (Mark mark; mark.Decode(value).ok() && mark.Expired(now)) batch.Delete(std::string(key));
    return true;
  }));
  if (sweep_from_.empty()) next_sweep_ = now + kSweepInterval;
  return absl::OkStatus();
}

}  // namespace owlpost::notifier
