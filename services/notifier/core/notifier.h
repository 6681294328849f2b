#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/storage/storage.h"
#include "services/notifier/core/types.h"

namespace owlpost::notifier {

class PartitionWorker;
using Workers = std::vector<std::unique_ptr<PartitionWorker>>;

// Which partition holds an inbox. Stored data depends on it, so it never changes.
uint32_t PartitionOf(std::string_view inbox, size_t partitions);

// One ordered stream of batches of matches. One thread at a time may use it.
class Deliverer {
 public:
  // Stores `matches`, in the format of common/notification/matches.h, but for the events that
  // `publisher` has had stored in the last 24 hours. An empty `publisher` has no such protection.
  void Deliver(std::string publisher, std::string matches);

 private:
  friend class Notifier;
  class Answers;

  Deliverer(const Workers& workers, Done answer);

  const Workers* workers_;
  std::shared_ptr<Answers> answers_;
};

// One reader of some inboxes. It must be closed. Thread-safe.
class Consumer {
 public:
  // Acknowledgements are cumulative. A wrong one fails the sink.
  void Acknowledge(absl::Span<const Acknowledgement> acknowledgements) const;

  // Says that the sink has room again.
  void Wake() const;

  // Hands its inboxes to those that stand by. `done`, if any, follows the sync of its
  // acknowledgements. Closing twice does no harm.
  void Close(Done done = nullptr) const;

 private:
  friend class Notifier;

  uint64_t id_ = 0;
  std::weak_ptr<Sink> sink_;
  std::vector<PartitionWorker*> worker_of_inbox_;
  std::vector<PartitionWorker*> workers_;
};

// Keeps the inboxes, durably, and feeds their consumers. Thread-safe, and no call blocks but Open()
// and Stop(). It must outlive the use of its Deliverers and Consumers.
class Notifier {
 public:
  // `store` must outlive it.
  static absl::StatusOr<std::unique_ptr<Notifier>> Open(storage::Store& store,
                                                        Options options = {});
  ~Notifier();

  // Syncs, and fails all consumers and later calls with UNAVAILABLE.
  void Stop();

  // `answer` is called with OK for each batch in turn, once it is synced. An error is its last
  // call, and stands for every batch not yet answered: no partition stores a batch after one it
  // lacks.
  Deliverer NewDeliverer(Done answer) { return {workers_, std::move(answer)}; }

  // Errors go to the sink.
  Consumer Consume(std::vector<Position> inboxes, Window window, std::shared_ptr<Sink> sink);

  // Makes an inbox that is deleted when its consumer is closed, and needs no acknowledgements.
  // `inbox` gets its name. It exists for every batch that is delivered after this returns.
  Consumer ConsumeTemporary(std::shared_ptr<Sink> sink, std::string& inbox);

  // Makes those that do not exist.
  void CreateInboxes(std::vector<std::string> names, Done done);

  void DeleteInbox(std::string name, Done done);

  // Gives the first `limit` durable inboxes that start with `prefix` and sort after `after`.
  void ListInboxes(std::string_view prefix, std::string_view after, size_t limit,
                   std::function<void(absl::StatusOr<std::vector<InboxSummary>>)> done);

 private:
  explicit Notifier(Options options);

  Consumer Attach(std::vector<Position> inboxes, Window window, bool temporary,
                  std::shared_ptr<Sink> sink);

  const Options options_;
  Workers workers_;
  std::atomic<uint64_t> next_consumer_;
};

}  // namespace owlpost::notifier
