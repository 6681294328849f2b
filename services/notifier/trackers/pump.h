#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/time/time.h"
#include "common/base/blocking_queue.h"

namespace owlpost::trackers {

// A few threads that take any number of jobs in turn, a step at a time. Slow steps have threads of
// their own, so that one client's snapshot holds up no other's changes. Thread-safe.
class Pump {
 public:
  // Owned by a shared_ptr. Its steps run one at a time, and end when its owners let go.
  class Job : public std::enable_shared_from_this<Job> {
   public:
    enum class Next { kWait, kQuickStep, kSlowStep };

    virtual ~Job() = default;

   private:
    friend class Pump;

    virtual Next QuickStep() = 0;
    virtual void SlowStep() = 0;  // A quick one follows.

    std::atomic<uint64_t> wakes_ = 0;  // Unless it is 0, the job is queued or running.
  };

  Pump();
  ~Pump();

  // A quick step will start after this call, or after `time`. Neither waits.
  void Wake(Job& job);
  void WakeAt(Job& job, absl::Time time);

 private:
  void RunQuickSteps();
  void RunSlowSteps();
  void RunAlarms(const std::stop_token& stop);

  BlockingQueue<std::weak_ptr<Job>> quick_;  // A job is in one of the two at most, and once.
  BlockingQueue<std::weak_ptr<Job>> slow_;

  std::mutex alarms_mutex_;
  std::condition_variable_any first_alarm_changed_;
  std::multimap<absl::Time, std::weak_ptr<Job>> alarms_;

  std::vector<std::jthread> threads_;
};

}  // namespace owlpost::trackers
