#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "common/base/pool.h"
#include "owlpost/v1/knowledge.pb.h"
#include "sdk/cpp/types.h"

namespace owlpost::client {

// As in v1::TransactionOptions. A server remembers each for a day, so a process reuses a few.
struct Writer {
  std::string name;
  uint64_t sequence = 0;
};

absl::Status ToProto(const TransactionOptions& options, v1::TransactionOptions& out);

// The same, and numbers the transaction so that it is safe to repeat. Keep the result until the
// last try has ended.
absl::StatusOr<Pool<Writer>::Loan> BeginTransaction(const TransactionOptions& options,
                                                    v1::TransactionOptions& out);

ChangeReport FromProto(const v1::Outcome& outcome, const v1::ReasoningReport& reasoning);

}  // namespace owlpost::client
