#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/status/status.h"
#include "common/base/pool.h"
#include "owlpost/cluster/v1/matcher.pb.h"
#include "services/matcher/core/matcher.h"
#include "services/matcher/shard/knowledge_source.h"
#include "services/matcher/shard/roster.h"
#include "services/matcher/shard/turn_lock.h"

namespace owlpost::sparql {
class Advisor;
}

namespace owlpost::matcher {

// A Matcher that answers at any revision that is in use, while later ones are being applied.
// Changes take the Matcher for a moment at a time, in turn with the events.
//
// Thread-safe, but only one thread may call Apply().
class Shard {
 public:
  // `dictionary` and `knowledge` must outlive it.
  Shard(rdf::Dictionary& dictionary, const KnowledgeSource& knowledge, Limits limits = {});
  ~Shard();

  // Takes the next part of the store's feed. A stored query that does not parse, as may happen
  // after a downgrade, is left out, and Describe() says so.
  void Apply(const cluster::v1::FollowSubscriptionsResponse& part);

  // These are the calls of owlpost.cluster.v1.MatcherService.
  absl::Status Match(const cluster::v1::MatchRequest& request,
                     cluster::v1::MatchResponse& response);
  absl::Status Prepare(uint64_t knowledge_revision);
  void Describe(const cluster::v1::DescribeRequest& request,
                cluster::v1::DescribeResponse& response);

  // Does a little chain ordering. Returns true when none is left.
  bool OrderChains();

  // How many requests have been matched.
  uint64_t requests() const { return requests_; }

  // Retired ones included.
  size_t subscriptions();

 private:
  struct Worker;

  void Put(const cluster::v1::FollowSubscriptionsResponse& part);
  void Delete(const cluster::v1::FollowSubscriptionsResponse& part);
  void Release(uint64_t oldest_in_use);

  const KnowledgeSource& knowledge_;
  rdf::Dictionary& dictionary_;
  Pool<Worker> workers_;
  std::atomic<uint64_t> requests_ = 0;

  // It answers at the revisions from the first up to, but not including, the second.
  std::atomic<uint64_t> first_revision_ = 0;
  std::atomic<uint64_t> end_revision_ = 0;

  TurnLock lock_;
  Matcher matcher_;
  Roster roster_;

  std::mutex advising_;
  std::unique_ptr<sparql::Advisor> advisor_;
};

}  // namespace owlpost::matcher
