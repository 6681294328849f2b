#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "common/knowledge/transaction.h"

namespace owlpost::knowledge {

// Hears of one revision, and then of every later one, in order and with no gap.
//
// Calls come one at a time, and must not call Follow() or Unfollow(). A transaction is not in force
// until Apply() has returned: what is done there is done before the writer hears back, and delays
// every writer. So never wait for a client there. Events are matched meanwhile.
class Follower {
 public:
  virtual ~Follower() = default;

  virtual void Start(const std::shared_ptr<const Revision>& revision) = 0;
  virtual void Apply(const std::shared_ptr<const Transaction>& transaction) = 0;
};

// How the services of a process follow the knowledge, in the ids of its Dictionary. Whatever keeps
// that process's copy publishes to it: a reasoner, or a replica. Thread-safe.
class Feed {
 public:
  // Calls Start() before it returns. Unfollow() before either object is destroyed.
  void Follow(Follower& follower);

  // No call to `follower` is under way once it returns.
  void Unfollow(Follower& follower);

  // Never older than a transaction whose writer has heard back. It does not wait for followers, so
  // it may be one revision ahead of them.
  std::shared_ptr<const Revision> Latest() const;

  // For the publisher: where the feed starts, if not empty at revision 0. Only before any Follow().
  void StartAt(std::shared_ptr<const Revision> revision);

  // For the publisher. `transaction` must lead on from Latest().
  void Publish(const std::shared_ptr<const Transaction>& transaction);

 private:
  void SetLatest(std::shared_ptr<const Revision> revision);

  std::mutex calling_;
  std::vector<Follower*> followers_;

  mutable std::mutex latest_mutex_;
  std::shared_ptr<const Revision> latest_ = std::make_shared<const Revision>();
};

}  // namespace owlpost::knowledge
