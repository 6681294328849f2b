#pragma once

// Why a subscription does or does not fire on an event, as plain data. Its wire form is
// proto/owlpost/v1/explain.proto. All text is for people, and uses the query's prefixes.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/notification/notification.h"
#include "common/rdf/term.h"

namespace owlpost::explanation {

// A place in Explanation::statements.
using StatementId = uint32_t;

// Something that holds, and why.
struct Statement {
  // The values are sent, so they never change.
  enum class Origin { kEvent = 1, kStored = 2, kAxiom = 3, kInferred = 4 };
  bool operator==(const Statement&) const = default;

  std::string text;

  // Subject, predicate and object. Empty for a step of a proof that is no RDF triple: a check of a
  // value, or one about a class expression.
  std::vector<rdf::OwnedTerm> triple;

  Origin origin = Origin::kInferred;
  std::vector<rdf::OwnedTerm> graphs;  // The named graphs that state it.
  std::string rule;                    // If it is inferred.
  std::vector<StatementId> premises;   // Each comes before this statement.
};

// A triple of the world that a pattern matches, or nearly does.
struct Evidence {
  bool operator==(const Evidence&) const = default;

  StatementId statement = 0;
  bool news = false;
};

struct Binding {
  bool operator==(const Binding&) const = default;

  std::string variable;  // Without the "?".
  rdf::OwnedTerm value;
};

// A solution of the WHERE clause.
struct Solution {
  bool operator==(const Solution&) const = default;

  std::optional<uint32_t> row;  // The row of a SELECT that it gives, or is aggregated into.
  std::vector<Binding> bindings;
  std::vector<Evidence> evidence;
};

// A pattern, filter or other part of a query that missed.
struct Step {
  // The values are sent, so they never change.
  enum class State { kHolds = 1, kFails = 2, kNotReached = 3 };
  bool operator==(const Step&) const = default;

  std::string text;
  uint32_t depth = 0;  // The steps inside a UNION, an EXISTS or a subquery follow it, deeper.
  State state = State::kNotReached;
  std::vector<Evidence> evidence;   // What it matches or, if it fails, what is there instead.
  std::vector<std::string> values;  // What a failing step was given, such as "?v = 20".
};

struct Cause {
  bool operator==(const Cause&) const = default;

  std::string kind;  // One of those in docs/explain.md.
  std::string message;
};

struct Explanation {
  bool operator==(const Explanation&) const = default;

  std::string subscription;
  std::string event;
  uint64_t knowledge_revision = 0;
  std::vector<std::pair<std::string, std::string>> prefixes;  // (prefix, namespace)

  // Whether the subscriber would get a notification, and what it would hold.
  bool fires = false;
  notification::Form form = notification::Form::kSelect;
  notification::Cut cut = notification::Cut::kNo;
  uint64_t result_size = 0;            // Rows or triples, of which the first kMostRows are here.
  std::vector<std::string> variables;  // SELECT only.
  std::vector<std::vector<rdf::OwnedTerm>> rows;  // For CONSTRUCT, triples. Empty is unbound.

  std::vector<Solution> solutions;  // For a match: the first few.

  // For a miss: the furthest partial match, each step in it, and likely causes, best first.
  std::vector<Binding> partial_match;
  std::vector<Step> steps;
  std::vector<Cause> causes;

  std::vector<Statement> statements;
  std::vector<std::string> notes;  // Contradictions, dropped input, and limits that were reached.
};

inline constexpr size_t kMostRows = 1000;

// The rule of an inferred statement whose proof was not found within the limit on work.
inline constexpr char kNoProof[] = "unproved";

}  // namespace owlpost::explanation
