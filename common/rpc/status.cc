#include "common/rpc/status.h"

#include <grpc/grpc.h>
#include <grpcpp/server_context.h>

#include <string>

namespace owlpost::rpc {

grpc::Status ToGrpc(const absl::Status& status) {
  // Peers accept 8 KiB of headers, and percent-encoding can triple the message.
  constexpr size_t kLongestMessage = 2000;
  std::string message(status.message());
  if (message.size() > kLongestMessage) {
    size_t end = kLongestMessage;
    while (end > 0 && (message[end] & 0xC0) == 0x80) --end;  // Keeps a UTF-8 character whole.
    message.resize(end);
    message += "...";
  }
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

void Abort(grpc::ServerContext& call, const absl::Status& failure) {
  grpc_call_cancel_with_status(call.c_call(), static_cast<grpc_status_code>(failure.code()),
                               ToGrpc(failure).error_message().c_str(), nullptr);
}

}  // namespace owlpost::rpc
