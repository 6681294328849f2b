#pragma once

#include <memory>
#include <string>

#include "common/storage/storage.h"

namespace owlpost::storage {

// Opens the embedded store in `folder`, making the folder if need be. One process at a time can
// have it open. Partitions that write at the same time share a sync.
absl::StatusOr<std::unique_ptr<Store>> OpenRocksDbStore(const std::string& folder);

}  // namespace owlpost::storage
