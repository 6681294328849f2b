#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/notification/codec.h"
#include "sdk/cpp/consumer.h"
#include "sdk/cpp/internal/reconnecting_call.h"

namespace owlpost::client {

// What Consume and Subscribe share: a call that is opened again whenever it is lost, and whose
// responses have a batch in field 1 and news of the stream itself in field 2.
class NotificationStream {
 public:
  virtual ~NotificationStream() = default;

  // Waits until the server has accepted the call.
  absl::Status Establish();

  absl::StatusOr<Notifications> Next(absl::Duration timeout);

  bool established() const { return call_.established(); }

 protected:
  NotificationStream(std::shared_ptr<const Connection> connection, std::string method);

  // Sends the request that opens `call`.
  virtual void Open(ByteStream& call) = 0;

  // Takes a value of field 2. Returns whether the call is now established.
  virtual absl::StatusOr<bool> TakeNews(std::string_view news) = 0;

  // May remove notifications before they are handed over.
  virtual absl::Status Screen(std::vector<Notification>&) { return absl::OkStatus(); }

  // Ends the writes, and waits for the server to end the call with OK, through reconnections.
  absl::Status Finish();

  const Connection& connection() const { return call_.connection(); }

  // Null while there is none.
  ByteStream* call() { return call_.get(); }

 private:
  // Waits for one response, or for the call to end or be opened again.
  absl::Status Step(absl::Time deadline);
  absl::Status TakeResponse(std::string_view response);

  ReconnectingCall call_;
  absl::Status failure_;

  std::string response_;
  std::string_view batch_;         // In `response_`, if it is yet to be handed over.
  std::deque<std::string> early_;  // Batches that came while Establish() was waiting.
  notification::BatchDecoder decoder_;
};

}  // namespace owlpost::client
