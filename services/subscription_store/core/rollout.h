#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"

namespace owlpost::store {

// Each topic has revisions of its own.
enum Topic { kKnowledge, kSubscriptions, kTopics };
using Revisions = std::array<uint64_t, kTopics>;

// Follows each revision from its commit until it is in force:
//
//   committed  It is in storage, and on its way to the followers.
//   applied    Every follower has applied it, so the reasoners are told.
//   in force   Every reasoner pins new batches to it, or to a later one.
//
// Thread-safe. It must outlive its Followers and Watchers.
class Rollout {
 public:
  // Until it is destroyed, later revisions of the topic wait for it.
  class Follower {
   public:
    Follower(Rollout& rollout, Topic topic);
    ~Follower();

    void Applied(uint64_t revision);

   private:
    friend class Rollout;
    Rollout& rollout_;
    const Topic topic_;
    uint64_t applied_ = 0;
  };

  // Stands for a reasoner. Until it is destroyed, later revisions wait for it to pin them.
  class Watcher {
   public:
    explicit Watcher(Rollout& rollout);
    ~Watcher();

    // Waits until the applied revisions are not those that it last returned. Returns nothing after
    // Close() or Rollout::Stop().
    std::optional<Revisions> Next();
    void Close();

    // `oldest` is the earliest revision of the subscriptions that an unfinished batch is pinned to.
    void Pinned(const Revisions& pinned, uint64_t oldest);

   private:
    friend class Rollout;
    Rollout& rollout_;
    std::optional<Revisions> told_;
    Revisions pinned_ = {};
    uint64_t oldest_ = 0;
    bool closed_ = false;
  };

  void Committed(Topic topic, uint64_t revision);

  // Fails with UNAVAILABLE after Stop().
  absl::Status AwaitInForce(Topic topic, uint64_t revision);

  // `listener` hears when the oldest revision of the subscriptions that is in use moves on. It must
  // not call back.
  void OnDrained(std::function<void(uint64_t oldest)> listener);

  // Ends every wait. Call it before the followers leave, or revisions would pass without them.
  void Stop();

 private:
  void Advance();

  std::mutex mutex_;
  std::condition_variable applied_moved_;
  std::condition_variable in_force_moved_;
  std::vector<const Follower*> followers_;
  std::vector<const Watcher*> watchers_;
  std::function<void(uint64_t)> on_drained_;
  Revisions committed_ = {};
  Revisions applied_ = {};
  Revisions in_force_ = {};
  uint64_t oldest_ = 0;
  bool stopped_ = false;
};

}  // namespace owlpost::store
