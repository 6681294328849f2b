#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/knowledge/revision.h"
#include "services/matcher/live/limits.h"
#include "services/matcher/live/modifiers.h"

namespace owlpost::live {

// The way from one revision to a later one, as one query sees it.
struct Step {
  std::shared_ptr<const knowledge::Revision> before;  // Null for the query's first rows.
  std::shared_ptr<const knowledge::Revision> after;
  Seeds seeds;
};

// Works out how the rows of one live query change. It solves the WHERE clause for each seed in both
// revisions and takes the difference, so it keeps no solutions, and no rows unless it must.
//
// Steps must come in order. Not thread-safe.
class View {
 public:
  // `limits` must outlive it.
  View(std::shared_ptr<const Shape> shape, std::vector<rdf::TermId> constants,
       const Limits& limits);

  // Fails with RESOURCE_EXHAUSTED at a limit, or soon after `abandoned` is set. The view is then of
  // no use.
  absl::StatusOr<RowBag> Take(const Step& step, Workspace& workspace,
                              const std::atomic<bool>& abandoned);

  // The same, but it gives nothing and changes nothing if it needs over Limits::quick_steps.
  std::optional<absl::StatusOr<RowBag>> TryQuickly(const Step& step, Workspace& workspace);

 private:
  struct Attempt;

  // Each gives nothing if it runs out of steps. Only SolveAll() has then changed something.
  std::optional<RowBag> SolveSeeds(Attempt& attempt);
  std::optional<RowBag> SolveAll(Attempt& attempt);
  std::optional<RowBag> EvaluateAgain(Attempt& attempt);

  // Returns false if the step has taken too much memory.
  bool Count(Binding& solution, int64_t count, Workspace& workspace);
  absl::StatusOr<RowBag> CheckSize(RowBag change, const Step& step);

  const std::shared_ptr<const Shape> shape_;
  const std::vector<rdf::TermId> constants_;
  const Limits& limits_;
  std::optional<Modifiers> modifiers_;  // If the shape is incremental.
  RowBag rows_;                         // If it is not.
  int64_t result_bytes_ = 0;            // What its client holds.
  bool overflowed_ = false;             // A step was cut short, to save memory.
};

}  // namespace owlpost::live
