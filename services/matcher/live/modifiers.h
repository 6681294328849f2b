#pragma once

#include <cstdint>
#include <memory>

#include "services/matcher/live/groups.h"
#include "services/matcher/live/shape.h"
#include "services/matcher/live/window.h"

namespace owlpost::live {

// Turns changes to the solutions of a WHERE clause into changes to the query's rows. It keeps only
// what its modifiers need: the groups, a count for each DISTINCT row, and the order behind a LIMIT.
class Modifiers {
 public:
  // `shape` must be incremental, and outlive it.
  explicit Modifiers(const Shape& shape);

  // A negative `count` removes a solution that was added. It may overwrite `solution`.
  void Add(Binding& solution, int64_t count, Workspace& workspace);

  // The net change since the last call.
  RowBag Flush(Workspace& workspace);

  // The memory that it holds.
  int64_t bytes() const;

  // About the most steps that Flush() takes for this many changed solutions.
  int64_t CostOf(int64_t solutions) const;

 private:
  const Row* MakeRow(Binding& binding, Workspace& workspace) const;
  RowBag KeepDistinct(const RowBag& change);

  const Shape* shape_;
  std::unique_ptr<Groups> groups_;
  RowBag pending_;
  RowBag repeats_;
  std::unique_ptr<Window> window_;
};

}  // namespace owlpost::live
