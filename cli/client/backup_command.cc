#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"

namespace owlpost::cli {
namespace {

struct BackupFlags {
  std::string path;
  ServerFlag server;
};

absl::Status UnlessWritten(bool succeeded, const std::string& path) {
  if (succeeded) return absl::OkStatus();
  return absl::FailedPreconditionError(Cat(path, ": cannot write: ", std::strerror(errno)));
}

bool SyncFolderOf(const std::string& path) {
  const int folder = open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY);
  const absl::Cleanup closing = [folder] { close(folder); };
  return folder >= 0 && fsync(folder) == 0;
}

// An earlier backup at `path` stays until the new one is whole and synced.
absl::Status BackUpToFile(const client::Client& client, const std::string& path) {
  std::error_code unknown;
  const std::filesystem::file_status old = std::filesystem::status(path, unknown);
  if (exists(old) && !is_regular_file(old)) {
    return InvalidArgument(path, ": not a regular file; give - to write to standard output");
  }
  std::string partial = path + ".partial-XXXXXX";
  const int descriptor = mkstemp(partial.data());  // Only its owner may read it.
  RETURN_IF_ERROR(UnlessWritten(descriptor >= 0, path));
  std::FILE* file = fdopen(descriptor, "wb");
  CHECK_INVARIANT(file != nullptr);
  const absl::Cleanup tidying = [&] {
    std::fclose(file);
    std::remove(partial.c_str());
  };
  uint64_t bytes = 0;
  RETURN_IF_ERROR(client.Backup([&](std::string_view piece) {
    bytes += piece.size();
    return UnlessWritten(std::fwrite(piece.data(), 1, piece.size(), file) == piece.size(), path);
  }));
  RETURN_IF_ERROR(UnlessWritten(std::fflush(file) == 0 && fsync(descriptor) == 0 &&
                                    std::rename(partial.c_str(), path.c_str()) == 0 &&
                                    SyncFolderOf(path),
                                path));
  PrintMessage(Cat("wrote a backup of ", Counted(bytes, "byte"), " to ", path));
  return absl::OkStatus();
}

absl::Status RunBackup(const BackupFlags& flags) {
  if (flags.path == "-" && isatty(STDOUT_FILENO) != 0) {
    return UsageError("a backup is not text; name a file, or redirect standard output");
  }
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  return flags.path == "-" ? client.Backup(PrintResults) : BackUpToFile(client, flags.path);
}

}  // namespace

Command BackupCommand() {
  auto flags = std::make_shared<BackupFlags>();
  return {.name = "backup",
          .summary = "Copy all that a running server holds to a file",
          .example = "owlpost backup monday.backup",
          .options = flags->server.After({{.name = "FILE",
                                           .target = &flags->path,
                                           .help = "The file to write, or - for standard output",
                                           .required = true}}),
          .run = [flags] { return RunBackup(*flags); }};
}

}  // namespace owlpost::cli
