#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/time/time.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Answers EXISTS for an ExpressionEvaluator.
class ExistsOracle {
 public:
  virtual ~ExistsOracle() = default;
  virtual bool Exists(const Pattern& pattern, const rdf::TermId* row) = 0;
};

// What an expression may refer to. All ids are those of `terms`.
struct Environment {
  rdf::TermScope* terms = nullptr;
  const rdf::TermId* constants = nullptr;  // By Operand::index.
  std::string_view base;
  absl::Time now;
  ExistsOracle* exists = nullptr;  // May be null if no expression has EXISTS.
};

// Evaluates expressions on rows, which hold a term or kNoTerm for each Variable.
//
// It keeps scratch memory and compiled regexes from call to call, so keep one for each thread.
// An ExistsOracle may call it again.
class ExpressionEvaluator {
 public:
  ExpressionEvaluator();
  ~ExpressionEvaluator();

  // The effective boolean value. An error is false.
  bool Test(const Expression& expression, const Environment& environment, const rdf::TermId* row);

  // The value, interned in the environment's scope, or kNoTerm for an error.
  rdf::TermId Evaluate(const Expression& expression, const Environment& environment,
                       const rdf::TermId* row);

  // BNODE("x") gives the same blank node until the next call of this. Call it for each solution,
  // before the first of its BINDs or SELECT expressions.
  void StartSolution();

  // What expressions have cost since the last call, in the steps of a Budget.
  int64_t TakeSteps();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::sparql
