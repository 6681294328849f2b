#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>
#include <grpcpp/generic/generic_stub.h>

#include <atomic>
#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace owlpost::client {

// One streaming call that carries bytes, and can be read with a deadline. It has no thread: the
// call moves on only inside its methods. Only Interrupt() is thread-safe.
class ByteStream {
 public:
  ByteStream(const std::shared_ptr<grpc::Channel>& channel, const std::string& method);

  // Cancels the call, unless it has ended.
  ~ByteStream();

  // These wait for the write before them only. On a broken call they do nothing, and Read() tells.
  void Write(std::string_view message);
  void EndWrites();

  // Returns false if the deadline passed first, it was interrupted, or the call has ended.
  bool Read(absl::Time deadline, std::string& message);

  // Ends the wait of the Read() that is under way, or else of the next.
  void Interrupt();

  // The call's status, once it has ended.
  const std::optional<absl::Status>& outcome() const { return outcome_; }

 private:
  // Starting counts as a write.
  enum Operation : size_t { kWrite, kRead, kFinish, kInterrupt, kOperations };

  void* Begin(Operation operation);
  bool Await(Operation operation, absl::Time deadline = absl::InfiniteFuture());
  bool ReadyToWrite();

  grpc::ClientContext context_;
  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
  std::bitset<kOperations> pending_;
  bool succeeded_[kOperations] = {};  // Their addresses are the tags.
  bool read_begun_ = false;
  grpc::Alarm alarm_;
  std::atomic<bool> alarm_set_ = false;  // Until Read() has heard it.
  bool alarm_rang_ = false;
  grpc::ByteBuffer received_;
  grpc::Status status_;
  std::optional<absl::Status> outcome_;
};

}  // namespace owlpost::client
