#pragma once

#include <grpcpp/support/server_callback.h>

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "common/rpc/status.h"

namespace owlpost::rpc {

// A server stream that any thread may write to or end, at any time, even after the call is over.
// It is made as a shared_ptr, and keeps itself alive until gRPC has done with it.
template <typename Reactor, typename Response>
class QueuedReactor : public Reactor {
 public:
  void KeepAlive(std::shared_ptr<void> self) { self_ = std::move(self); }

  void Write(Response response) {
    const std::lock_guard lock(mutex_);
    if (ending_) return;
    queue_.push_back(std::move(response));
    if (queue_.size() == 1) this->StartWrite(&queue_.front());
  }

  // Finishes the call after the queued responses. Only the first status counts.
  void End(const absl::Status& status) {
    const std::lock_guard lock(mutex_);
    if (ending_) return;
    ending_ = status;
    if (queue_.empty()) this->Finish(ToGrpc(status));
  }

 protected:
  template <typename Request>
  void Read(Request& request) {
    const std::lock_guard lock(mutex_);
    if (!ending_) this->StartRead(&request);
  }

  size_t queued() {
    const std::lock_guard lock(mutex_);
    return queue_.size();
  }

  virtual void OnWritten() = 0;
  virtual void OnOver() {}

 private:
  void OnWriteDone(bool ok) final {
    {
      const std::lock_guard lock(mutex_);
      queue_.pop_front();
      if (!ok) {
        queue_.clear();
        ending_ = absl::CancelledError();
      }
      if (!queue_.empty()) {
        this->StartWrite(&queue_.front());
      } else if (ending_) {
        this->Finish(ToGrpc(*ending_));
      }
    }
    if (ok) OnWritten();
  }

  void OnCancel() final { End(absl::CancelledError()); }

  void OnDone() final {
    const std::shared_ptr<void> self = std::move(self_);
    OnOver();
  }

  std::shared_ptr<void> self_;
  std::mutex mutex_;
  std::deque<Response> queue_;  // The first is being written.
  std::optional<absl::Status> ending_;
};

// Makes a stream, and calls its Begin() with a pointer to itself and the arguments.
template <typename Stream, typename... Arguments>
Stream* BeginStream(Arguments&&... arguments) {
  const auto stream = std::make_shared<Stream>();
  stream->KeepAlive(stream);
  stream->Begin(stream, std::forward<Arguments>(arguments)...);
  return stream.get();
}

}  // namespace owlpost::rpc
