#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/subscription_store/core/feed.h"
#include "services/subscription_store/core/journal.h"
#include "services/subscription_store/core/slots.h"
#include "services/subscription_store/core/subscription_draft.h"

namespace owlpost::store {

// Owns transient subscriptions, which are never stored.
using Session = uint64_t;
inline constexpr Session kDurable = 0;

// The subscriptions. Each change is whole or not at all, takes the next revision unless it changes
// nothing, and returns once that is in force. Changes made at the same time share a write.
//
// Thread-safe.
class SubscriptionTable {
 public:
  using Part = cluster::v1::FollowSubscriptionsResponse;
  using Follower = Feed<Part>::Follower;

  struct Outcome {
    uint64_t revision = 0;
    uint64_t created = 0;
    uint64_t replaced = 0;
    uint64_t unchanged = 0;
    uint64_t deleted = 0;
  };

  static absl::StatusOr<std::unique_ptr<SubscriptionTable>> Open(storage::Store& storage,
                                                                 Rollout& rollout);
  SubscriptionTable(Journal journal, Rollout& rollout);
  ~SubscriptionTable();

  // For these two, NOT_FOUND may mean that the session has ended.
  absl::StatusOr<Outcome> Put(const SubscriptionDraft& draft, Session session = kDurable);
  absl::StatusOr<Outcome> Delete(std::vector<std::string> names, bool allow_missing,
                                 Session session = kDurable);

  // These two never wait. An ended session's subscriptions go with the next change, or Sweep().
  Session OpenSession();
  void EndSession(Session session);
  absl::Status Sweep();

  // These two know only the durable subscriptions.
  absl::StatusOr<v1::Subscription> Get(std::string_view name) const;
  absl::StatusOr<v1::ListSubscriptionsResponse> List(
      const v1::ListSubscriptionsRequest& request) const;

  // The follower's snapshot holds only the shard's subscriptions. Narrow() its later parts.
  absl::StatusOr<std::unique_ptr<Follower>> Follow(Shard shard);
  static Part Narrow(const Part& part, Shard shard);

 private:
  struct Transaction;
  class Group;
  using Transients = absl::flat_hash_map<std::string, v1::Subscription>;

  absl::StatusOr<Outcome> Run(Transaction& transaction);
  void Commit(const std::vector<Transaction*>& transactions);

  Rollout& rollout_;
  Feed<Part> feed_;

  std::mutex mutex_;  // Held only briefly.
  std::condition_variable committed_;
  std::vector<Transaction*> waiting_;
  bool committing_ = false;
  absl::flat_hash_set<Session> open_sessions_;
  absl::flat_hash_set<Session> ended_sessions_;  // Whose subscriptions are yet to be deleted.

  std::mutex writing_;
  Journal journal_;
  absl::flat_hash_map<Session, Transients> transients_;
};

}  // namespace owlpost::store
