#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace owlpost::matcher {

// A readers-writer lock whose two sides take turns, so that neither starves: a waiting writer keeps
// new readers out, and when it is done those readers go in before the next writer.
// std::shared_mutex promises neither.
class TurnLock {
 public:
  void lock() {
    writers_.lock();
    std::unique_lock lock(mutex_);
    writer_ = true;
    readers_left_.wait(lock, [&] { return readers_ == 0; });
  }

  void unlock() {
    {
      const std::lock_guard lock(mutex_);
      writer_ = false;
      readers_ = waiting_readers_;
      waiting_readers_ = 0;
      ++turn_;
      writer_left_.notify_all();
    }
    writers_.unlock();
  }

  void lock_shared() {
    std::unique_lock lock(mutex_);
    if (!writer_) {
      ++readers_;
      return;
    }
    ++waiting_readers_;
    writer_left_.wait(lock, [&, turn = turn_] { return turn_ != turn; });
  }

  void unlock_shared() {
    const std::lock_guard lock(mutex_);
    if (--readers_ == 0) readers_left_.notify_one();
  }

  // For a reader, who should then let go soon.
  bool writer_waits() const { return writer_.load(std::memory_order_relaxed); }

 private:
  std::mutex writers_;
  std::mutex mutex_;
  std::condition_variable readers_left_;
  std::condition_variable writer_left_;
  std::atomic<bool> writer_ = false;
  int readers_ = 0;
  int waiting_readers_ = 0;
  uint64_t turn_ = 0;
};

}  // namespace owlpost::matcher
