#include "services/notifier/trackers/update_manager.h"

#include <limits>
#include <optional>

#include "absl/time/clock.h"
#include "services/notifier/trackers/tracker_stream.h"

namespace owlpost::trackers {

UpdateManager::UpdateManager(const rdf::Dictionary& dictionary, knowledge::Feed& feed,
                             Limits limits)
    : dictionary_(dictionary),
      feed_(feed),
      limits_(limits),
      term_order_(dictionary),
      history_(limits.history),
      test_(dictionary) {
  feed_.Follow(*this);
}

UpdateManager::~UpdateManager() { feed_.Unfollow(*this); }

void UpdateManager::Stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  for (TrackerStream* stream : streams_) stream->WantProgress();
}

size_t UpdateManager::queued_bytes() const {
  const std::lock_guard lock(mutex_);
  return queued_bytes_;
}

void UpdateManager::Start(const std::shared_ptr<const knowledge::Revision>& revision) {
  const std::lock_guard lock(mutex_);
  latest_ = revision;
  history_.StartAt(revision->position());
}

void UpdateManager::Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) {
  // The inferences of a large load, or about a large owl:sameAs group, are worked out only for a
  // tracker that is there to hear them.
  constexpr size_t kLargeChange = 10'000;
  const knowledge::Difference<Statement>& stated = transaction->stated();
  const Commit commit = Commit::Of(*transaction->after());
  const std::lock_guard lock(mutex_);
  std::optional<knowledge::Difference<Statement>> inferred;
  if (index_.wants_inferred() || (stated.removed.size() + stated.added.size() < kLargeChange &&
                                  !transaction->MayTouchLargeGroup())) {
    inferred = InferredChange(*transaction);
  }
  history_.Add(commit, stated, inferred ? &*inferred : nullptr);
  latest_ = transaction->after();

  Route(stated.removed, /*added=*/false);
  Route(stated.added, /*added=*/true);
  if (index_.wants_inferred()) {
    Route(inferred->removed, /*added=*/false);
    Route(inferred->added, /*added=*/true);
  }
  for (TrackerStream* stream : touched_) stream->EndTransaction();
  touched_.clear();
  while (!awaited_.empty() && awaited_.begin()->first <= commit.position.revision) {
    awaited_.begin()->second->WantProgress();
    awaited_.erase(awaited_.begin());
  }
}

void UpdateManager::Route(const std::vector<Statement>& statements, bool added) {
  if (index_.empty()) return;
  for (const Statement& statement : statements) {
    ++statement_number_;
    index_.ForEachCandidate(statement, dictionary_, [&](const CompiledTracker& tracker) {
      TrackerStream& stream = *tracker.stream;
      if (stream.Lacks(statement_number_) && test_.Covers(tracker, statement)) {
        stream.Hear(statement_number_, statement.quad, added);
      }
      return true;
    });
  }
}

size_t UpdateManager::MakeRoom() {
  if (queued_bytes_ > limits_.queued) {
    const absl::Time now = absl::Now();
    if (now - last_eviction_ >= limits_.stall / 8) {
      last_eviction_ = now;
      for (TrackerStream* stream : streams_) stream->EndIfStalled(now);
    }
  }
  return queued_bytes_ > limits_.queued ? limits_.backlog / sizeof(rdf::Quad)
                                        : std::numeric_limits<size_t>::max();
}

}  // namespace owlpost::trackers
