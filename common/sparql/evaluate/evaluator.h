#pragma once

#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "common/rdf/graph/dataset.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/evaluate/budget.h"
#include "common/sparql/evaluate/table.h"

namespace owlpost::sparql {

// What a query gives.
struct Answer {
  bool empty() const { return table.rows == 0 && graph.empty(); }

  Table table;                     // SELECT: by Select::projection. ASK: one empty row if true.
  std::vector<rdf::Triple> graph;  // CONSTRUCT and DESCRIBE, without repeats.
};

// One plan with its constants, against one dataset, or what FROM chooses of it. All ids are those
// of `terms`.
struct Evaluation {
  const Plan* plan = nullptr;
  const rdf::TermId* constants = nullptr;
  const rdf::Dataset* dataset = nullptr;
  rdf::TermScope* terms = nullptr;
  absl::Time now;

  // Once it is exhausted the evaluation stops early, and reports no solution that the full
  // evaluation would not have (a cut-off NOT EXISTS, MINUS, OPTIONAL or subquery yields nothing).
  // Null is no limit.
  Budget* budget = nullptr;
};

// The one SPARQL evaluator. It keeps scratch memory from call to call, so keep one for each thread.
// A visitor may call it again.
class Evaluator {
 public:
  // Takes a row with a cell for each Variable. Returns false to stop.
  using SolutionVisitor = absl::FunctionRef<bool(const rdf::TermId* row, rdf::Use use)>;

  // Takes a cell for each variable of Select::projection. Returns false to stop.
  using RowVisitor = absl::FunctionRef<bool(const rdf::TermId* cells)>;

  Evaluator();
  ~Evaluator();

  // Runs a whole query.
  void Run(const Evaluation& evaluation, Answer& answer);

  // Runs a SELECT, and visits each row as soon as it is known. Returns false if `visit` or the
  // budget stopped it.
  bool Stream(const Evaluation& evaluation, RowVisitor visit);

  // Visits the bag of solutions of the WHERE clause that bind each variable that `seed` binds, to
  // the same term. `seed` has a cell for each Variable, and steers the search, so the cost follows
  // the solutions that agree with it. A null `seed` binds nothing. Returns false if `visit` or the
  // budget stopped it.
  bool Solve(const Evaluation& evaluation, const rdf::TermId* seed, SolutionVisitor visit);

  // The same for each seed that `next_seed` gives, until it gives null. The seeds share what is
  // evaluated only once: subqueries, VALUES and the searches of paths.
  bool SolveEach(const Evaluation& evaluation, absl::FunctionRef<const rdf::TermId*()> next_seed,
                 SolutionVisitor visit);

  // Applies grouping, the other modifiers and the query form to solutions of the WHERE clause.
  void Finish(const Evaluation& evaluation, const Table& solutions, Answer& answer);

  // Visits the terms that `path` leads to from `start` in the default graph, or leads from if it is
  // not `forward`. It may visit one twice.
  bool Walk(const Evaluation& evaluation, const Path& path, rdf::TermId start, bool forward,
            absl::FunctionRef<bool(rdf::TermId)> visit);

  // Whether a filter that has no EXISTS holds of `row`. A costly one spends from the budget.
  bool Test(const Evaluation& evaluation, const Expression& filter, const rdf::TermId* row);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::sparql
