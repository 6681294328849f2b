#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "common/storage/storage.h"
#include "owlpost/v1/knowledge.pb.h"

// Each writer's last transaction is stored with it, so that a retry is not applied twice.
namespace owlpost::store {

// The outcome of an earlier try, if there was one. ALREADY_EXISTS if the writer has gone past it.
absl::StatusOr<std::optional<v1::Outcome>> FindEarlierTry(const storage::Partition& partition,
                                                          const v1::TransactionOptions& options);

// Does nothing if `options` names no writer.
void MarkWriter(const v1::TransactionOptions& options, const v1::Outcome& outcome,
                storage::WriteBatch& batch);

// Deletes the marks that are over a day old.
absl::Status ExpireWriters(const storage::Partition& partition, int64_t now_micros,
                           storage::WriteBatch& batch);

}  // namespace owlpost::store
