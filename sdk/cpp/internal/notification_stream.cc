#include "sdk/cpp/internal/notification_stream.h"

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/notification/wire.h"

namespace owlpost::client {

NotificationStream::NotificationStream(std::shared_ptr<const Connection> connection,
                                       std::string method)
    : call_(std::move(connection), std::move(method), [this](ByteStream& call) { Open(call); }) {}

absl::Status NotificationStream::Establish() {
  while (!established()) {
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
  const absl::StatusOr<bool> read = call_.Read(deadline, response_);
  failure_ = read.ok() && *read ? TakeResponse(response_) : read.status();
  return failure_;
}

absl::Status NotificationStream::TakeResponse(std::string_view response) {
  wire::Reader in(response);
  while (!in.done()) {
    const uint64_t tag = in.Number();
    if (tag == wire::BytesTag(1)) {
      batch_ = in.Bytes();
    } else if (tag == wire::BytesTag(2)) {
      ASSIGN_OR_RETURN(const bool established, TakeNews(in.Bytes()));
      call_.set_established(established);
    } else {
      in.Skip(tag);
    }
  }
  return in.ok() ? absl::OkStatus() : absl::DataLossError("the server's response is malformed");
}

absl::Status NotificationStream::Finish() {
  early_.clear();
  while (true) {
    while (call() == nullptr && failure_.ok()) Step(absl::InfiniteFuture()).IgnoreError();
    if (!failure_.ok()) return failure_;
    call()->EndWrites();
    const absl::Time deadline = absl::Now() + connection().options.reconnect_timeout;
    while (call()->Read(deadline, response_)) continue;
    const absl::Status outcome = call()->outcome().value_or(
        absl::DeadlineExceededError("the server has not confirmed the acknowledgements"));
    if (outcome.ok()) break;
    failure_ = call_.Lose(outcome);
  }
  call_.set_established(true);
  call_.Drop();
  failure_ = absl::FailedPreconditionError("the consumer is closed");
  return absl::OkStatus();
}

}  // namespace owlpost::client
