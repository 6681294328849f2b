#include "sdk/cpp/model/internal/copy_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "common/base/stable_hash.h"
#include "common/base/status.h"
#include "common/storage/keys.h"
#include "common/tracking/wire/edit_codec.h"
#include "common/tracking/wire/part_codec.h"

namespace owlpost::client {
namespace {

constexpr std::string_view kMagic = "owlpost local model 1\n";
constexpr char kEditRecord = 'E', kPartRecord = 'P';
constexpr size_t kRecordHead = 2 * storage::kOrderedNumberSize;  // The size, and the checksum.

absl::Status Failed(const char* action) {
  return absl::ErrnoToStatus(errno, Cat("cannot ", action));
}

absl::Status WriteAt(int file, std::string_view bytes, size_t& offset) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file, bytes.data(), bytes.size(), offset);
    if (written < 0) return Failed("write");
    bytes.remove_prefix(written);
    offset += written;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadAt(int file, size_t size, size_t offset) {
  std::string bytes(size, '\0');
  if (pread(file, bytes.data(), size, offset) != std::ssize(bytes)) return Failed("read");
  return bytes;
}

absl::Status WriteRecord(int file, char kind, const google::protobuf::Message& message,
                         size_t& offset) {
  std::string body(1, kind), record;
  message.AppendToString(&body);
  storage::AppendOrdered(body.size(), record);
  storage::AppendOrdered(StableHash(body), record);
  return WriteAt(file, record.append(body), offset);
}

// Empty at the end of the file, and at a record that is torn or damaged.
absl::StatusOr<std::string> ReadRecord(int file, size_t file_size, size_t& offset) {
  if (file_size - offset < kRecordHead) return "";
  ASSIGN_OR_RETURN(const std::string head, ReadAt(file, kRecordHead, offset));
  const uint64_t size = storage::ReadOrdered(head);
  if (size > file_size - offset - kRecordHead) return "";
  ASSIGN_OR_RETURN(std::string body, ReadAt(file, size, offset + kRecordHead));
  if (StableHash(body) != storage::ReadOrdered(head.substr(storage::kOrderedNumberSize))) return "";
  offset += kRecordHead + size;
  return body;
}

absl::Status WriteEdit(int file, const tracking::TrackerEdit& edit, size_t& offset) {
  if (edit.empty()) return absl::OkStatus();
  v1::TrackRequest request;
  tracking::Encode(edit, request);
  return WriteRecord(file, kEditRecord, request, offset);
}

absl::Status WriteSnapshot(int file, const Bookmark& bookmark, const Replica& replica,
                           size_t& offset) {
  RETURN_IF_ERROR(WriteAt(file, kMagic, offset));
  RETURN_IF_ERROR(WriteEdit(file, {bookmark.trackers}, offset));
  const std::shared_ptr<const Replica::View> view = replica.view();
  v1::TrackResponse part;
  std::optional<tracking::PartEncoder> encoder(std::in_place, *view->terms, part);
  absl::Status status;
  replica.ForEachTracked([&](const rdf::Quad& quad) {
    if (encoder->Add(quad, /*added=*/true)) return true;
    status = WriteRecord(file, kPartRecord, part, offset);
    part.Clear();
    encoder.emplace(*view->terms, part);
    return status.ok();
  });
  RETURN_IF_ERROR(status);
  part.set_cause(v1::UPDATE_CAUSE_SNAPSHOT);
  part.set_revision(view->knowledge.revision);
  part.set_resume_token(bookmark.resume_token);
  return WriteRecord(file, kPartRecord, part, offset);
}

// Returns false if the record makes no sense.
bool AddRecord(std::string_view record, TrackedUpdate& update) {
  const std::string_view message = record.substr(1);
  if (record[0] == kPartRecord) {
    return update.parts.emplace_back().ParseFromArray(message.data(), message.size());
  }
  v1::TrackRequest request;
  if (record[0] != kEditRecord || !request.ParseFromArray(message.data(), message.size())) {
    return false;
  }
  absl::StatusOr<tracking::TrackerEdit> edit = tracking::DecodeEdit(request);
  if (!edit.ok()) return false;
  update.edit = *std::move(edit);
  return true;
}

}  // namespace

absl::StatusOr<std::unique_ptr<CopyFile>> CopyFile::Open(const std::string& path, Replica& replica,
                                                         Bookmark& bookmark) {
  std::unique_ptr<CopyFile> file(new CopyFile(path));
  RETURN_IF_ERROR(At(path, file->Lock()));
  RETURN_IF_ERROR(At(path, file->Read(replica, bookmark)));
  return file;
}

