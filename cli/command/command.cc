#include "cli/command/command.h"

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

}  // namespace owlpost::cli
