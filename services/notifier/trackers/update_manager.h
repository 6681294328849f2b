#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_set.h"
#include "common/knowledge/feed.h"
#include "services/notifier/trackers/history.h"
#include "services/notifier/trackers/limits.h"
#include "services/notifier/trackers/term_order.h"
#include "services/notifier/trackers/tracker_index.h"

namespace owlpost::trackers {

// Follows the knowledge, and queues each transaction's change for the TrackerStreams whose trackers
// it touches. It finds those through one index, so the others cost nothing. It has no thread, and
// never waits for a client.
//
// Thread-safe. It must outlive its streams, and its arguments must outlive it.
class UpdateManager final : private knowledge::Follower {
 public:
  UpdateManager(const rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits = {});
  ~UpdateManager() override;

  // Each stream ends with UNAVAILABLE after what it has queued, and a last token.
  void Stop();

  // The memory of the updates that streams have yet to hand over.
  size_t queued_bytes() const;

  const rdf::Dictionary& dictionary() const { return dictionary_; }

 private:
  friend class TrackerStream;

  void Start(const std::shared_ptr<const knowledge::Revision>& revision) override;
  void Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) override;
  void Route(const std::vector<Statement>& statements, bool added);

  // How many statements a new update may have. It ends stalled streams if they are in the way.
  size_t MakeRoom();

  const rdf::Dictionary& dictionary_;
  knowledge::Feed& feed_;
  const Limits limits_;
  TermOrder term_order_;

  mutable std::mutex mutex_;  // Guards the rest, and the streams' queues.
  std::shared_ptr<const knowledge::Revision> latest_;
  History history_;
  TrackerIndex index_;
  CoverageTest test_;
  absl::flat_hash_set<TrackerStream*> streams_;
  absl::btree_set<std::pair<uint64_t, TrackerStream*>> awaited_;
  size_t queued_bytes_ = 0;
  absl::Time last_eviction_ = absl::InfinitePast();
  bool stopped_ = false;

  // For the transaction being applied.
  std::vector<TrackerStream*> touched_;
  uint64_t statement_number_ = 0;
};

}  // namespace owlpost::trackers
