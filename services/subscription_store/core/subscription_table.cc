#include "services/subscription_store/core/subscription_table.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <random>
#include <utility>

#include "common/base/status.h"

namespace owlpost::store {
namespace {

// "s", the owner's name and a NUL come before the name. All subscriptions have the empty owner.
constexpr std::string_view kSubscriptionPrefix("s\0", 2);

std::string SubscriptionKey(std::string_view name) { return Cat(kSubscriptionPrefix, name); }

absl::Status NoSuchSubscription(std::string_view name) {
  return absl::NotFoundError(Cat("there is no subscription named '", name, "'"));
}

// Visits the durable subscriptions in `range` whose names `wanted` accepts, until `visit` is done.
absl::Status ScanSubscriptions(const storage::Partition& partition, const storage::KeyRange& range,
                               absl::FunctionRef<bool(std::string_view name)> wanted,
                               absl::FunctionRef<bool(v1::Subscription&, size_t bytes)> visit) {
  absl::Status status;
  RETURN_IF_ERROR(partition.Scan(range, [&](std::string_view key, std::string_view value) {
    const std::string_view name = key.substr(kSubscriptionPrefix.size());
    if (!wanted(name)) return true;
    v1::Subscription subscription;
    if (subscription.ParseFromArray(value.data(), value.size())) {
      return visit(subscription, value.size());
    }
    status = Damaged(Cat("the subscription '", name, "'"));
    return false;
  }));
  return status;
}

}  // namespace

struct SubscriptionTable::Transaction {
  Session session = kDurable;
  const SubscriptionDraft& put;
  std::vector<std::string> deleted;
  bool allow_missing = false;

  absl::StatusOr<Outcome> result = Outcome();
  bool done = false;
};

// Transactions that share one write. Each sees the effects of those before it.
class SubscriptionTable::Group {
 public:
  explicit Group(SubscriptionTable& table) : table_(table), revision_(table.journal_.revision()) {}

  // Changes nothing if it fails.
  absl::StatusOr<Outcome> Stage(Transaction& transaction, bool more_follow) {
    const Session session = transaction.session;
    if (session != kDurable && !IsOpen(session))
      return absl::NotFoundError("the session has ended");
    Outcome outcome;
    std::vector<std::string> put_values;  // Empty for one that is unchanged.
    for (const v1::Subscription& subscription : transaction.put.subscriptions()) {
      ASSIGN_OR_RETURN(const std::optional<std::string> old, Find(session, subscription.name()));
      std::string value = subscription.SerializeAsString();
      ++(!old ? outcome.created : *old != value ? outcome.replaced : outcome.unchanged);
      put_values.push_back(old == value ? std::string() : std::move(value));
    }
    std::vector<std::string> deleted;
    for (std::string& name : transaction.deleted) {
      ASSIGN_OR_RETURN(const std::optional<std::string> old, Find(session, name));
      if (!old && !transaction.allow_missing) return NoSuchSubscription(name);
      if (old) deleted.push_back(std::move(name));
    }
    outcome.deleted = deleted.size();

    PartCutter<Part> parts;
    for (size_t at = 0; at < put_values.size(); ++at) {
      if (put_values[at].empty()) continue;
      const v1::Subscription& put = transaction.put.subscriptions()[at];
      *parts.RoomFor(put_values[at].size()).add_put() = put;
      Record(session, put.name(), std::move(put_values[at]), more_follow);
    }
    for (std::string& name : deleted) {
      Record(session, name, std::nullopt, more_follow);
      parts.RoomFor(name.size()).add_deleted(std::move(name));
    }
    AddRevision(session, std::move(parts));
    outcome.revision = revision_;
    return outcome;
  }

  void StageEndedSessions() {
    const std::lock_guard lock(table_.mutex_);
    ended_.assign(table_.ended_sessions_.begin(), table_.ended_sessions_.end());
    for (const Session session : ended_) {
      PartCutter<Part> parts;
      for (const auto& [name, _] : table_.transients_[session]) {
        parts.RoomFor(name.size()).add_deleted(name);
      }
      AddRevision(session, std::move(parts));
    }
  }

  // Writes even if nothing changed: what a repeat found in place may be from a write that failed.
  absl::Status Commit() {
    return table_.journal_.Write(std::move(batch_), revision_, [&] {
      for (Part& part : parts_) {
        if (part.session() != kDurable) ApplyTransient(part);
        table_.feed_.Publish(std::move(part));
      }
      table_.rollout_.Committed(kSubscriptions, revision_);
      const std::lock_guard lock(table_.mutex_);
      for (const Session session : ended_) {
        table_.transients_.erase(session);
        table_.ended_sessions_.erase(session);
      }
    });
  }

