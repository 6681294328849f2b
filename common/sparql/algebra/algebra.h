#pragma once

// The SPARQL 1.1 algebra (https://www.w3.org/TR/sparql11-query/#sparqlAlgebra), with every constant
// lifted out. Queries that differ only in their constants have equal Plans, and can share one.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/rdf/term.h"
#include "common/sparql/algebra/variable_set.h"

namespace owlpost::sparql {

struct Function;  // See expression/functions.h.
struct Pattern;
struct Select;

// A variable, or a place in the query's table of constants.
struct Operand {
  enum Kind : uint8_t { kNone, kVariable, kConstant };

  static Operand Var(Variable variable) { return {kVariable, variable}; }
  static Operand Const(uint32_t index) { return {kConstant, index}; }
  bool is_variable() const { return kind == kVariable; }
  bool is_constant() const { return kind == kConstant; }
  bool operator==(const Operand&) const = default;

  Kind kind = kNone;
  uint32_t index = 0;
};

struct Expression {
  enum Kind : uint8_t {
    kOperand,
    kOr,
    kAnd,  // Two or more arguments.
    kNot,
    kEqual,
    kNotEqual,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kIn,
    kNotIn,  // The first argument is sought among the others.
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kPlus,
    kMinus,
    kCall,  // Every built-in with a name, BOUND, IF and COALESCE included, and every cast.
    kExists,
    kNotExists,
  };
  bool operator==(const Expression&) const;

  Kind kind = kOperand;
  Operand operand;                     // kOperand
  const Function* function = nullptr;  // kCall
  std::vector<Expression> arguments;
  std::vector<Pattern> pattern;  // kExists, kNotExists: exactly one.
};

struct TriplePattern {
  bool operator==(const TriplePattern&) const = default;

  Operand s, p, o;
};

struct Path {
  enum Kind : uint8_t {
    kLink,
    kInverse,
    kSequence,
    kAlternative,  // Two or more parts.
    kZeroOrOne,
    kZeroOrMore,
    kOneOrMore,
    kNegatedSet,  // One step forward by any predicate but those of its parts, which are links.
  };
  bool operator==(const Path&) const = default;

  Kind kind = kLink;
  uint32_t predicate = 0;  // kLink: an index into the constants.
  std::vector<Path> parts;
};

// The parser turns outermost links, inverses and sequences into triple patterns, as the
// specification does, so these hold the other kinds of path.
struct PathPattern {
  bool operator==(const PathPattern&) const = default;

  Operand s;
  Path path;
  Operand o;
};

// What follows from a pattern's other fields. The parser fills it in; see scope.h.
struct Scope {
  bool operator==(const Scope&) const = default;

  VariableSet certain;    // Every solution binds these.
  VariableSet possible;   // Some solution may bind these: SPARQL's "in scope".
  VariableSet mentioned;  // Also those that only an expression or a MINUS names.

  // For the evaluator.
  VariableSet withheld;              // A binding from outside would change what the operator does.
  VariableSet contested;             // Not certain, and not left to a single child to bind.
  std::vector<VariableSet> awaited;  // For each expression, what it reads that a child may bind.
  uint64_t early = 0;  // A bit for each expression that can be tested amid the child's first join.
  bool has_exists = false;  // In its own expressions.
};

struct Pattern {
  enum Kind : uint8_t {
    kBgp,       // `triples` and `paths`, joined. With none, the one empty solution.
    kJoin,      // Two or more children, none a kJoin. Only the first may be a kBgp.
    kLeftJoin,  // Two children, and `expressions` that must all hold.
    kUnion,     // Two or more children.
    kMinus,     // Two children.
    kFilter,    // One child, and `expressions` that must all hold.
    kExtend,    // One child; binds variables[0] to expressions[0].
    kGraph,     // One child, in `graph`.
    kValues,    // `row_count` rows of `variables` in `cells`; Operand::kNone is UNDEF.
    kSubquery,  // select[0].
  };
  bool operator==(const Pattern&) const;

  Kind kind = kBgp;
  Operand graph;
  uint32_t row_count = 0;
  std::vector<TriplePattern> triples;
  std::vector<PathPattern> paths;
  std::vector<Pattern> children;
  std::vector<Expression> expressions;
  std::vector<Variable> variables;
  std::vector<Operand> cells;
  std::vector<Select> select;
  Scope scope;
};

// An expression, and the variable that takes its value.
struct Assignment {
  bool operator==(const Assignment&) const = default;

  Variable variable = 0;
  Expression expression;
};

// In expressions, an aggregate stands as its hidden variable.
struct Aggregate {
  enum Kind : uint8_t { kCount, kSum, kMin, kMax, kAvg, kSample, kGroupConcat };
  bool operator==(const Aggregate&) const = default;

  Kind kind = kCount;
  bool distinct = false;
  Variable variable = 0;
  std::optional<Expression> argument;  // Absent for COUNT(*).
  std::string separator = " ";
};

struct OrderKey {
  bool operator==(const OrderKey&) const = default;

  Expression expression;
  bool descending = false;
};

// A WHERE clause, and what is done to its solutions, in the order of the fields.
struct Select {
  bool operator==(const Select&) const = default;

  Pattern where;  // Joined with the trailing VALUES, unless the query groups.
  bool grouped = false;
  std::vector<Assignment> group_by;
  std::vector<Aggregate> aggregates;
  std::vector<Expression> having;
  std::optional<Pattern> values_after_grouping;
  std::vector<Assignment> assignments;
  std::vector<OrderKey> order_by;
  std::vector<Variable> projection;
  bool distinct = false;  // DISTINCT or REDUCED.
  uint64_t offset = 0;
  std::optional<uint64_t> limit;
};

inline bool Expression::operator==(const Expression&) const = default;
inline bool Pattern::operator==(const Pattern&) const = default;

enum class QueryForm : uint8_t { kSelect, kAsk, kConstruct, kDescribe };

// A query without its constants.
struct Plan {
  bool operator==(const Plan&) const = default;

  QueryForm form = QueryForm::kSelect;
  Select select;
  std::vector<TriplePattern> construct;  // A constant blank node here is a new one for each row.
  std::vector<Operand> describe;
  std::vector<uint32_t> from, from_named;  // Indexes into the constants.

  // By Variable, without the "?". Empty for one that the query does not name.
  std::vector<std::string> variable_names;
  std::string base;  // Set only if the query calls IRI() or URI().
};

struct Query {
  Plan plan;

  // One for each place where the text has a constant, even if it repeats another.
  std::vector<rdf::OwnedTerm> constants;

  // (prefix, namespace), for showing results as the user would write them.
  std::vector<std::pair<std::string, std::string>> prefixes;
};

}  // namespace owlpost::sparql
