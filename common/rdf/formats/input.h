#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace owlpost::rdf {

// A stream of bytes, such as a file or a pipe.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Waits for at least one byte and returns how many it stored, or 0 at the end.
  virtual absl::StatusOr<size_t> Read(char* buffer, size_t capacity) = 0;

  // Whether Read() would have to wait for a writer.
  virtual bool WouldWait() { return false; }
};

// The bytes of one document, to be read once. The text or the source must outlive it.
class Input {
 public:
  // The most that is ever held at once: one line, or a whole RDF/XML or JSON-LD document.
  static constexpr size_t kMaxHeldBytes = size_t{1} << 30;

  Input(std::string_view text) : unread_(text) {}
  Input(const std::string& text) : unread_(text) {}
  Input(const char* text) : unread_(text) {}
  Input(ByteSource& source) : source_(&source) {}

  // Returns one or more whole lines, valid until the next call, or nothing at the end. Only the
  // input's last line may lack its line feed. A byte order mark is left out.
  absl::StatusOr<std::string_view> NextLines();

  // Instead of NextLines(): returns the next line that is not blank, with no line feed, or nothing
  // at the end. It calls `before_wait` whenever it has to wait for a writer.
  absl::StatusOr<std::string_view> NextFilledLine(
      absl::FunctionRef<absl::Status()> before_wait = absl::OkStatus);
  size_t line_number() const { return line_number_; }

  // Returns all that is left, as it is.
  absl::StatusOr<std::string_view> Rest();

  // Takes in what has already arrived, and returns whether the next line is still to come.
  bool WouldWait();

 private:
  bool HasLine();
  void Fill();

  ByteSource* source_ = nullptr;  // Null once it has ended or failed.
  absl::Status error_;
  std::string buffer_;
  std::string_view unread_;
  size_t searched_ = 0;  // So much of `unread_` holds no line feed.
  bool started_ = false;
  std::string_view lines_;  // Those that NextFilledLine() has in hand.
  size_t line_number_ = 0;
};

}  // namespace owlpost::rdf
