#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "common/rdf/graph/dataset.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Rows of equal width, in one array. kNoTerm is unbound.
struct Table {
  void Reset(size_t new_width) {
    width = new_width;
    rows = 0;
    cells.clear();
  }
  void Add(const rdf::TermId* row) {
    cells.insert(cells.end(), row, row + width);
    ++rows;
  }
  const rdf::TermId* operator[](size_t row) const { return cells.data() + row * width; }

  size_t width = 0;
  size_t rows = 0;
  std::vector<rdf::TermId> cells;
};

// What a query gives.
struct Answer {
  bool empty() const { return table.rows == 0 && graph.empty(); }

  Table table;                     // SELECT: by Select::projection. ASK: one empty row if true.
  std::vector<rdf::Triple> graph;  // CONSTRUCT and DESCRIBE, without repeats.
};

// The work that an evaluation may still do, in steps of about one triple or row looked at.
struct Budget {
  bool Spend(int64_t cost = 1) { return (steps -= cost) >= 0; }
  bool exhausted() const { return steps < 0; }

  int64_t steps = std::numeric_limits<int64_t>::max();
};

// One plan with its constants, against one dataset. All ids are those of `terms`.
struct Evaluation {
  const Plan* plan = nullptr;
  const rdf::TermId* constants = nullptr;
  const rdf::Dataset* dataset = nullptr;
  rdf::TermScope* terms = nullptr;
  absl::Time now;

  // Once it is exhausted the evaluation stops early, and reports no solution that the full
  // evaluation would not have (a cut-off NOT EXISTS, MINUS, OPTIONAL or subquery yields nothing).
  Budget* budget = nullptr;
};

// The one SPARQL evaluator. It keeps scratch memory from call to call, so keep one for each thread.
class Evaluator {
 public:
  // Takes a row with a cell for each Variable. Returns false to stop.
  using SolutionVisitor = absl::FunctionRef<bool(const rdf::TermId* row, rdf::Use use)>;

  Evaluator();
  ~Evaluator();

  // Runs a whole query, FROM and DESCRIBE included.
  void Run(const Evaluation& evaluation, Answer& answer);

  // Visits the bag of solutions of the WHERE clause that bind each variable that `seed` binds, to
  // the same term. `seed` has a cell for each Variable, and steers the search, so the cost follows
  // the solutions that agree with it. Returns false if `visit` or the budget stopped it.
  bool Solve(const Evaluation& evaluation, const rdf::TermId* seed, SolutionVisitor visit);

  // Applies grouping, the other modifiers and the query form to solutions of the WHERE clause.
  void Finish(const Evaluation& evaluation, const Table& solutions, Answer& answer);

  // Visits the terms that `path` leads to from `start` in the default graph, or leads from if it is
  // not `forward`. It may visit one twice.
  bool Walk(const Evaluation& evaluation, const Path& path, rdf::TermId start, bool forward,
            absl::FunctionRef<bool(rdf::TermId)> visit);

  // Whether a filter that has no EXISTS holds of `row`.
  bool Test(const Evaluation& evaluation, const Expression& filter, const rdf::TermId* row);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::sparql
