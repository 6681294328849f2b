#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "common/storage/storage.h"
#include "services/notifier/core/dispatcher.h"
#include "services/notifier/core/inbox_log.h"
#include "services/notifier/core/types.h"

namespace owlpost::notifier {

// The thread that owns one partition. In each turn it runs the tasks that have queued, commits them
// with one sync, answers them, and sends consumers what they can take.
//
// A storage error fails the turn's tasks and all consumers; the next turn starts afresh from what
// is stored. Thread-safe.
class PartitionWorker {
 public:
  struct Task {
    std::function<absl::Status(InboxLog&, Dispatcher&)> run;
    // If there is one, all changes so far are synced before it is called. Otherwise they may wait.
    Done done;
  };

  // `options` must outlive it.
  static absl::StatusOr<std::unique_ptr<PartitionWorker>> Start(
      std::unique_ptr<storage::Partition> partition, const Options& options);
  ~PartitionWorker() { Stop(); }

  // Tasks run in order. Once it has stopped they fail with UNAVAILABLE.
  void Post(Task task);

  // Finishes the queued tasks, syncs, and fails the consumers. One thread at a time may call it.
  void Stop();

 private:
  using Clock = std::chrono::steady_clock;

  PartitionWorker(std::unique_ptr<storage::Partition> partition, const Options& options)
      : partition_(std::move(partition)), options_(options) {}

  absl::Status Recover();
  void Run();
  void Turn(std::vector<Task>& tasks, bool last);
  void Abandon(const absl::Status& status);

  const std::unique_ptr<storage::Partition> partition_;
  const Options& options_;

  // The thread's own. Both pointers are null after a storage error.
  std::unique_ptr<InboxLog> log_;
  std::unique_ptr<Dispatcher> dispatcher_;
  std::optional<Clock::time_point> commit_due_;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<Task> queue_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace owlpost::notifier