CopyFile::~CopyFile() {
  if (file_ >= 0) close(file_);
}

absl::Status CopyFile::Lock() {
  file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file_ < 0) return Failed("open");
  const bool locked = flock(file_, LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno != EWOULDBLOCK) return Failed("lock");
  struct stat opened = {}, named = {};
  if (fstat(file_, &opened) != 0 || stat(path_.c_str(), &named) != 0) return Failed("open");
  if (!S_ISREG(opened.st_mode)) return InvalidArgument("this is not a plain file");
  // Its user may have put a new file in its place just now.
  if (!locked || opened.st_ino != named.st_ino) {
    return absl::FailedPreconditionError("another local model has this file open");
  }
  size_ = opened.st_size;
  // It is replaced by name, which must mean this file through links and changes of folder.
  std::error_code error;
  path_ = std::filesystem::canonical(path_, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot open");
  return absl::OkStatus();
}

absl::Status CopyFile::Read(Replica& replica, Bookmark& bookmark) {
  const size_t file_size = std::exchange(size_, 0);
  ASSIGN_OR_RETURN(const std::string magic, ReadAt(file_, std::min(file_size, kMagic.size()), 0));
  if (!kMagic.starts_with(magic)) {
    return InvalidArgument("this is not the copy of a local model; name another file");
  }
  TrackedUpdate update;
  for (size_t offset = magic.size();;) {
    ASSIGN_OR_RETURN(const std::string record, ReadRecord(file_, file_size, offset));
    if (record.empty() || !AddRecord(record, update)) break;
    if (update.parts.empty() || update.last().resume_token().empty()) continue;
    if (!replica.Apply(update).ok()) break;
    bookmark.MovePast(std::exchange(update, {}));
    size_ = offset;
    if (first_update_end_ == 0) first_update_end_ = offset;
  }
  saved_token_ = bookmark.resume_token;
  // What is left could otherwise be read as following what is written next.
  if (size_ < file_size && (ftruncate(file_, size_) != 0 || fdatasync(file_) != 0)) {
    return Failed("write");
  }
  return absl::OkStatus();
}

absl::Status CopyFile::Save(const TrackedUpdate& update, const Bookmark& bookmark,
                            const Replica& replica) {
  constexpr size_t kSmallLog = 1 << 20;
  constexpr absl::Duration kBetweenTries = absl::Seconds(1);
  if (bookmark.resume_token == saved_token_ && last_failure_.ok()) return absl::OkStatus();
  if (absl::Now() < next_try_) return last_failure_;
  const bool anew = !last_failure_.ok() || first_update_end_ == 0 ||
                    update.cause() == tracking::Cause::kSnapshot ||
                    size_ > 2 * first_update_end_ + kSmallLog;
  last_failure_ = At(path_, anew ? Rewrite(bookmark, replica) : Append(update));
  if (!last_failure_.ok()) next_try_ = absl::Now() + kBetweenTries;
  saved_token_ = bookmark.resume_token;
  return last_failure_;
}

// It is not synced: an update that a power cut takes is fetched again.
absl::Status CopyFile::Append(const TrackedUpdate& update) {
  RETURN_IF_ERROR(WriteEdit(file_, update.edit, size_));
  for (const auto& part : update.parts)
    RETURN_IF_ERROR(WriteRecord(file_, kPartRecord, part, size_));
  return absl::OkStatus();
}

absl::Status CopyFile::Rewrite(const Bookmark& bookmark, const Replica& replica) {
  const std::string partial = Cat(path_, ".partial");
  unlink(partial.c_str());
  struct stat old = {};
  if (fstat(file_, &old) != 0) return Failed("write");
  int file = open(partial.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, old.st_mode & 0777);
  if (file < 0) return Failed("write");
  const absl::Cleanup tidy = [&] {
    close(file);
    unlink(partial.c_str());
  };
  size_t size = 0;
  RETURN_IF_ERROR(WriteSnapshot(file, bookmark, replica, size));
  if (flock(file, LOCK_EX | LOCK_NB) != 0 || fdatasync(file) != 0 ||
      rename(partial.c_str(), path_.c_str()) != 0) {
    return Failed("write");
  }
  std::swap(file, file_);
  size_ = first_update_end_ = size;
  return absl::OkStatus();
}

}  // namespace owlpost::client
