#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "common/knowledge/transaction.h"
#include "services/notifier/trackers/compiled_tracker.h"

namespace owlpost::trackers {

// Names a revision, and the transaction that made it.
struct Commit {
  static Commit Of(const knowledge::Revision& revision) {
    return {revision.position(), revision.time, revision.author};
  }

  knowledge::Position position;
  absl::Time time;
  rdf::TermId author = rdf::kNoTerm;
};

// How a transaction changed the triples that follow from the knowledge and that no graph states.
// Their graph is kInferredGraph.
knowledge::Difference<Statement> InferredChange(const knowledge::Transaction& transaction);

// The latest transactions, in bounded memory, for the streams that missed them. Not thread-safe.
class History {
 public:
  struct Entry {
    Commit commit;
    knowledge::Difference<Statement> change;
  };

  explicit History(size_t most_bytes) : most_bytes_(most_bytes) {}

  // Forgets all that came before.
  void StartAt(const knowledge::Position& position);

  // `inferred` is null if it was not worked out.
  void Add(const Commit& commit, const knowledge::Difference<Statement>& stated,
           const knowledge::Difference<Statement>* inferred);

  // The position of `revision`, if every transaction after it is here.
  std::optional<knowledge::Position> CompleteAfter(uint64_t revision, bool with_inferred) const;

  // The transaction that made `revision`, which must be here.
  const std::shared_ptr<const Entry>& operator[](uint64_t revision) const {
    return entries_[revision - base_.revision - 1];
  }

 private:
  const size_t most_bytes_;
  size_t bytes_ = 0;
  knowledge::Position base_;  // Just before the first entry.
  uint64_t inferred_base_ = 0;
  std::deque<std::shared_ptr<const Entry>> entries_;
};

}  // namespace owlpost::trackers
