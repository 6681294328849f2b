#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "sdk/cpp/model/model.h"

namespace owlpost::client {

// The listeners of a LocalModel, owned by a shared_ptr. Private to this folder. Thread-safe.
class Listeners : public std::enable_shared_from_this<Listeners> {
 public:
  Listening Add(ChangeListener listener);

  // Hold it while making a change and announcing it, so that listeners see the model as the change
  // left it.
  std::recursive_mutex& turn() { return turn_; }

  // A change that a listener makes is announced once all have heard the one before.
  void Announce(Change change);

  // Whether the calling thread is in a listener.
  bool is_calling() const { return caller_ == std::this_thread::get_id(); }

 private:
  struct Entry {
    ChangeListener listener;
    bool in_force = true;
  };

  std::recursive_mutex turn_;
  std::vector<std::shared_ptr<Entry>> entries_;
  std::deque<Change> unheard_;
  std::atomic<std::thread::id> caller_;
};

}  // namespace owlpost::client
