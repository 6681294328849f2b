#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "sdk/cpp/model/internal/replica.h"

namespace owlpost::client {

// A local model's copy on disk: a log of its updates, in the format of docs/tracking.md. Whatever a
// crash leaves of it reads as the model at some earlier update, which the stream resumes from.
// Not thread-safe.
class CopyFile {
 public:
  // Makes the file, or reads it into an empty `replica` and `bookmark`. It refuses a file that is
  // in use, or that has anything else in it.
  static absl::StatusOr<std::unique_ptr<CopyFile>> Open(const std::string& path, Replica& replica,
                                                        Bookmark& bookmark);
  ~CopyFile();

  // Notes an update that has led to `replica` and `bookmark`. After a failure the file stays at an
  // earlier update, until a later call can write it anew.
  absl::Status Save(const TrackedUpdate& update, const Bookmark& bookmark, const Replica& replica);

 private:
  explicit CopyFile(std::string path) : path_(std::move(path)) {}

  absl::Status Lock();
  absl::Status Read(Replica& replica, Bookmark& bookmark);
  absl::Status Append(const TrackedUpdate& update);
  absl::Status Rewrite(const Bookmark& bookmark, const Replica& replica);

  std::string path_;
  int file_ = -1;
  size_t size_ = 0;
  size_t first_update_end_ = 0;  // 0 if there is none.
  std::string saved_token_;
  absl::Status last_failure_;
  absl::Time next_try_ = absl::InfinitePast();
};

}  // namespace owlpost::client
