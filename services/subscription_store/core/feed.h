#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "common/base/blocking_queue.h"
#include "services/subscription_store/core/rollout.h"

namespace owlpost::store {

// Hands the parts of a topic's changes to its followers. Their queues need no bound of their own,
// as whoever makes a change waits until every follower has applied it.
//
// Thread-safe. It must outlive its Followers.
template <typename Part>
class Feed {
 public:
  class Follower {
   public:
    // Gets `snapshot`, and then every part published from now on.
    Follower(Feed& feed, std::vector<Part> snapshot)
        : feed_(feed), progress_(feed.rollout_, feed.topic_) {
      for (Part& part : snapshot) parts_.Push(std::make_shared<const Part>(std::move(part)));
      const std::lock_guard lock(feed_.mutex_);
      feed_.followers_.push_back(this);
    }

    ~Follower() {
      const std::lock_guard lock(feed_.mutex_);
      std::erase(feed_.followers_, this);
    }

    // Waits for the next part. Returns null once the parts from before Close() have run out.
    std::shared_ptr<const Part> Next() { return parts_.Pop().value_or(nullptr); }
    void Close() { parts_.Close(); }

    void Applied(uint64_t revision) { progress_.Applied(revision); }

   private:
    friend class Feed;
    Feed& feed_;
    Rollout::Follower progress_;
    BlockingQueue<std::shared_ptr<const Part>> parts_;
  };

  Feed(Rollout& rollout, Topic topic) : rollout_(rollout), topic_(topic) {}

  void Publish(Part part) {
    const auto shared = std::make_shared<const Part>(std::move(part));
    const std::lock_guard lock(mutex_);
    for (Follower* follower : followers_) follower->parts_.Push(shared);
  }

 private:
  Rollout& rollout_;
  const Topic topic_;
  std::mutex mutex_;
  std::vector<Follower*> followers_;
};

// Cuts one revision into parts of about 1 MiB.
template <typename Part>
class PartCutter {
 public:
  // The part that the next `bytes` belong in.
  Part& RoomFor(size_t bytes) {
    constexpr size_t kPartBytes = size_t{1} << 20;
    if (parts_.empty() || used_ >= kPartBytes) {
      parts_.emplace_back();
      used_ = 0;
    }
    used_ += bytes;
    return parts_.back();
  }

  bool empty() const { return parts_.empty(); }

  // There is always at least one part.
  std::vector<Part> Finish(uint64_t revision) && {
    if (parts_.empty()) parts_.emplace_back();
    for (Part& part : parts_) part.set_revision(revision);
    parts_.back().set_last(true);
    return std::move(parts_);
  }

 private:
  std::vector<Part> parts_;
  size_t used_ = 0;
};

}  // namespace owlpost::store
