#include "services/notifier/core/partition_worker.h"

#include <algorithm>

#include "common/base/status.h"

namespace owlpost::notifier {
namespace {

absl::Status Stopping() { return absl::UnavailableError("the server is stopping"); }

}  // namespace

absl::StatusOr<std::unique_ptr<PartitionWorker>> PartitionWorker::Start(
    std::unique_ptr<storage::Partition> partition, const Options& options) {
  std::unique_ptr<PartitionWorker> worker(new PartitionWorker(std::move(partition), options));
  RETURN_IF_ERROR(worker->Recover());
  worker->thread_ = std::thread(&PartitionWorker::Run, worker.get());
  return worker;
}

absl::Status PartitionWorker::Recover() {
  ASSIGN_OR_RETURN(log_, InboxLog::Recover(*partition_, options_));
  dispatcher_ = std::make_unique<Dispatcher>(*log_);
  return absl::OkStatus();
}

void PartitionWorker::Post(Task task) {
  std::unique_lock lock(mutex_);
  if (stopping_) {
    lock.unlock();
    if (task.done) task.done(Stopping());
    return;
  }
  queue_.push_back(std::move(task));
  lock.unlock();
  posted_.notify_one();
}

void PartitionWorker::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void PartitionWorker::Run() {
  std::vector<Task> tasks;
  for (bool last = false; !last; tasks.clear()) {
    std::unique_lock lock(mutex_);
    const auto has_work = [this] {
      return stopping_ || !queue_.empty() || (dispatcher_ && dispatcher_->has_work());
    };
    if (commit_due_) {
      posted_.wait_until(lock, *commit_due_, has_work);
    } else {
      posted_.wait(lock, has_work);
    }
    tasks.swap(queue_);
    last = stopping_;
    lock.unlock();
    Turn(tasks, last);
  }
  if (log_) Abandon(Stopping());
}

void PartitionWorker::Turn(std::vector<Task>& tasks, bool last) {
  absl::Status stored = log_ ? absl::OkStatus() : Recover();
  std::vector<absl::Status> outcomes(tasks.size());
  if (stored.ok()) {
    bool must_commit = last || (commit_due_ && Clock::now() >= *commit_due_);
    for (size_t i = 0; i < tasks.size(); ++i) {
      outcomes[i] = tasks[i].run(*log_, *dispatcher_);
      must_commit |= tasks[i].done != nullptr;
    }
    if (must_commit) commit_due_.reset();
    stored = must_commit && log_->has_changes() ? log_->Commit() : log_->status();
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (tasks[i].done) tasks[i].done(stored.ok() ? outcomes[i] : stored);
  }
  if (!log_) return;
  if (stored.ok()) dispatcher_->Dispatch();
  if (!log_->status().ok()) return Abandon(log_->status());
  if (log_->has_changes() && !commit_due_) {
    commit_due_ = Clock::now() + absl::ToChronoMicroseconds(options_.acknowledgement_delay);
  }
}

void PartitionWorker::Abandon(const absl::Status& status) {
  // Consumers are to come back and resume, unless that cannot help.
  dispatcher_->FailAll(absl::IsDataLoss(status) ? status
                                                : absl::UnavailableError(status.message()));
  dispatcher_.reset();
  log_.reset();
  commit_due_.reset();
}

}  // namespace owlpost::notifier
