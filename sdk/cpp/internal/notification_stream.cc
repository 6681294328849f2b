#include "sdk/cpp/internal/notification_stream.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/notification/wire.h"

namespace owlpost::client {

NotificationStream::NotificationStream(std::shared_ptr<const Connection> connection,
                                       std::string method)
    : connection_(std::move(connection)), method_(std::move(method)), backoff_(*connection_) {}

absl::Status NotificationStream::Establish() {
  while (!established_) {
    RETURN_IF_ERROR(Step(absl::InfiniteFuture()));
    if (!batch_.empty()) early_.emplace_back(std::exchange(batch_, {}));
  }
  return absl::OkStatus();
}

absl::StatusOr<Notifications> NotificationStream::Next(absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + timeout;
  do {
    if (early_.empty()) {
      RETURN_IF_ERROR(Step(deadline));
    } else {
      batch_ = response_ = std::move(early_.front());
      early_.pop_front();
    }
    if (batch_.empty()) continue;
    failure_.Update(decoder_.Decode(std::exchange(batch_, {})));
    failure_.Update(Screen(decoder_.notifications()));
    if (!failure_.ok()) return failure_;
    if (!decoder_.notifications().empty()) return Notifications(decoder_.notifications());
  } while (absl::Now() < deadline);
  return Notifications();
}

absl::Status NotificationStream::Step(absl::Time deadline) {
  if (!failure_.ok()) return failure_;
  if (call_ == nullptr) {
    absl::SleepFor(std::min(deadline, backoff_.next_try()) - absl::Now());
    if (deadline < backoff_.next_try()) return absl::OkStatus();
    call_ = std::make_unique<ByteStream>(connection_->channel, method_);
    Open(*call_);
  } else if (call_->Read(deadline, response_)) {
    failure_ = TakeResponse(response_);
  } else if (const std::optional<absl::Status> outcome = call_->outcome()) {
    failure_ = Lose(outcome->ok() ? absl::UnavailableError("it ended the stream") : *outcome);
  }
  return failure_;
}

absl::Status NotificationStream::Lose(const absl::Status& cause) {
  call_.reset();
  established_ = false;
  return backoff_.Failed(cause);
}

absl::Status NotificationStream::TakeResponse(std::string_view response) {
  wire::Reader in(response);
  while (!in.done()) {
    const uint64_t tag = in.Number();
    if (tag == wire::BytesTag(1)) {
      batch_ = in.Bytes();
    } else if (tag == wire::BytesTag(2)) {
      ASSIGN_OR_RETURN(established_, TakeNews(in.Bytes()));
      if (established_) backoff_.Succeeded();
    } else {
      in.Skip(tag);
    }
  }
  return in.ok() ? absl::OkStatus() : absl::DataLossError("the server's response is malformed");
}

absl::Status NotificationStream::Finish() {
  early_.clear();
  while (true) {
    while (call_ == nullptr && failure_.ok()) Step(absl::InfiniteFuture()).IgnoreError();
    if (!failure_.ok()) return failure_;
    call_->EndWrites();
    const absl::Time deadline = absl::Now() + connection_->options.reconnect_timeout;
    while (call_->Read(deadline, response_)) continue;
    const absl::Status outcome = call_->outcome().value_or(
        absl::DeadlineExceededError("the server has not confirmed the acknowledgements"));
    if (outcome.ok()) break;
    failure_ = Lose(outcome);
  }
  backoff_.Succeeded();
  call_.reset();
  established_ = false;
  failure_ = absl::FailedPreconditionError("the consumer is closed");
  return absl::OkStatus();
}

}  // namespace owlpost::client
