#include "common/storage/backup.h"

#include <zlib.h>

#include <map>
#include <set>
#include <string>

#include "absl/strings/numbers.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/storage/keys.h"

namespace owlpost::storage {
namespace {

constexpr std::string_view kBackupMagic = "owlpost backup ";
constexpr uint32_t kBackupFormat = 1;
constexpr size_t kFrameBytes = size_t{1} << 20;

// Each frame's checksum goes on from the last one's, so none can be lost, repeated or moved.
uint64_t ExtendChecksum(uint64_t checksum, std::string_view bytes) {
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void AppendSized(std::string_view bytes, std::string& out) {
  AppendOrdered(bytes.size(), out);
  out.append(bytes);
}

bool TakeSized(std::string_view& from, std::string_view& bytes) {
  if (from.size() < kOrderedNumberSize || ReadOrdered(from) > from.size() - kOrderedNumberSize) {
    return false;
  }
  bytes = from.substr(kOrderedNumberSize, ReadOrdered(from));
  from.remove_prefix(kOrderedNumberSize + bytes.size());
  return true;
}

class FrameReader {
 public:
  explicit FrameReader(std::istream& file) : file_(file) {}

  absl::Status ReadFirstLine() {
    std::string line;
    for (char c = 0; line.size() < 64 && file_.get(c) && c != '\n';) line.push_back(c);
    uint32_t format = 0;
    if (!line.starts_with(kBackupMagic) ||
        !absl::SimpleAtoi(line.substr(kBackupMagic.size()), &format)) {
      return absl::DataLossError("this is not an owlpost backup");
    }
    if (format > kBackupFormat) {
      return absl::FailedPreconditionError(
          Cat("the backup is in format ", format, ", but this owlpost reads up to format ",
              kBackupFormat, "; run the newer owlpost that wrote it"));
    }
    checksum_ = ExtendChecksum(0, line + '\n');
    offset_ = line.size() + 1;
    return absl::OkStatus();
  }

  // The last frame is empty.
  absl::Status Read(std::string& entries) {
    frame_offset_ = offset_;
    std::string size, checksum;
    RETURN_IF_ERROR(ReadBytes(kOrderedNumberSize, size));
    RETURN_IF_ERROR(ReadBytes(ReadOrdered(size), entries));
    RETURN_IF_ERROR(ReadBytes(kOrderedNumberSize, checksum));
    checksum_ = ExtendChecksum(ExtendChecksum(checksum_, size), entries);
    const bool has_excess = entries.empty() && file_.peek() != std::istream::traits_type::eof();
    return checksum_ != ReadOrdered(checksum) || has_excess ? Damage() : absl::OkStatus();
  }

  absl::Status Damage() const {
    return absl::DataLossError(Cat("the backup is damaged after byte ", frame_offset_));
  }

 private:
  // In steps, so that a damaged size cannot ask for more memory than the file has bytes.
  absl::Status ReadBytes(uint64_t count, std::string& bytes) {
    for (bytes.clear(); bytes.size() < count;) {
      const size_t step = std::min<uint64_t>(count - bytes.size(), kFrameBytes);
      bytes.resize(bytes.size() + step);
      file_.read(&bytes[bytes.size() - step], static_cast<std::streamsize>(step));
      offset_ += file_.gcount();
      if (!file_) return absl::DataLossError(Cat("the backup is cut off at byte ", offset_));
    }
    return absl::OkStatus();
  }

  std::istream& file_;
  uint64_t checksum_ = 0;
  uint64_t offset_ = 0;
  uint64_t frame_offset_ = 0;
};

}  // namespace

// Writes partitions as they were, with no regard for their formats.
class Restoration {
 public:
  explicit Restoration(Store& store) : store_(store) {}

  absl::Status Run(FrameReader& frames) {
    ASSIGN_OR_RETURN(const std::set<std::string> used, UsedPartitions());
    ASSIGN_OR_RETURN(const Store::RestoreRecord before, store_.ReadRestoreRecord());
    if (!used.empty() && !before.unfinished) {
      return absl::FailedPreconditionError("the store already has data; restore into a new one");
    }
    RETURN_IF_ERROR(store_.WriteRestoreRecord({.unfinished = true}));
    RETURN_IF_ERROR(Wipe());
    absl::Status copied = Copy(frames);
    if (copied.ok()) return store_.WriteRestoreRecord({.mark = (RandomNumber() >> 12) | 1});
    if (Wipe().ok()) store_.WriteRestoreRecord({}).IgnoreError();
    return copied;
  }

 private:
  absl::StatusOr<std::set<std::string>> UsedPartitions() const {
    std::set<std::string> names;
    RETURN_IF_ERROR(store_.ScanAll([&](std::string_view name, std::string_view, std::string_view) {
      if (name != Store::kRestorePartition) names.emplace(name);
      return true;
    }));
    return names;
  }

  absl::Status Wipe() {
    ASSIGN_OR_RETURN(const std::set<std::string> used, UsedPartitions());
    WriteBatch everything;
    everything.DropRange({});
    for (const std::string& name : used) RETURN_IF_ERROR(Write(name, everything));
    return absl::OkStatus();
  }

  absl::Status Copy(FrameReader& frames) {
    std::string frame;
    do {
      RETURN_IF_ERROR(frames.Read(frame));
      std::map<std::string_view, WriteBatch> batches;
      for (std::string_view rest = frame, name, key, value; !rest.empty();) {
        if (!TakeSized(rest, name) || !TakeSized(rest, key) || !TakeSized(rest, value)) {
          return frames.Damage();
        }
        batches[name].Put(std::string(key), std::string(value));
      }
      for (const auto& [name, batch] : batches) RETURN_IF_ERROR(Write(name, batch));
    } while (!frame.empty());
    return absl::OkStatus();
  }

  absl::Status Write(std::string_view name, const WriteBatch& batch) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Partition> partition, store_.Acquire(name));
    return partition->Write(batch);
  }

  Store& store_;
};

absl::Status WriteBackup(const Store& store,
                         absl::FunctionRef<absl::Status(std::string_view)> write) {
  const std::string first_line = Cat(kBackupMagic, kBackupFormat, "\n");
  uint64_t checksum = ExtendChecksum(0, first_line);
  absl::Status written = write(first_line);
  std::string entries, frame;
  const auto end_frame = [&] {
    frame.clear();
    AppendSized(entries, frame);
    entries.clear();
    checksum = ExtendChecksum(checksum, frame);
    AppendOrdered(checksum, frame);
    for (size_t at = 0; written.ok() && at < frame.size(); at += kFrameBytes) {
      written = write(std::string_view(frame).substr(at, kFrameBytes));
    }
  };
  RETURN_IF_ERROR(
      store.ScanAll([&](std::string_view name, std::string_view key, std::string_view value) {
        if (name == Store::kRestorePartition) return true;
        for (const std::string_view field : {name, key, value}) AppendSized(field, entries);
        if (entries.size() >= kFrameBytes) end_frame();
        return written.ok();
      }));
  if (!entries.empty()) end_frame();
  end_frame();
  return written;
}

absl::Status RestoreBackup(std::istream& file, Store& store) {
  FrameReader frames(file);
  RETURN_IF_ERROR(frames.ReadFirstLine());
  return Restoration(store).Run(frames);
}

}  // namespace owlpost::storage
