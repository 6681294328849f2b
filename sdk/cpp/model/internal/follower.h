#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "sdk/cpp/model/internal/tracking_call.h"

namespace owlpost::client {

// The thread that reads a local model's stream, and what other threads ask of it. Thread-safe.
class Follower {
 public:
  // Applies an update, which leads to the bookmark. After an error it is given a snapshot.
  using Taker = std::function<absl::Status(const TrackedUpdate&, const Bookmark&)>;

  Follower(const Client& client, Bookmark bookmark, Taker take);

  // Waits for the thread to end.
  void Stop();

  // Edits take effect in order. With `wait`, it returns once this one has been taken, or withdrawn
  // with an error. Without, it is tried until the server answers.
  absl::Status Edit(tracking::TrackerEdit edit, bool wait);

  // Waits until an update at `revision` or later has been taken, and perhaps for connected() too.
  absl::Status WaitFor(uint64_t revision, absl::Duration timeout, bool connected);

  bool connected() const;

  // The last failure, until the server answers again.
  absl::Status status() const;

 private:
  struct PendingEdit {
    tracking::TrackerEdit edit;
    bool is_awaited = false;
    std::optional<absl::Status> outcome;
  };

  void Run(const std::stop_token& stop);
  void SendRequests();
  absl::Status TakeNextUpdate();
  void Fail(const absl::Status& failure);

  TrackingCall call_;
  const Taker take_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<PendingEdit>> edits_;
  std::multiset<uint64_t> awaited_;
  uint64_t revision_ = 0;
  bool connected_ = false;
  absl::Status status_;
  uint64_t failures_ = 0;

  std::jthread thread_;
};

}  // namespace owlpost::client
