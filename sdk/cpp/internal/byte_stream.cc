#include "sdk/cpp/internal/byte_stream.h"

#include <grpcpp/channel.h>

#include "common/rpc/bytes.h"
#include "common/rpc/status.h"

namespace owlpost::client {

ByteStream::ByteStream(const std::shared_ptr<grpc::Channel>& channel, const std::string& method)
    : call_(grpc::GenericStub(channel).PrepareCall(&context_, method, &queue_)) {
  call_->StartCall(Begin(kWrite));
}

ByteStream::~ByteStream() {
  context_.TryCancel();
  pending_[kInterrupt] = alarm_set_ && !alarm_rang_;
  Await(kInterrupt);
  alarm_rang_ = false;
  Await(kWrite);
  Await(kRead);
  if (!outcome_) {
    call_->Finish(&status_, Begin(kFinish));
    Await(kFinish);
  }
}

void* ByteStream::Begin(Operation operation) {
  pending_.set(operation);
  return &succeeded_[operation];
}

bool ByteStream::Await(Operation operation, absl::Time deadline) {
  while (pending_[operation]) {
    if (operation == kRead && std::exchange(alarm_rang_, false)) {
      alarm_set_ = false;
      return false;
    }
    void* tag = nullptr;
    bool ok = false;
    if (queue_.AsyncNext(&tag, &ok, absl::ToChronoTime(deadline)) !=
        grpc::CompletionQueue::GOT_EVENT) {
      return false;
    }
    bool* const succeeded = static_cast<bool*>(tag);
    *succeeded = ok;
    pending_.reset(succeeded - succeeded_);
    alarm_rang_ |= succeeded == &succeeded_[kInterrupt];
  }
  return true;
}

void ByteStream::Interrupt() {
  if (alarm_set_.exchange(true)) return;
  alarm_.Set(&queue_, gpr_now(GPR_CLOCK_MONOTONIC), &succeeded_[kInterrupt]);
}

bool ByteStream::ReadyToWrite() { return !outcome_ && Await(kWrite) && succeeded_[kWrite]; }

void ByteStream::Write(std::string_view message) {
  if (ReadyToWrite()) call_->Write(rpc::ToBuffer(message), Begin(kWrite));
}

void ByteStream::EndWrites() {
  if (ReadyToWrite()) call_->WritesDone(Begin(kWrite));
}

bool ByteStream::Read(absl::Time deadline, std::string& message) {
  if (outcome_) return false;
  if (!std::exchange(read_begun_, true)) call_->Read(&received_, Begin(kRead));
  if (!Await(kRead, deadline)) return false;
  read_begun_ = false;
  if (succeeded_[kRead]) {
    rpc::CopyTo(received_, message);
    received_.Clear();
    return true;
  }
  call_->Finish(&status_, Begin(kFinish));
  Await(kFinish);
  outcome_ = rpc::FromGrpc(status_);
  return false;
}

}  // namespace owlpost::client
