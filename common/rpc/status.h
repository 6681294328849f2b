#pragma once

#include <grpcpp/support/status.h>

#include "absl/status/status.h"

namespace grpc {
class ServerContext;
}

namespace owlpost::rpc {

// The two libraries number their codes alike. A long message is cut, as it travels in a header.
grpc::Status ToGrpc(const absl::Status& status);
absl::Status FromGrpc(const grpc::Status& status);

// Runs the body of a handler, which may then use RETURN_IF_ERROR.
template <typename Body>
grpc::Status Handle(Body body) {
  return ToGrpc(body());
}

// Ends a call with a failure, from any thread. Unlike returning it, this works while another thread
// is waiting to read; unlike TryCancel(), it tells the client why.
void Abort(grpc::ServerContext& call, const absl::Status& failure);

}  // namespace owlpost::rpc
