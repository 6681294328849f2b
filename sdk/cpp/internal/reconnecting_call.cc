#include "sdk/cpp/internal/reconnecting_call.h"

#include <utility>

#include "common/base/status.h"

namespace owlpost::client {

ReconnectingCall::ReconnectingCall(std::shared_ptr<const Connection> connection, std::string method,
                                   std::function<void(ByteStream&)> open)
    : connection_(std::move(connection)),
      method_(std::move(method)),
      open_(std::move(open)),
      backoff_(*connection_) {}

absl::StatusOr<bool> ReconnectingCall::Read(absl::Time deadline, std::string& response) {
  if (call_ == nullptr) {
    OpenWhenDue(deadline);
    return false;
  }
  if (call_->Read(deadline, response)) return true;
  if (const std::optional<absl::Status> outcome = call_->outcome()) {
    RETURN_IF_ERROR(Lose(outcome->ok() ? absl::UnavailableError("it ended the stream") : *outcome));
  }
  return false;
}

void ReconnectingCall::OpenWhenDue(absl::Time deadline) {
  const bool due = backoff_.AwaitNextTry(deadline);
  std::unique_lock lock(mutex_);
  if (std::exchange(interrupted_, false) || !due) return;
  call_ = std::make_unique<ByteStream>(connection_->channel, method_);
  lock.unlock();
  open_(*call_);
}

void ReconnectingCall::Interrupt() {
  const std::lock_guard lock(mutex_);
  if (call_ != nullptr) return call_->Interrupt();
  interrupted_ = true;
}

void ReconnectingCall::set_established(bool established) {
  established_ = established;
  if (established) backoff_.Succeeded();
}

void ReconnectingCall::Drop() {
  established_ = false;
  std::unique_ptr<ByteStream> dropped;  // Destroyed after the lock is released, as that waits.
  const std::lock_guard lock(mutex_);
  dropped = std::move(call_);
}

absl::Status ReconnectingCall::Lose(const absl::Status& cause) {
  Drop();
  return backoff_.Failed(cause);
}

}  // namespace owlpost::client
