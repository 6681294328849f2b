#include "services/notifier/core/notifier.h"

#include <algorithm>
#include <mutex>
#include <random>

#include "absl/container/flat_hash_set.h"
#include "common/base/status.h"
#include "services/notifier/core/partition_worker.h"
#include "services/notifier/core/records.h"

namespace owlpost::notifier {
namespace {

// Returns a Done to be called `parts` times, which then calls `done` with the first error.
Done Join(size_t parts, Done done) {
  struct State {
    std::mutex mutex;
    size_t left;
    absl::Status status;
    Done done;
  };
  const auto state = std::make_shared<State>();
  state->left = parts;
  state->done = std::move(done);
  return [state](const absl::Status& status) {
    std::unique_lock lock(state->mutex);
    state->status.Update(status);
    if (--state->left > 0) return;
    lock.unlock();
    state->done(state->status);
  };
}

absl::StatusOr<uint64_t> FixPartitionCount(storage::Store& store, uint64_t wanted) {
  constexpr std::string_view kKey = "partitions";
  ASSIGN_OR_RETURN(const auto layout, store.Open("inboxes", kStoredFormat));
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, layout->Get(kKey));
  if (stored) {
    RETURN_IF_ERROR(DecodeNumbers(*stored, {&wanted}));
  } else {
    storage::WriteBatch batch;
    batch.Put(std::string(kKey), EncodeNumbers({wanted}));
    RETURN_IF_ERROR(layout->Write(batch));
  }
  return wanted;
}

absl::Status CheckDurableName(std::string_view name) {
  if (!name.empty() && !name.starts_with(kTemporaryPrefix)) return absl::OkStatus();
  return InvalidArgument("an inbox's name cannot be empty or start with a control character");
}

absl::Status CheckPositions(const std::vector<Position>& inboxes) {
  if (inboxes.empty()) return InvalidArgument("name at least one inbox to consume");
  absl::flat_hash_set<std::string_view> seen;
  for (const Position& inbox : inboxes) {
    RETURN_IF_ERROR(CheckDurableName(inbox.name));
    if (!seen.insert(inbox.name).second) {
      return InvalidArgument("the inbox '", inbox.name, "' is named twice");
    }
  }
  return absl::OkStatus();
}

}  // namespace

uint32_t PartitionOf(std::string_view inbox, size_t partitions) {
  if (partitions == 1) return 0;
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, whose low bits are weak.
  for (const char byte : inbox) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return (hash ^ hash >> 32) % partitions;
}

void Consumer::Acknowledge(absl::Span<const Acknowledgement> acknowledgements) const {
  absl::flat_hash_map<PartitionWorker*, std::vector<Acknowledgement>> parts;
  for (const Acknowledgement& acknowledgement : acknowledgements) {
    if (acknowledgement.inbox >= worker_of_inbox_.size()) {
      if (const std::shared_ptr<Sink> sink = sink_.lock()) {
        sink->Fail(InvalidArgument("an acknowledgement is for inbox number ", acknowledgement.inbox,
                                   ", which this consumer does not have"));
      }
      return;
    }
    parts[worker_of_inbox_[acknowledgement.inbox]].push_back(acknowledgement);
  }
  for (auto& [worker, part] : parts) {
    worker->Post({[id = id_, own = std::move(part)](InboxLog&, Dispatcher& dispatcher) {
      dispatcher.Acknowledge(id, own);
      return absl::OkStatus();
    }});
  }
}

void Consumer::Wake() const {
  for (PartitionWorker* worker : workers_) {
    worker->Post({[id = id_](InboxLog&, Dispatcher& dispatcher) {
      dispatcher.Wake(id);
      return absl::OkStatus();
    }});
  }
}

void Consumer::Close(Done done) const {
  if (done && workers_.empty()) return done(absl::OkStatus());
  const Done part_done = done ? Join(workers_.size(), std::move(done)) : nullptr;
  for (PartitionWorker* worker : workers_) {
    const auto detach = [id = id_](InboxLog&, Dispatcher& dispatcher) {
      return dispatcher.Detach(id)
                 ? absl::OkStatus()
                 : absl::UnavailableError("the consumer had already lost its inboxes");
    };
    worker->Post({detach, part_done});
  }
}

// Consumers' ids name temporary inboxes, so a match for one from before a restart must miss.
Notifier::Notifier(Options options)
    : options_(std::move(options)), next_consumer_(uint64_t{std::random_device()()} << 31) {}

Notifier::~Notifier() { Stop(); }

absl::StatusOr<std::unique_ptr<Notifier>> Notifier::Open(storage::Store& store, Options options) {
  CHECK_INVARIANT(options.partitions > 0);
  ASSIGN_OR_RETURN(const uint64_t partitions, FixPartitionCount(store, options.partitions));
  ASSIGN_OR_RETURN(options.restore_mark, store.RestoreMark());
  std::unique_ptr<Notifier> notifier(new Notifier(std::move(options)));
  for (uint64_t i = 0; i < partitions; ++i) {
    ASSIGN_OR_RETURN(auto partition, store.Open(Cat("inboxes/", i), kStoredFormat));
    ASSIGN_OR_RETURN(auto worker, PartitionWorker::Start(std::move(partition), notifier->options_));
    notifier->workers_.push_back(std::move(worker));
  }
  return notifier;
}

