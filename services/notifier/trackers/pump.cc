#include "services/notifier/trackers/pump.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace owlpost::trackers {

Pump::Pump() {
  constexpr int kSlowThreads = 4;
  const unsigned quick_threads = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
  for (unsigned n = 0; n < quick_threads; ++n) threads_.emplace_back([this] { RunQuickSteps(); });
  for (int n = 0; n < kSlowThreads; ++n) threads_.emplace_back([this] { RunSlowSteps(); });
  threads_.emplace_back([this](const std::stop_token& stop) { RunAlarms(stop); });
}

Pump::~Pump() {
  quick_.Close();
  slow_.Close();
}

void Pump::Wake(Job& job) {
  if (job.wakes_++ == 0) quick_.Push(job.weak_from_this());
}

void Pump::WakeAt(Job& job, absl::Time time) {
  const std::lock_guard lock(alarms_mutex_);
  const auto alarm = alarms_.emplace(time, job.weak_from_this());
  if (alarm == alarms_.begin()) first_alarm_changed_.notify_one();
}

void Pump::RunQuickSteps() {
  while (const auto queued = quick_.Pop()) {
    const std::shared_ptr<Job> job = queued->lock();
    if (job == nullptr) continue;
    const uint64_t wakes = job->wakes_;
    const Job::Next next = job->QuickStep();
    if (next == Job::Next::kWait && job->wakes_.fetch_sub(wakes) == wakes) continue;
    (next == Job::Next::kSlowStep ? slow_ : quick_).Push(job);
  }
}

void Pump::RunSlowSteps() {
  while (const auto queued = slow_.Pop()) {
    if (const std::shared_ptr<Job> job = queued->lock()) {
      job->SlowStep();
      quick_.Push(job);
    }
  }
}

void Pump::RunAlarms(const std::stop_token& stop) {
  std::unique_lock lock(alarms_mutex_);
  const auto first = [&] {
    return alarms_.empty() ? absl::InfiniteFuture() : alarms_.begin()->first;
  };
  while (!stop.stop_requested()) {
    const absl::Time due = first();
    if (const absl::Duration wait = due - absl::Now(); wait > absl::ZeroDuration()) {
      first_alarm_changed_.wait_for(lock, stop,
                                    absl::ToChronoNanoseconds(std::min(wait, absl::Hours(1))),
                                    [&] { return first() != due; });
      continue;
    }
    const std::weak_ptr<Job> rung = std::move(alarms_.extract(alarms_.begin()).mapped());
    lock.unlock();
    if (const std::shared_ptr<Job> job = rung.lock()) Wake(*job);
    lock.lock();
  }
}

}  // namespace owlpost::trackers
