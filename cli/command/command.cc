#include "cli/command/command.h"

#include <cerrno>
#include <cstdio>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"

namespace owlpost::cli {

absl::Status UsageError(std::string_view message) {
  absl::Status status = InvalidArgument(message);
  status.SetPayload(kUsageErrorPayload, absl::Cord());
  return status;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Harmless(std::string_view message) {
  std::string line;
  for (const char c : message) {
    if (absl::ascii_iscntrl(c) && c != '\n' && c != '\t') {
      Append(line, "\\x", absl::Hex(c, absl::kZeroPad2));
    } else {
      line += c;
    }
  }
  return line;
}

void PrintMessage(std::string_view message) {
  const std::string line = Cat("owlpost: ", Harmless(message), "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

absl::Status PrintResults(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

}  // namespace owlpost::cli
