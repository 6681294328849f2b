#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "cli/serve/serve.h"
#include "common/storage/backup.h"
#include "common/storage/rocksdb_store.h"

namespace owlpost::cli {
namespace {

struct RestoreFlags {
  std::string path;
  std::string data = kDefaultDataFolder;
};

absl::Status RestoreInto(std::istream& file, const RestoreFlags& flags) {
  ASSIGN_OR_RETURN(const auto store, storage::OpenRocksDbStore(flags.data));
  return At(Cat("cannot restore ", flags.path == "-" ? "standard input" : flags.path, " into ",
                flags.data),
            storage::RestoreBackup(file, *store));
}

absl::Status RunRestore(const RestoreFlags& flags) {
  std::ifstream file;
  if (flags.path != "-") {
    file.open(flags.path, std::ios::binary);
    if (!file) return absl::NotFoundError(Cat(flags.path, ": cannot open: ", std::strerror(errno)));
  }
  std::error_code ignored;
  const bool is_new = std::filesystem::create_directories(flags.data, ignored);
  const absl::Status restored = RestoreInto(flags.path == "-" ? std::cin : file, flags);
  if (absl::IsDataLoss(restored) && is_new) std::filesystem::remove_all(flags.data, ignored);
  RETURN_IF_ERROR(restored);
  PrintMessage(Cat("restored; start the server with `owlpost serve --data ", flags.data, "`"));
  return absl::OkStatus();
}

}  // namespace

Command RestoreCommand() {
  auto flags = std::make_shared<RestoreFlags>();
  return {.name = "restore",
          .summary = "Make a new data folder from a backup",
          .example = "owlpost restore monday.backup --data /var/lib/owlpost",
          .options = {{.name = "FILE",
                       .target = &flags->path,
                       .help = "What `owlpost backup` wrote, or - for standard input",
                       .required = true},
                      {.name = "--data",
                       .target = &flags->data,
                       .help = "The folder to fill, which must hold no server's data",
                       .value_name = "DIR"}},
          .run = [flags] { return RunRestore(*flags); }};
}

}  // namespace owlpost::cli
