#pragma once

// How the evaluator works. Nothing outside this folder includes it.
//
// There is one row, and a depth-first search. An operator merges each of its solutions into the
// row in turn, calls `next`, and takes its bindings out again. What the row already holds steers
// the operators below, so every join is an index lookup and a LIMIT ends the search. Where such a
// binding would change an operator's meaning (Scope::withheld), the operator is evaluated without
// it, once, into a Recording that is joined by hashing.
//
// A solution's rdf::Use is passed along with it. News settles whether it fires, so from then on
// nothing is done for the sake of the use, and a caller that does not care starts with kUntracked.
//
// Every bool result is false if `next` or the budget stopped the search.

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/sparql/evaluate/evaluator.h"
#include "common/sparql/evaluate/graph_reader.h"
#include "common/sparql/evaluate/path_search.h"
#include "common/sparql/evaluate/recording.h"
#include "common/sparql/evaluate/scratch.h"
#include "common/sparql/evaluate/sorter.h"
#include "common/sparql/expression/aggregates.h"
#include "common/sparql/expression/expression_evaluator.h"

namespace owlpost::sparql {

inline constexpr rdf::Use kUntracked = rdf::kUsesNews;

using Cells = std::vector<rdf::TermId>;

// Takes the solution that is in the row.
using Next = absl::FunctionRef<bool(rdf::Use)>;

// Puts solutions in the row, one after another.
using Source = absl::FunctionRef<bool(Next)>;

// Where a pattern is evaluated.
struct Place {
  bool IsSubstituted(Variable variable) const {
    return outer != nullptr && outer[variable] != rdf::kNoTerm;
  }

  rdf::TermId* row = nullptr;
  rdf::TermId graph = rdf::kNoTerm;
  const rdf::TermId* outer = nullptr;  // The row of an enclosing EXISTS: constants, in effect.
};

// What an operator asks of the solutions of a pattern within it.
struct Demand {
  // Variables that the row binds, and that a solution must bind itself. For any other variable of
  // the row it need only be compatible.
  VariableSet required;

  // The expressions of `filter` that must hold, as in Scope::early.
  const Pattern* filter = nullptr;
  uint64_t tests = 0;
};

// About what a row takes in a growing table, with its place in a hash table or a sort.
inline size_t BytesOfRow(size_t cells) { return 32 + 8 * cells; }

// Memory that an operator takes from the budget, and gives back when it ends.
class Holding {
 public:
  explicit Holding(Budget& budget) : budget_(budget) {}
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;
  ~Holding() {
    if (!budget_.out_of_memory()) budget_.bytes += static_cast<int64_t>(bytes_);
  }

  bool GrowTo(size_t bytes) {
    return bytes <= bytes_ || budget_.Keep(bytes - std::exchange(bytes_, bytes));
  }

 private:
  Budget& budget_;
  size_t bytes_ = 0;
};

struct ExecutionMemory {
  ScratchStack<Cells> cells;
  ScratchStack<RowSet> sets;
  ScratchStack<Sorter> sorters;
  ScratchStack<std::vector<Accumulator>> accumulators;
  ScratchMap<Recording> recordings;
  ScratchMap<std::array<PathSearch, 2>> searches;  // Backward and forward.
};

// One call of the Evaluator.
class Execution final : private ExistsOracle {
 public:
  // `evaluation` must have a budget.
  Execution(const Evaluation& evaluation, ExpressionEvaluator& expressions,
            ExecutionMemory& memory);

  size_t width() const { return width_; }

  // execution.cc
  bool Solve(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
             Next next);

  bool SolveWhere(const Place& place, Next next) {
    return Solve(plan_.select.where, place, {}, kUntracked, next);
  }

  // forms.cc. `solutions` are those of the WHERE clause.
  void MakeAnswer(const Place& place, Source solutions, Answer& answer);
  bool ForEachRow(const Place& place, Source solutions, Evaluator::RowVisitor visit);

  // paths.cc. Either end may be kNoTerm, for any.
  using PairVisitor = absl::FunctionRef<bool(rdf::TermId s, rdf::TermId o, rdf::Use)>;
  bool Connect(const Path& path, rdf::TermId graph, rdf::TermId s, rdf::TermId o, rdf::Use use,
               PairVisitor visit);

 private:
  class Joiner;

  rdf::TermId TermOf(Operand operand, const Place& place) const {
    return operand.is_variable() ? place.row[operand.index] : constants_[operand.index];
  }
  GraphReader ReaderOf(rdf::TermId graph) const { return {&dataset_, graph, constants_, &budget_}; }

