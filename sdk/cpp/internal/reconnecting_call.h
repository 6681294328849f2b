#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "sdk/cpp/internal/byte_stream.h"
#include "sdk/cpp/internal/connection.h"

namespace owlpost::client {

// A streaming call that is opened again, with back-off, whenever it is lost. It has no thread: it
// moves on only inside Read(). Only Interrupt() is thread-safe.
class ReconnectingCall {
 public:
  // `open` sends the request that starts each call. Whatever came of an earlier one in part is
  // void by then.
  ReconnectingCall(std::shared_ptr<const Connection> connection, std::string method,
                   std::function<void(ByteStream&)> open);

  // Waits for one response, and returns whether it came. It also returns, with false, when the
  // call is lost or opened. It fails if the server refused the call, or has been away for the
  // connection's `reconnect_timeout`; reading on then opens a new call at once.
  absl::StatusOr<bool> Read(absl::Time deadline, std::string& response);

  // Ends the wait of the Read() that is under way, or else of the next. While the server is away,
  // that may take a quarter of a second.
  void Interrupt();

  // Whether the server has accepted the current call, which only its responses can tell.
  bool established() const { return established_; }
  void set_established(bool established);

  // Null while there is none.
  ByteStream* get() { return call_.get(); }

  // Cancels the current call.
  void Drop();

  // The same for a call that failed. Returns the error to give up with, if any.
  absl::Status Lose(const absl::Status& cause);

  // Leaves a moment before the next call is opened.
  void Postpone() { backoff_.Postpone(); }

  const Connection& connection() const { return *connection_; }

 private:
  void OpenWhenDue(absl::Time deadline);

  const std::shared_ptr<const Connection> connection_;
  const std::string method_;
  const std::function<void(ByteStream&)> open_;
  Backoff backoff_;
  bool established_ = false;

  std::mutex mutex_;          // Held to replace `call_`, or to use it from another thread.
  bool interrupted_ = false;  // While there was no call.
  std::unique_ptr<ByteStream> call_;
};

}  // namespace owlpost::client
