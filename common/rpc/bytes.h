#pragma once

// For calls that carry messages as bytes.

#include <grpcpp/support/byte_buffer.h>

#include <string>
#include <string_view>

namespace owlpost::rpc {

// A copy of `head` and then `rest`.
grpc::ByteBuffer ToBuffer(std::string_view head, std::string_view rest = {});

// Replaces `out`, reusing its memory.
void CopyTo(const grpc::ByteBuffer& buffer, std::string& out);

template <typename Message>
bool Parse(const grpc::ByteBuffer& buffer, Message& message) {
  std::string bytes;
  CopyTo(buffer, bytes);
  return message.ParseFromString(bytes);
}

}  // namespace owlpost::rpc
