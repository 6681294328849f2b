#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "services/notifier/trackers/compiled_tracker.h"

namespace owlpost::trackers {

// Finds the trackers that might cover a statement, without visiting the others. It may name one
// that does not, or name one twice; it never omits one that does.
//
// Const methods may run concurrently; the rest need exclusive access.
class TrackerIndex {
 public:
  // Returns false to stop the search.
  using Visitor = absl::FunctionRef<bool(const CompiledTracker&)>;

  TrackerIndex();
  ~TrackerIndex();

  // The tracker must stay where it is until it is removed.
  void Add(const CompiledTracker& tracker);
  void Remove(const CompiledTracker& tracker);

  bool empty() const { return stated_only_ == nullptr && !wants_inferred(); }
  bool wants_inferred() const { return inferred_too_ != nullptr; }

  // Returns false if it was stopped.
  bool ForEachCandidate(const Statement& statement, const rdf::Dictionary& dictionary,
                        Visitor visit) const;

  struct Node;

 private:
  std::unique_ptr<Node> stated_only_;
  std::unique_ptr<Node> inferred_too_;
};

}  // namespace owlpost::trackers