 private:
  bool IsOpen(Session session) const {
    const std::lock_guard lock(table_.mutex_);
    return table_.open_sessions_.contains(session);
  }

  // The subscription's stored value, as this group leaves it.
  absl::StatusOr<std::optional<std::string>> Find(Session session, const std::string& name) const {
    if (!staged_.empty()) {
      const auto staged = staged_.find(std::pair(session, name));
      if (staged != staged_.end()) return staged->second;
    }
    if (session == kDurable) return table_.journal_.partition().Get(SubscriptionKey(name));
    const Transients& transients = table_.transients_[session];
    const auto found = transients.find(name);
    if (found == transients.end()) return std::nullopt;
    return found->second.SerializeAsString();
  }

  void Record(Session session, const std::string& name, std::optional<std::string> value,
              bool more_follow) {
    if (more_follow) staged_[{session, name}] = value;
    if (session != kDurable) return;
    if (value) {
      batch_.Put(SubscriptionKey(name), *std::move(value));
    } else {
      batch_.Delete(SubscriptionKey(name));
    }
  }

  void AddRevision(Session session, PartCutter<Part> parts) {
    if (parts.empty()) return;
    for (Part& part : std::move(parts).Finish(++revision_)) {
      part.set_session(session);
      parts_.push_back(std::move(part));
    }
  }

  void ApplyTransient(const Part& part) {
    Transients& transients = table_.transients_[part.session()];
    for (const v1::Subscription& put : part.put()) transients[put.name()] = put;
    for (const std::string& name : part.deleted()) transients.erase(name);
  }

