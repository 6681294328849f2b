#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "owlpost/v1/publish.pb.h"
#include "sdk/cpp/internal/connection.h"

namespace owlpost::client {

// Numbers publications, sends them in order, and sends them again until they have a receipt. One
// thread writes and another reads. Thread-safe.
class PublishStream {
 public:
  // `on_receipt` runs on the reading thread, with no lock held, before Flush() can return.
  PublishStream(std::shared_ptr<const Connection> connection,
                std::function<void(const v1::Receipt&)> on_receipt);

  // Abandons what has no receipt.
  ~PublishStream();

  // Waits until not too much is without a receipt. Errors, here and below, are for good.
  absl::Status AwaitRoom();

  // Never waits.
  void Send(v1::Publication publication);

  // Waits for the receipts of all that was sent before.
  absl::Status Flush();

  // How many publications have had no receipt, counting none whose `on_receipt` has begun.
  size_t unanswered() const;

 private:
  struct Call;
  struct Queued {
    std::shared_ptr<const v1::PublishStreamRequest> request;
    size_t bytes;
  };

  void Run();
  void WriteAll(Call& call);
  void ReadAll(Call& call);

  const std::shared_ptr<const Connection> connection_;
  const std::function<void(const v1::Receipt&)> on_receipt_;
  const std::string publisher_id_;
  Backoff backoff_;  // The reading thread's during a call, and the writing thread's between calls.

  mutable std::mutex mutex_;
  std::condition_variable writable_;
  std::condition_variable answered_;
  std::deque<Queued> queue_;
  size_t queued_bytes_ = 0;
  uint64_t next_sequence_ = 1;
  uint64_t sent_ = 0;       // Publications, ever. The queue holds the last ones.
  uint64_t completed_ = 0;  // Those whose `on_receipt` has returned.
  absl::Status failure_;
  bool stopping_ = false;
  std::thread writer_;
};

}  // namespace owlpost::client
