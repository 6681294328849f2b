#pragma once

#include <compare>
#include <tuple>
#include <utility>
#include <vector>

#include "tests/reference/matching/naive_matcher.h"

namespace owlpost::reference {

// What a solution rests on. The last two ignore triples under OPTIONAL and EXISTS.
struct Evidence {
  Evidence operator+(Evidence other) const {
    return {news || other.news, in_event || other.in_event, outside_event || other.outside_event};
  }
  auto operator<=>(const Evidence&) const = default;

  bool Fires() const { return news || (in_event && !outside_event); }

  // One solution that is reached in two ways counts if either does.
  static Evidence Better(Evidence a, Evidence b) {
    const auto merit = [](Evidence e) { return std::tuple(e.news, !e.outside_event, e.in_event); };
    return merit(a) > merit(b) ? a : b;
  }

  bool news = false;
  bool in_event = false;
  bool outside_event = false;
};

struct Solution {
  Row row;
  Evidence evidence;
};
using Solutions = std::vector<Solution>;

// SPARQL's algebra (https://www.w3.org/TR/sparql11-query/#sparqlAlgebraEval) for one query.
class NaiveAlgebra {
 public:
  // Where a pattern is evaluated: the active graph, and what an enclosing EXISTS substitutes.
  struct Place {
    rdf::TermId graph;
    Row outer;
  };

  NaiveAlgebra(const sparql::Query& query, const Situation& situation, rdf::TermScope& terms,
               sparql::ExpressionEvaluator& scalars);

  Place Top() const { return {rdf::kNoTerm, Row(query_.plan.variable_names.size())}; }
  Solutions Evaluate(const sparql::Pattern& pattern, const Place& place);

  // From grouping to LIMIT. A null `projection` keeps every variable.
  Solutions Modify(const sparql::Select& select, const std::vector<sparql::Variable>* projection,
                   Solutions solutions, const Place& place);

  rdf::TermId TermOf(sparql::Operand operand, const Row& row) const;
  bool gave_up() const { return gave_up_; }

 private:
  using Fact = std::pair<rdf::Triple, Evidence>;
  using Facts = std::vector<Fact>;  // For a path, the predicates are kNoTerm.

  // naive_graph.cc
  Facts FactsOf(rdf::TermId graph) const;
  Facts ThingsOf(rdf::TermId graph) const;
  Facts Routes(const sparql::Path& path, const Facts& graph, const std::set<rdf::TermId>& nodes);
  Solutions Bgp(const sparql::Pattern& bgp, const Place& place);
  Solutions Bind(const sparql::TriplePattern& pattern, const Facts& facts, const Row& outer) const;

  // naive_algebra.cc
  Solutions Join(const Solutions& left, const Solutions& right);
  Solutions LeftJoin(const sparql::Pattern& pattern, const Place& place);
  Solutions Minus(const sparql::Pattern& pattern, const Place& place);
  Solutions Graph(const sparql::Pattern& pattern, const Place& place);
  Solutions Values(const sparql::Pattern& pattern, const Place& place);
  Solutions Filter(const std::vector<sparql::Expression>& filters, const Solutions& solutions,
                   rdf::TermId graph);
  rdf::TermId Compute(const sparql::Expression& expression, const Row& row, rdf::TermId graph);
  bool Holds(const sparql::Expression& expression, const Row& row, rdf::TermId graph);
  Evidence Witnesses(const sparql::Expression& expression, const Row& row, rdf::TermId graph);

  // naive_modifiers.cc
  Solutions Group(const sparql::Select& select, const Solutions& solutions, const Place& place);
  rdf::TermId Fold(const sparql::Aggregate& aggregate, const Solutions& group, rdf::TermId graph);
  void Order(const std::vector<sparql::OrderKey>& keys, Solutions& solutions, rdf::TermId graph);

  class Substitution;

  const sparql::Query& query_;
  const Situation& situation_;
  rdf::TermScope& terms_;
  sparql::ExpressionEvaluator& scalars_;
  Row constants_;
  size_t work_ = 0;
  bool gave_up_ = false;
};

}  // namespace owlpost::reference
