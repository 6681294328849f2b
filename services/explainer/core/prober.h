#pragma once

#include <functional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/sparql/evaluate/budget.h"
#include "common/sparql/expression/expression_evaluator.h"
#include "services/matcher/core/matcher.h"

namespace owlpost::explainer {

// A term or kNoTerm for each Variable.
using Row = std::vector<rdf::TermId>;

struct Solutions {
  bool empty() const { return rows.empty(); }

  std::vector<Row> rows;
  std::vector<rdf::Use> uses;  // By row. Only Solve() gives them.
  bool cut = false;            // Work ran out, so there may be others.
};

// `pattern` as it stands in `graph`, which is Operand() for the default one.
sparql::Pattern InGraph(sparql::Pattern pattern, sparql::Operand graph);

// `row` with only these variables bound.
Row Only(const sparql::VariableSet& variables, const Row& row);

// Runs parts of one query in one event's world, with the real matcher and the real evaluator.
// All the probes together have a limit on their work, after which each comes back cut.
class Prober {
 public:
  // `matcher` is empty, is prepared for the world's knowledge, and has had the query added before
  // `terms` was reset. The arguments must outlive it.
  Prober(const sparql::Query& query, matcher::Matcher& matcher, const rdf::World& world,
         rdf::TermScope& terms, absl::Time now);

  Row EmptyRow() const { return Row(plan_.variable_names.size(), rdf::kNoTerm); }
  rdf::TermId TermOf(sparql::Operand operand, const Row& row) const;
  rdf::Triple Fill(const sparql::TriplePattern& pattern, const Row& row) const;

  // The solutions that would make a subscription with this pattern fire.
  Solutions Firing(sparql::Pattern pattern, size_t most);

  // The same for the whole WHERE clause, with the work that a subscription is allowed.
  Solutions FiringWhere(size_t most, int64_t steps);

  // The solutions, news or not, that are compatible with `row`. They bind only their own variables.
  Solutions Solve(sparql::Pattern pattern, const Row& row, size_t most);

  // The same where the pattern's filters see `row`, as in an EXISTS. They bind its variables too.
  Solutions SolveWithin(sparql::Pattern pattern, const Row& row, size_t most);

  // kNoTerm for an error.
  rdf::TermId Value(const sparql::Expression& expression, sparql::Operand graph, const Row& row);
  bool Holds(const sparql::Expression& expression, sparql::Operand graph, const Row& row);

  // What `plan`, which has the query's variables and constants, makes of solutions.
  sparql::Answer Finish(const sparql::Plan& plan, absl::Span<const Row> solutions);

  // Takes work from the limit, for a search that the caller does itself.
  bool Spend(int64_t steps = 1) { return budget_.Spend(steps); }

  // As sparql::Budget::StopWhen().
  void StopWhen(std::function<bool()> should_stop) { budget_.StopWhen(std::move(should_stop)); }

  // Whether any probe was cut.
  bool was_cut() const { return was_cut_ || budget_.exhausted(); }

 private:
  class Oracle;

  Solutions Match(sparql::Pattern pattern, size_t most, matcher::MatchWorker& worker);
  void Supply(const sparql::VariableSet& variables, const Row& row, sparql::Pattern& pattern);
  sparql::Evaluation EvaluationOf(const sparql::Plan& plan, sparql::Budget& budget);

  const sparql::Query& query_;
  matcher::Matcher& matcher_;
  const rdf::World& world_;
  rdf::TermScope& terms_;
  const absl::Time now_;
  sparql::Plan plan_;  // Of the latest probe.
  std::vector<rdf::TermId> own_constants_;
  std::vector<rdf::TermId> constants_;  // Those, and then the terms of rows that were supplied.
  absl::flat_hash_map<rdf::TermId, uint32_t> supplied_;
  matcher::MatchWorker worker_;
  sparql::Evaluator evaluator_;
  sparql::ExpressionEvaluator expressions_;
  sparql::Budget budget_;
  bool was_cut_ = false;
};

}  // namespace owlpost::explainer
