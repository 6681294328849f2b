#include "cli/io/file_source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::cli {
namespace {

std::filesystem::path WithoutGzip(const std::filesystem::path& path) {
  return absl::AsciiStrToLower(path.extension().string()) == ".gz" ? path.stem() : path;
}

absl::Status CannotRead(int error) {
  const auto code =
      error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument;
  return {code, Cat("cannot read it: ", std::generic_category().message(error))};
}

// The size of a regular file, or 0 for anything else.
size_t SizeOf(int descriptor) {
  struct stat facts = {};
  return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : 0;
}

}  // namespace

std::string DisplayName(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string BaseOfFile(const std::string& path, const std::string& flag) {
  return flag.empty() ? rdf::FileIri(path) : flag;
}

std::string ExtensionOf(const std::string& path) {
  return absl::AsciiStrToLower(WithoutGzip(path).extension().string()).erase(0, 1);
}

std::string StemOf(const std::string& path) { return WithoutGzip(path).stem(); }

absl::StatusOr<std::unique_ptr<FileSource>> FileSource::Open(const std::string& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    return InvalidArgument("it is a folder; name the files in it");
  }
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return CannotRead(errno);
  return std::make_unique<FileSource>(descriptor, path);
}

FileSource::FileSource(int descriptor, const std::string& path)
    : descriptor_(descriptor), progress_(DisplayName(path), SizeOf(descriptor)) {
  if (SizeOf(descriptor) > 0) file_ = gzdopen(descriptor, "rb");
}

FileSource::~FileSource() {
  if (file_ != nullptr) {
    gzclose(file_);
  } else {
    close(descriptor_);
  }
}

absl::StatusOr<size_t> FileSource::Read(char* buffer, size_t capacity) {
  if (!peeked_.empty()) {
    const size_t count = peeked_.copy(buffer, capacity);
    peeked_.erase(0, count);
    return count;
  }
  return file_ != nullptr ? ReadFile(buffer, capacity) : ReadPipe(buffer, capacity);
}

absl::StatusOr<size_t> FileSource::ReadFile(char* buffer, size_t capacity) {
  const int count = gzread(file_, buffer, std::min<size_t>(capacity, 1 << 20));
  if (count > 0) {
    if (progress_.IsDue()) progress_.Show(gzoffset(file_));
    return count;
  }
  progress_.Hide();
  int error = Z_OK;
  gzerror(file_, &error);
  if (error == Z_OK) return 0;
  if (error == Z_ERRNO) return CannotRead(errno);
  return InvalidArgument("the gzip data is ", error == Z_BUF_ERROR ? "cut off" : "damaged");
}

absl::StatusOr<size_t> FileSource::ReadPipe(char* buffer, size_t capacity) {
  ssize_t count = 0;
  while ((count = read(descriptor_, buffer, capacity)) < 0) {
    if (errno != EINTR && errno != EAGAIN) return CannotRead(errno);
    pollfd readable = {descriptor_, POLLIN};
    poll(&readable, 1, -1);
  }
  if (piped_bytes_ == 0 && std::string_view(buffer, count).starts_with("\x1F\x8B")) {
    return InvalidArgument("it is gzip; pipe it through gunzip");
  }
  piped_bytes_ += count;
  return count;
}

bool FileSource::WouldWait() {
  pollfd readable = {descriptor_, POLLIN};
  return file_ == nullptr && peeked_.empty() && poll(&readable, 1, 0) == 0;
}

bool FileSource::IsEmptyFile() const {
  struct stat facts = {};
  return fstat(descriptor_, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size == 0;
}

absl::StatusOr<std::string_view> FileSource::Peek() {
  std::string head(4096, '\0');
  ASSIGN_OR_RETURN(const size_t count, Read(head.data(), head.size()));
  return peeked_ = head.substr(0, count);
}

}  // namespace owlpost::cli