  SubscriptionTable& table_;
  uint64_t revision_;
  std::vector<Session> ended_;
  storage::WriteBatch batch_;
  std::deque<Part> parts_;
  absl::flat_hash_map<std::pair<Session, std::string>, std::optional<std::string>> staged_;
};

absl::StatusOr<std::unique_ptr<SubscriptionTable>> SubscriptionTable::Open(storage::Store& storage,
                                                                           Rollout& rollout) {
  ASSIGN_OR_RETURN(Journal journal, Journal::Open(storage, "subscriptions"));
  return std::make_unique<SubscriptionTable>(std::move(journal), rollout);
}

SubscriptionTable::SubscriptionTable(Journal journal, Rollout& rollout)
    : rollout_(rollout), feed_(rollout, kSubscriptions), journal_(std::move(journal)) {
  rollout_.Committed(kSubscriptions, journal_.revision());
  rollout_.OnDrained([this](uint64_t oldest) {
    Part news;
    news.set_oldest_in_use(oldest);
    feed_.Publish(std::move(news));
  });
}

SubscriptionTable::~SubscriptionTable() { rollout_.OnDrained(nullptr); }

absl::StatusOr<SubscriptionTable::Outcome> SubscriptionTable::Put(const SubscriptionDraft& draft,
                                                                  Session session) {
  Transaction transaction{.session = session, .put = draft};
  return Run(transaction);
}

absl::StatusOr<SubscriptionTable::Outcome> SubscriptionTable::Delete(std::vector<std::string> names,
                                                                     bool allow_missing,
                                                                     Session session) {
  const SubscriptionDraft none;
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  Transaction transaction{
      .session = session, .put = none, .deleted = std::move(names), .allow_missing = allow_missing};
  return Run(transaction);
}

Session SubscriptionTable::OpenSession() {
  // Random, so that a session from before a restart is not taken for a new one.
  std::random_device random;
  const Session session = std::uniform_int_distribution<Session>(kDurable + 1)(random);
  const std::lock_guard lock(mutex_);
  open_sessions_.insert(session);
  return session;
}

void SubscriptionTable::EndSession(Session session) {
  const std::lock_guard lock(mutex_);
  if (open_sessions_.erase(session) != 0) ended_sessions_.insert(session);
}

absl::Status SubscriptionTable::Sweep() {
  if (const std::lock_guard lock(mutex_); ended_sessions_.empty()) return absl::OkStatus();
  return Put(SubscriptionDraft()).status();
}

absl::StatusOr<SubscriptionTable::Outcome> SubscriptionTable::Run(Transaction& transaction) {
  std::unique_lock lock(mutex_);
  waiting_.push_back(&transaction);
  committed_.wait(lock, [&] { return transaction.done || !committing_; });
  if (!transaction.done) {
    committing_ = true;
    const std::vector<Transaction*> group = std::exchange(waiting_, {});
    lock.unlock();
    Commit(group);
    lock.lock();
    for (Transaction* member : group) member->done = true;
    committing_ = false;
    committed_.notify_all();
  }
  lock.unlock();
  RETURN_IF_ERROR(transaction.result.status());
  RETURN_IF_ERROR(rollout_.AwaitInForce(kSubscriptions, transaction.result->revision));
  return transaction.result;
}

void SubscriptionTable::Commit(const std::vector<Transaction*>& transactions) {
  const std::lock_guard lock(writing_);
  Group group(*this);
  group.StageEndedSessions();
  for (Transaction* transaction : transactions) {
    transaction->result = group.Stage(*transaction, transaction != transactions.back());
  }
  if (const absl::Status written = group.Commit(); !written.ok()) {
    for (Transaction* transaction : transactions) transaction->result = written;
  }
}

absl::StatusOr<v1::Subscription> SubscriptionTable::Get(std::string_view name) const {
  ASSIGN_OR_RETURN(const std::optional<std::string> value,
                   journal_.partition().Get(SubscriptionKey(name)));
  if (!value) return NoSuchSubscription(name);
  v1::Subscription subscription;
  if (!subscription.ParseFromString(*value)) return Damaged(Cat("the subscription '", name, "'"));
  return subscription;
}

absl::StatusOr<v1::ListSubscriptionsResponse> SubscriptionTable::List(
    const v1::ListSubscriptionsRequest& request) const {
  constexpr size_t kPageBytes = size_t{1} << 20;
  const int page_size = request.page_size() == 0 ? 1000 : std::min(request.page_size(), 10'000U);
  // The token is the first name of the next page.
  storage::KeyRange range = storage::KeyRange::WithPrefix(SubscriptionKey(request.prefix()));
  range.begin = std::clamp(SubscriptionKey(request.page_token()), range.begin, range.end);

  v1::ListSubscriptionsResponse page;
  size_t page_bytes = 0;
  const auto add = [&](v1::Subscription& subscription, size_t bytes) {
    if (page.subscriptions_size() == page_size || page_bytes >= kPageBytes) {
      page.set_next_page_token(subscription.name());
      return false;
    }
    page_bytes += bytes;
    *page.add_subscriptions() = std::move(subscription);
    return true;
  };
  const auto any = [](std::string_view) { return true; };
  RETURN_IF_ERROR(ScanSubscriptions(journal_.partition(), range, any, add));
  return page;
}

absl::StatusOr<std::unique_ptr<SubscriptionTable::Follower>> SubscriptionTable::Follow(
    Shard shard) {
  const std::lock_guard lock(writing_);
  PartCutter<Part> durable;
  RETURN_IF_ERROR(ScanSubscriptions(
      journal_.partition(), storage::KeyRange::WithPrefix(kSubscriptionPrefix),
      [&](std::string_view name) { return shard.Owns(name); },
      [&](v1::Subscription& subscription, size_t bytes) {
        *durable.RoomFor(bytes).add_put() = std::move(subscription);
        return true;
      }));
  std::vector<Part> snapshot = std::move(durable).Finish(journal_.revision());
  for (const auto& [session, transients] : transients_) {
    Part part;
    part.set_revision(journal_.revision());
    part.set_session(session);
    for (const auto& [name, subscription] : transients) {
      if (shard.Owns(name)) *part.add_put() = subscription;
    }
    snapshot.insert(snapshot.end() - 1, std::move(part));
  }
  return std::make_unique<Follower>(feed_, std::move(snapshot));
}

SubscriptionTable::Part SubscriptionTable::Narrow(const Part& part, Shard shard) {
  Part narrow;
  if (part.has_revision()) narrow.set_revision(part.revision());
  narrow.set_last(part.last());
  narrow.set_session(part.session());
  narrow.set_oldest_in_use(part.oldest_in_use());
  for (const v1::Subscription& subscription : part.put()) {
    if (shard.Owns(subscription.name())) *narrow.add_put() = subscription;
  }
  for (const std::string& name : part.deleted()) {
    if (shard.Owns(name)) narrow.add_deleted(name);
  }
  return narrow;
}

}  // namespace owlpost::store
