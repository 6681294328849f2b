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

void PrintMessage(std::string_view message) {
  std::string line = "owlpost: ";
  for (const char c : message) {
    if (absl::ascii_iscntrl(c) && c != '\n' && c != '\t') {
      Append(line, "\\x", absl::Hex(c, absl::kZeroPad2));
    } else {
      line += c;
    }
  }
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

absl::Status PrintResults(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

}  // namespace owlpost::cli
