#pragma once

#include <grpcpp/support/status.h>

#include "absl/status/status.h"

namespace owlpost::rpc {

// The two libraries number their codes alike. A long message is cut, as it travels in a header.
grpc::Status ToGrpc(const absl::Status& status);
absl::Status FromGrpc(const grpc::Status& status);

}  // namespace owlpost::rpc
