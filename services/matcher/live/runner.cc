#include "services/matcher/live/runner.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "common/base/blocking_queue.h"
#include "services/matcher/live/engine.h"

namespace owlpost::live {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostWaitingTransactions = 1024;
constexpr int kBacklogThreads = 2;

absl::Status Stopping() { return absl::UnavailableError("the server is stopping"); }

}  // namespace

class Runner::State final : public knowledge::Follower {
 public:
  State(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits)
      : dictionary_(dictionary), feed_(feed), limits_(limits) {}

  void Follow() {
    feed_.Follow(*this);
    main_thread_ = std::thread([this] { Run(); });
    for (std::thread& thread : backlog_threads_) {
      thread = std::thread([this] { WorkOffBacklogs(); });
    }
  }

  void Open(sparql::Query query, Clock::duration interval, const std::shared_ptr<Outbox>& outbox) {
    const bool posted = Post([this, query = std::move(query), interval, outbox] {
      const Clock::time_point due = Clock::now() + interval;
      streams_[outbox.get()] = {engine_->Open(query, outbox), interval, due};
      progress_.emplace(due, outbox.get());
    });
    if (!posted) outbox->Fail(Stopping());
  }

  void Close(std::shared_ptr<Outbox> outbox) {
    Post([this, outbox = std::move(outbox)] {
      const Stream stream = streams_.extract(outbox.get()).mapped();
      progress_.erase({stream.due, outbox.get()});
      engine_->Close(stream.id);
    });
  }

  void Stop() {
    if (!main_thread_.joinable()) return;
    feed_.Unfollow(*this);
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    has_task_.notify_one();
    main_thread_.join();
    for (const auto& [outbox, stream] : streams_) engine_->Close(stream.id, Stopping());
    behind_.Close();
    for (std::thread& thread : backlog_threads_) thread.join();
  }

 private:
  struct Stream {
    QueryId id;
    Clock::duration interval;
    Clock::time_point due;
  };

  void Start(const std::shared_ptr<const knowledge::Revision>& revision) override {
    engine_.emplace(dictionary_, revision, limits_, [this](std::shared_ptr<StandingQuery> query) {
      behind_.Push(std::move(query));
    });
  }

  void Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) override {
    {
      std::unique_lock lock(mutex_);
      has_room_.wait(lock, [&] { return waiting_transactions_ < kMostWaitingTransactions; });
      ++waiting_transactions_;
    }
    Post([this, transaction] {
      engine_->Apply(*transaction);
      const std::lock_guard lock(mutex_);
      --waiting_transactions_;
      has_room_.notify_one();
    });
  }

  bool Post(std::function<void()> task) {
    {
      const std::lock_guard lock(mutex_);
      if (stopping_) return false;
      tasks_.push_back(std::move(task));
    }
    has_task_.notify_one();
    return true;
  }

  void Run() {
    for (;;) {
      std::function<void()> task;
      {
        std::unique_lock lock(mutex_);
        const auto has_work = [&] { return stopping_ || !tasks_.empty(); };
        if (progress_.empty()) {
          has_task_.wait(lock, has_work);
        } else {
          has_task_.wait_until(lock, progress_.begin()->first, has_work);
        }
        if (stopping_ && tasks_.empty()) return;
        if (!tasks_.empty()) {
          task = std::move(tasks_.front());
          tasks_.pop_front();
        }
      }
      if (task) task();
      ReportProgress();
    }
  }

  // A few at a time, so that transactions get their turn.
  void ReportProgress() {
    const Clock::time_point now = Clock::now();
    for (int n = 0; n < 16 && !progress_.empty() && progress_.begin()->first <= now; ++n) {
      const Outbox* outbox = progress_.begin()->second;
      progress_.erase(progress_.begin());
      Stream& stream = streams_.at(outbox);
      stream.due = now + stream.interval;
      progress_.emplace(stream.due, outbox);
      engine_->ReportProgress(stream.id);
    }
  }

  void WorkOffBacklogs() {
    while (std::optional<std::shared_ptr<StandingQuery>> query = behind_.Pop()) {
      Workspace workspace(dictionary_);  // Not kept, since costly steps leave it large.
      if ((*query)->WorkOff(workspace)) behind_.Push(*std::move(query));
    }
  }

  rdf::Dictionary& dictionary_;
  knowledge::Feed& feed_;
  const Limits limits_;

  // The main thread's.
  std::optional<Engine> engine_;
  absl::flat_hash_map<const Outbox*, Stream> streams_;
  absl::btree_set<std::pair<Clock::time_point, const Outbox*>> progress_;

  std::mutex mutex_;
  std::condition_variable has_task_;
  std::condition_variable has_room_;
  std::deque<std::function<void()>> tasks_;
  size_t waiting_transactions_ = 0;
  bool stopping_ = false;

  BlockingQueue<std::shared_ptr<StandingQuery>> behind_;  // Has each query once at most.
  std::thread main_thread_;
  std::thread backlog_threads_[kBacklogThreads];
};

Runner::Runner(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits)
    : state_(std::make_unique<State>(dictionary, feed, limits)) {}

Runner::~Runner() { Stop(); }

void Runner::Start() { state_->Follow(); }

void Runner::Open(sparql::Query query, std::chrono::milliseconds progress_interval,
                  const std::shared_ptr<Outbox>& outbox) {
  state_->Open(std::move(query), progress_interval, outbox);
}

void Runner::Close(std::shared_ptr<Outbox> outbox) { state_->Close(std::move(outbox)); }

void Runner::Stop() { state_->Stop(); }

}  // namespace owlpost::live
