#include <deque>
#include <mutex>

#include "common/notification/matches.h"
#include "services/notifier/core/notifier.h"
#include "services/notifier/core/partition_worker.h"

namespace owlpost::notifier {

// Gathers each batch's outcomes from the partitions, and answers the batches in order.
class Deliverer::Answers {
 public:
  explicit Answers(Done answer) : answer_(std::move(answer)) {}

  // Returns the batch's number.
  uint64_t Expect(size_t parts) {
    const std::lock_guard lock(mutex_);
    parts_left_.push_back(parts);
    return answered_ + parts_left_.size() - 1;
  }

  void Finish(uint64_t batch, const absl::Status& status) {
    const std::lock_guard lock(mutex_);
    if (failed_) return;
    if (!status.ok()) {
      failed_ = true;
      return std::exchange(answer_, nullptr)(status);
    }
    --parts_left_[batch - answered_];
    for (; !parts_left_.empty() && parts_left_.front() == 0; parts_left_.pop_front()) {
      ++answered_;
      answer_(absl::OkStatus());
    }
  }

  bool failed() const { return failed_; }

 private:
  std::mutex mutex_;
  Done answer_;
  std::deque<size_t> parts_left_;
  uint64_t answered_ = 0;
  std::atomic<bool> failed_ = false;
};

Deliverer::Deliverer(const Workers& workers, Done answer)
    : workers_(&workers), answers_(std::make_shared<Answers>(std::move(answer))) {}

void Deliverer::Deliver(std::string publisher, std::string matches) {
  struct Batch {
    std::string publisher;
    std::string bytes;
    std::vector<std::vector<notification::Match>> parts;
  };
  const auto batch = std::make_shared<Batch>(Batch{std::move(publisher), std::move(matches)});
  batch->parts.resize(workers_->size());
  const absl::Status read =
      notification::ReadMatches(batch->bytes, [&](const notification::Match& match) {
        batch->parts[PartitionOf(match.inbox, workers_->size())].push_back(match);
      });

  const uint64_t number = answers_->Expect(workers_->size());
  const Done done = [answers = answers_, number](const absl::Status& status) {
    answers->Finish(number, status);
  };
  for (size_t i = 0; i < workers_->size(); ++i) {
    if (!read.ok() || batch->parts[i].empty()) {
      done(read);
      continue;
    }
    const auto append = [answers = answers_, batch, i](InboxLog& log, Dispatcher&) {
      // Storing a batch after one that failed would make the retry of that one look like a repeat.
      if (answers->failed()) return absl::AbortedError("an earlier batch failed");
      log.Append(batch->publisher, batch->parts[i]);
      return absl::OkStatus();
    };
    (*workers_)[i]->Post({append, done});
  }
}

}  // namespace owlpost::notifier
