#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/base/arena.h"
#include "common/rdf/xsd/value.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/expression/expression_evaluator.h"
#include "common/sparql/expression/regex_cache.h"

namespace owlpost::sparql {

// What one thread keeps from expression to expression.
struct Workspace {
  // Work is counted in bytes of text read or made. An operator counts as some.
  static constexpr size_t kWorkOfAnOperator = 16;
  static constexpr size_t kWorkInAStep = 64;

  Workspace();

  size_t work = 0;

  Arena arena;       // Intermediate results, until the outermost expression is done.
  std::string text;  // For a function to build its result in, once it has its arguments.
  RegexCache regexes;

  uint64_t next_label;      // For blank nodes. It starts anywhere, so that threads do not collide.
  uint64_t solution_label;  // The one that BNODE("x") uses.
};

// Evaluates the operators of expressions on one row. An error is a Value of Kind::kNone.
class Interpreter {
 public:
  Interpreter(const Environment& environment, const rdf::TermId* row, Workspace& workspace)
      : environment_(environment), row_(row), workspace_(workspace) {}

  xsd::Value Evaluate(const Expression& expression) const {
    if (expression.kind != Expression::kOperand) return Compute(expression);
    const rdf::TermId id = IdOf(expression.operand);
    return id == rdf::kNoTerm ? xsd::Value() : xsd::Value::Of((*environment_.terms)[id]);
  }

  // The effective boolean value, or nullopt for an error.
  std::optional<bool> Truth(const Expression& expression) const;

  rdf::TermId IdOf(Operand operand) const {
    if (operand.is_variable()) return row_[operand.index];
    return operand.is_constant() ? environment_.constants[operand.index] : rdf::kNoTerm;
  }

  const Environment& environment() const { return environment_; }
  Workspace& workspace() const { return workspace_; }

 private:
  xsd::Value Compute(const Expression& expression) const;
  std::optional<bool> Connective(const Expression& expression, bool decisive) const;
  std::optional<bool> Inequality(const Expression& expression) const;
  std::optional<bool> IsAmong(const Expression& expression) const;
  std::optional<bool> IsListedById(const Expression& expression, const xsd::Value& sought) const;

  const Environment& environment_;
  const rdf::TermId* row_;
  Workspace& workspace_;
};

}  // namespace owlpost::sparql