void Notifier::Stop() {
  for (const auto& worker : workers_) worker->Stop();
}

Consumer Notifier::Consume(std::vector<Position> inboxes, Window window,
                           std::shared_ptr<Sink> sink) {
  if (const absl::Status status = CheckPositions(inboxes); !status.ok()) {
    sink->Fail(status);
    return {};
  }
  return Attach(std::move(inboxes), window, /*temporary=*/false, std::move(sink));
}

Consumer Notifier::ConsumeTemporary(std::shared_ptr<Sink> sink, std::string& inbox) {
  inbox = Cat(kTemporaryPrefix, absl::Hex(next_consumer_++));
  return Attach({{inbox}}, {}, /*temporary=*/true, std::move(sink));
}

Consumer Notifier::Attach(std::vector<Position> inboxes, Window window, bool temporary,
                          std::shared_ptr<Sink> sink) {
  Consumer consumer;
  consumer.id_ = next_consumer_++;
  consumer.sink_ = sink;
  std::vector<Attachment> parts(workers_.size(), {consumer.id_, sink, {}, window, temporary});
  for (uint32_t index = 0; index < inboxes.size(); ++index) {
    const uint32_t partition = PartitionOf(inboxes[index].name, workers_.size());
    parts[partition].inboxes.push_back({index, std::move(inboxes[index])});
    consumer.worker_of_inbox_.push_back(workers_[partition].get());
  }
  const Done done = [sink = std::move(sink)](const absl::Status& status) {
    if (!status.ok()) sink->Fail(status);
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].inboxes.empty()) continue;
    consumer.workers_.push_back(workers_[i].get());
    auto attach = [part = std::move(parts[i])](InboxLog&, Dispatcher& dispatcher) {
      dispatcher.Attach(part);
      return absl::OkStatus();
    };
    workers_[i]->Post({std::move(attach), done});
  }
  return consumer;
}

void Notifier::CreateInboxes(std::vector<std::string> names, Done done) {
  std::vector<std::vector<std::string>> parts(workers_.size());
  for (std::string& name : names) {
    if (const absl::Status status = CheckDurableName(name); !status.ok()) return done(status);
    parts[PartitionOf(name, workers_.size())].push_back(std::move(name));
  }
  const Done part_done = Join(parts.size(), std::move(done));
  for (size_t i = 0; i < parts.size(); ++i) {
    auto create = [part = std::move(parts[i])](InboxLog& log, Dispatcher&) {
      for (const std::string& name : part) log.FindOrCreate(name);
      return absl::OkStatus();
    };
    workers_[i]->Post({std::move(create), part_done});
  }
}

void Notifier::DeleteInbox(std::string name, Done done) {
  if (const absl::Status status = CheckDurableName(name); !status.ok()) return done(status);
  PartitionWorker& worker = *workers_[PartitionOf(name, workers_.size())];
  auto remove = [name = std::move(name)](InboxLog& log, Dispatcher& dispatcher) {
    Inbox* inbox = log.Find(name);
    if (inbox == nullptr) return absl::NotFoundError(Cat("there is no inbox '", name, "'"));
    dispatcher.FailConsumersOf(*inbox,
                               absl::NotFoundError(Cat("the inbox '", name, "' was deleted")));
    log.Delete(*inbox);
    return absl::OkStatus();
  };
  worker.Post({std::move(remove), std::move(done)});
}

void Notifier::ListInboxes(std::string_view prefix, std::string_view after, size_t limit,
                           std::function<void(absl::StatusOr<std::vector<InboxSummary>>)> done) {
  storage::KeyRange names = storage::KeyRange::WithPrefix(prefix);
  names.begin = std::max({names.begin, std::string(after) + '\0',
                          storage::KeyRange::WithPrefix(kTemporaryPrefix).end});
  const auto parts = std::make_shared<std::vector<std::vector<InboxSummary>>>(workers_.size());
  const Done part_done =
      Join(workers_.size(), [parts, limit, done = std::move(done)](const absl::Status& status) {
        if (!status.ok()) return done(status);
        std::vector<InboxSummary> all;
        for (auto& part : *parts) std::ranges::move(part, std::back_inserter(all));
        std::ranges::sort(all, {}, &InboxSummary::name);
        all.resize(std::min(all.size(), limit));
        done(std::move(all));
      });
  for (size_t i = 0; i < workers_.size(); ++i) {
    const auto list = [parts, i, names, limit](InboxLog& log, Dispatcher&) {
      (*parts)[i] = log.List(names, limit);
      return absl::OkStatus();
    };
    workers_[i]->Post({list, part_done});
  }
}

}  // namespace owlpost::notifier