  // execution.cc
  bool SolveOperator(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
                     Next next);
  bool SolveWithout(const VariableSet& hidden, const Pattern& pattern, const Place& place,
                    const Demand& demand, rdf::Use use, Next next);
  bool Union(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
             Next next);
  bool Graph(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
             Next next);

  // join.cc
  bool Join(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
            Next next);

  // estimate.cc: about how many rows the first step of evaluating it would give.
  size_t Estimate(const Pattern& pattern, const Place& place) const;
  size_t Estimate(const TriplePattern& triple, const Place& place) const;
  size_t Estimate(const PathPattern& pattern, const Place& place) const;
  size_t Estimate(const Select& select, const Place& place) const;

  // optional.cc
  bool LeftJoin(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
                Next next);
  bool JoinOption(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
                  Next next);
  bool Minus(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
             Next next);

  // filter.cc
  bool Filter(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
              Next next);
  rdf::TermId* Pin(const Expression& filter, const VariableSet& certain, const Place& place) const;
  bool SolveFiltered(const Pattern& pattern, const Place& place, const VariableSet& required,
                     rdf::Use use, Next next);
  bool IfAllHold(const std::vector<Expression>& filters, uint64_t tested, bool has_exists,
                 const Place& place, rdf::Use use, Next next);
  bool Extend(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
              Next next);
  bool Exists(const Pattern& pattern, const rdf::TermId* row) override;
  bool SolveSubstituted(const Pattern& pattern, const rdf::TermId* row, rdf::TermId graph,
                        rdf::Use use, Next next);
  rdf::Use WithWitnesses(const Expression& expression, const Place& place, rdf::Use use);
  // These results mean nothing once the budget is exhausted, and the first two are then false.
  bool Holds(const Expression& expression, const Place& place);
  bool Hold(const Pattern& filter, uint64_t tests, const Place& place);
  rdf::TermId Compute(const Expression& expression, const Place& place);

  // recorded.cc
  bool SolveRecorded(const VariableSet& hidden, const Pattern& pattern, const Place& place,
                     const Demand& demand, rdf::Use use, Next next);
  bool Subquery(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
                Next next);
  bool Values(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
              Next next);

  // paths.cc
  bool MatchPath(const PathPattern& pattern, const Place& place, rdf::Use use, Next next);
  bool ConnectSequence(absl::Span<const Path> parts, rdf::TermId graph, rdf::TermId s,
                       rdf::TermId o, rdf::Use use, PairVisitor visit);
  bool ConnectRepeated(const Path& path, rdf::TermId graph, rdf::TermId s, rdf::TermId o,
                       rdf::Use use, PairVisitor visit);
  bool ConnectToItself(const Path& path, rdf::TermId graph, rdf::Use use, PairVisitor visit);
  bool ForEachStart(const Path& path, rdf::TermId graph,
                    absl::FunctionRef<bool(rdf::TermId)> visit);

  // modifiers.cc and group.cc. They own the row, and leave only `columns` meaningful for `next`.
  // `use` is the one that `solutions` started with.
  bool Modify(const Select& select, const Cells& columns, const Place& place, rdf::Use use,
              Source solutions, Next next);
  bool Assign(const Select& select, const Place& place, rdf::Use use, Next next);
  bool Order(const Select& select, const Cells& columns, const Place& place, rdf::Use use,
             Source solutions, Next next);
  bool Distinct(const Cells& columns, const Place& place, rdf::Use use, Source solutions,
                Next next);
  bool Group(const Select& select, const Place& place, rdf::Use use, Source solutions, Next next);

  // forms.cc
  bool Describe(rdf::TermId resource, RowSet& described, std::vector<rdf::Triple>& triples);

  const Plan& plan_;
  const size_t width_;
  const rdf::TermId* const constants_;
  const rdf::Dataset& dataset_;
  rdf::TermScope& terms_;
  Budget& budget_;
  ExpressionEvaluator& expressions_;
  ExecutionMemory& memory_;
  const Environment environment_;
  rdf::TermId expression_graph_ = rdf::kNoTerm;  // Where the expression in hand is evaluated.
  rdf::TermId newest_term_ = rdf::kNoTerm;       // The highest id computed so far.
};

// Visits the links and negated sets that can come first on `path`, each with its direction.
// Returns whether the path can be empty.
bool ForEachFirstStep(const Path& path, bool forward,
                      absl::FunctionRef<void(const Path&, bool forward)> visit);

}  // namespace owlpost::sparql
