#pragma once

#include <istream>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "common/storage/storage.h"

// Copies a whole store to a file and back, between any kinds of store. docs/storage.md has the
// file's format.
namespace owlpost::storage {

// Hands over the file in pieces of at most 1 MiB. It holds the store as it was at one moment, as a
// crash would have left it. An error from `write` is returned.
absl::Status WriteBackup(const Store& store,
                         absl::FunctionRef<absl::Status(std::string_view)> write);

// Fills a store that is empty and that no server is using; any other is FAILED_PRECONDITION.
//
// A file that is cut off or damaged is DATA_LOSS, and leaves the store empty. If the process dies
// part way, the store refuses to open until it has been restored again.
absl::Status RestoreBackup(std::istream& file, Store& store);

}  // namespace owlpost::storage
