#pragma once

#include <string>

#include "absl/types/span.h"
#include "common/rdf/term.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Writes parts of a query back as SPARQL on one line, with the query's own prefixes. A variable
// that the query does not name is written as a blank node, and an aggregate in place of its own.
//
// It only refers to its arguments, which must outlive it.
class Printer {
 public:
  using Prefixes = absl::Span<const std::pair<std::string, std::string>>;

  explicit Printer(const Query& query) : Printer(query.plan, query.constants, query.prefixes) {}
  Printer(const Plan& plan, absl::Span<const rdf::OwnedTerm> constants, Prefixes prefixes)
      : plan_(plan), constants_(constants), prefixes_(prefixes) {}

  std::string Print(rdf::Term term) const;
  std::string Print(Operand operand) const;
  std::string Print(const TriplePattern& triple) const;
  std::string Print(const Path& path) const;
  std::string Print(const PathPattern& pattern) const;
  std::string Print(const Expression& expression) const;
  std::string Print(const Pattern& pattern) const;  // In braces.
  std::string Print(const Select& select) const;

 private:
  template <typename Parts>
  std::string Joined(const Parts& parts, std::string_view separator) const;

  std::string Predicate(Operand predicate) const;
  std::string Nested(const Path& path) const;
  std::string Nested(const Expression& expression) const;
  std::string Print(const Aggregate& aggregate) const;
  std::string Print(const Assignment& assignment) const;
  std::string Elements(const Pattern& pattern) const;
  std::string Open(const Pattern& pattern) const;
  std::string Filters(const Pattern& pattern) const;
  std::string Values(const Pattern& values) const;
  std::string Modifiers(const Select& select) const;

  const Plan& plan_;
  absl::Span<const rdf::OwnedTerm> constants_;
  Prefixes prefixes_;
  const Select* select_ = &plan_.select;  // Whose aggregates an expression may name.
};

}  // namespace owlpost::sparql
