#pragma once

#include <cstdint>
#include <optional>

#include "sdk/cpp/client.h"
#include "sdk/cpp/internal/reconnecting_call.h"
#include "sdk/cpp/model/internal/update.h"

namespace owlpost::client {

// A tracker stream as whole updates. It resumes when it is lost, and starts anew when it cannot.
// It has no thread, and only Interrupt() is thread-safe.
class TrackingCall {
 public:
  TrackingCall(const Client& client, Bookmark bookmark, bool skip_snapshot = false);

  // Waits for the next update. It gives nothing on Interrupt(), and whenever the state below may
  // have changed. It fails as ReconnectingCall::Read() does.
  absl::StatusOr<std::optional<TrackedUpdate>> Next();

  // After a failure: says so, unless it did last time, and tries again in a moment.
  void Recover(const absl::Status& failure);

  // Asks for a snapshot, for a reader that could not use the last update.
  void StartAnew();

  void Interrupt() { call_.Interrupt(); }

  // One edit at a time is under way, so that a refusal is known to be its own. If the call is lost
  // first, it is forgotten.
  bool can_edit() const { return call_.established() && !edit_; }
  void Edit(const tracking::TrackerEdit& edit);
  bool RefusesEdit(const absl::Status& failure) const;

  // Asks for an update at that revision or later. Repeat it after each Next().
  void Await(uint64_t revision);

  // Whether the current call has had all that happened before it was opened.
  bool caught_up() const { return call_.established() && caught_up_; }

  const Bookmark& bookmark() const { return bookmark_; }
  const Connection& connection() const { return call_.connection(); }

 private:
  void Open(ByteStream& call);

  ReconnectingCall call_;
  Bookmark bookmark_;
  const bool skip_snapshot_;
  bool follows_gap_ = false;
  absl::Status last_failure_;

  // Of the current call.
  std::vector<v1::TrackResponse> parts_;
  std::optional<tracking::TrackerEdit> edit_;
  uint64_t awaited_ = 0;
  bool caught_up_ = false;
};

}  // namespace owlpost::client
