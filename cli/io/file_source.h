#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "cli/io/progress.h"
#include "common/rdf/formats/input.h"

struct gzFile_s;

namespace owlpost::cli {

// How messages name a path.
std::string DisplayName(const std::string& path);

// `flag` if that is set, or else the file's own IRI. Standard input counts as a file named "-".
std::string BaseOfFile(const std::string& path, const std::string& flag);

// The extension in lower case, with no dot and with any ".gz" left out, and what comes before it.
std::string ExtensionOf(const std::string& path);
std::string StemOf(const std::string& path);

// The bytes of a file, a pipe or standard input ("-"). A gzip file is unpacked. Errors do not name
// the path.
class FileSource : public rdf::ByteSource {
 public:
  static absl::StatusOr<std::unique_ptr<FileSource>> Open(const std::string& path);

  FileSource(int descriptor, const std::string& path);
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override;

  absl::StatusOr<size_t> Read(char* buffer, size_t capacity) override;
  bool WouldWait() override;

  bool IsEmptyFile() const;

  // The first few thousand bytes, which Read() will still give. Call it before Read().
  absl::StatusOr<std::string_view> Peek();

  // Takes the progress line off the terminal, before something else is written there.
  void HideProgress() { progress_.Hide(); }

 private:
  absl::StatusOr<size_t> ReadFile(char* buffer, size_t capacity);
  absl::StatusOr<size_t> ReadPipe(char* buffer, size_t capacity);

  const int descriptor_;
  gzFile_s* file_ = nullptr;  // Null for a pipe, as zlib would wait to fill its buffer.
  size_t piped_bytes_ = 0;
  std::string peeked_;
  Progress progress_;
};

}  // namespace owlpost::cli
