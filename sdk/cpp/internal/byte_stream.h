#pragma once

#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>
#include <grpcpp/generic/generic_stub.h>

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace owlpost::client {

// One streaming call that carries bytes, and can be read with a deadline. It has no thread: the
// call moves on only inside its methods. Not thread-safe.
class ByteStream {
 public:
  ByteStream(const std::shared_ptr<grpc::Channel>& channel, const std::string& method);

  // Cancels the call, unless it has ended.
  ~ByteStream();

  // These wait for the write before them only. On a broken call they do nothing, and Read() tells.
  void Write(std::string_view message);
  void EndWrites();

  // Returns false if the deadline passed first, or the call has ended.
  bool Read(absl::Time deadline, std::string& message);

  // The call's status, once it has ended.
  const std::optional<absl::Status>& outcome() const { return outcome_; }

 private:
  enum Operation : size_t { kWrite, kRead, kFinish, kOperations };  // Starting counts as a write.

  void* Begin(Operation operation);
  bool Await(Operation operation, absl::Time deadline = absl::InfiniteFuture());
  bool ReadyToWrite();

  grpc::ClientContext context_;
  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
  std::bitset<kOperations> pending_;
  bool succeeded_[kOperations] = {};  // Their addresses are the tags.
  bool read_begun_ = false;
  grpc::ByteBuffer received_;
  grpc::Status status_;
  std::optional<absl::Status> outcome_;
};

}  // namespace owlpost::client
