#pragma once

#include <grpcpp/client_context.h>

#include <functional>
#include <future>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "common/rpc/status.h"

namespace owlpost::rpc {

// A thread that reads one long call: a snapshot, and then changes until it is stopped.
class FollowerThread {
 public:
  ~FollowerThread() { Stop(); }

  // `follow` makes the call on call(), and returns why it ended.
  void Start(std::function<absl::Status()> follow) {
    thread_ = std::jthread([this, follow = std::move(follow)] { Settle(follow()); });
  }

  // Waits for CaughtUp(), or else for the call to end. Call it once.
  absl::Status AwaitCaughtUp() { return outcome_.get(); }

  void Stop() {
    call_.TryCancel();
    if (thread_.joinable()) thread_.join();
  }

  // The rest are for `follow`.
  grpc::ClientContext* call() { return &call_; }
  void CaughtUp() { Settle(absl::OkStatus()); }

  // Ends the call. Returns `own_failure` if there is one, or else why the server ended it.
  template <typename Stream>
  absl::Status Finish(Stream& stream, absl::Status own_failure = absl::OkStatus()) {
    if (!own_failure.ok()) call_.TryCancel();
    own_failure.Update(FromGrpc(stream.Finish()));
    own_failure.Update(absl::UnavailableError("the stream ended"));
    return own_failure;
  }

 private:
  void Settle(absl::Status status) {
    if (!std::exchange(settled_, true)) promise_.set_value(std::move(status));
  }

  grpc::ClientContext call_;
  std::promise<absl::Status> promise_;
  std::future<absl::Status> outcome_ = promise_.get_future();
  bool settled_ = false;
  std::jthread thread_;
};

}  // namespace owlpost::rpc
