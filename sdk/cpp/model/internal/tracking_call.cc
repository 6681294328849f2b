#include "sdk/cpp/model/internal/tracking_call.h"

#include <utility>

#include "common/base/status.h"
#include "common/tracking/wire/edit_codec.h"

namespace owlpost::client {

TrackingCall::TrackingCall(const Client& client, Bookmark bookmark, bool skip_snapshot)
    : call_(client.connection_, "/owlpost.v1.TrackerService/Track",
            [this](ByteStream& call) { Open(call); }),
      bookmark_(std::move(bookmark)),
      skip_snapshot_(skip_snapshot) {}

void TrackingCall::Open(ByteStream& call) {
  parts_.clear();
  edit_.reset();
  awaited_ = 0;
  caught_up_ = false;
  v1::TrackRequest request;
  tracking::Encode({bookmark_.trackers}, request);
  request.set_resume_token(bookmark_.resume_token);
  request.set_skip_snapshot(skip_snapshot_);
  call.Write(request.SerializeAsString());
}

absl::StatusOr<std::optional<TrackedUpdate>> TrackingCall::Next() {
  std::string response;
  const absl::StatusOr<bool> came = call_.Read(absl::InfiniteFuture(), response);
  if (absl::IsOutOfRange(came.status()) && !bookmark_.resume_token.empty()) {
    connection().Notify("the server no longer has the changes that were missed; starting anew");
    StartAnew();
    return std::nullopt;
  }
  RETURN_IF_ERROR(came.status());
  if (!*came) return std::nullopt;
  if (!parts_.emplace_back().ParseFromString(response)) {
    call_.Drop();
    return absl::DataLossError("the server's response is malformed");
  }
  call_.set_established(true);
  last_failure_ = absl::OkStatus();
  if (parts_.back().resume_token().empty()) return std::nullopt;

  TrackedUpdate update = {std::exchange(parts_, {}), {}, std::exchange(follows_gap_, false)};
  if (update.cause() == tracking::Cause::kTrackers && edit_) {
    update.edit = *std::exchange(edit_, std::nullopt);
  }
  caught_up_ |= update.cause() != tracking::Cause::kTransaction;
  bookmark_.MovePast(update);
  return update;
}

void TrackingCall::Recover(const absl::Status& failure) {
  if (std::exchange(last_failure_, failure).code() != failure.code()) {
    connection().Notify(Cat(failure.message(), "; still trying"));
  }
  call_.Drop();
  call_.Postpone();
}

void TrackingCall::StartAnew() {
  call_.Drop();
  bookmark_.resume_token.clear();
  follows_gap_ = true;
}

void TrackingCall::Edit(const tracking::TrackerEdit& edit) {
  edit_ = edit;
  v1::TrackRequest request;
  tracking::Encode(edit, request);
  call_.get()->Write(request.SerializeAsString());
}

bool TrackingCall::RefusesEdit(const absl::Status& failure) const {
  return edit_ && (absl::IsInvalidArgument(failure) || absl::IsUnimplemented(failure) ||
                   absl::IsResourceExhausted(failure));
}

void TrackingCall::Await(uint64_t revision) {
  if (!call_.established() || std::exchange(awaited_, revision) == revision) return;
  v1::TrackRequest request;
  request.set_await_revision(revision);
  call_.get()->Write(request.SerializeAsString());
}

}  // namespace owlpost::client
