#pragma once

// The meaning of a match (docs/matching.md), computed the slow and plain way: every operator is
// evaluated bottom-up, in full, by nested loops. It shares only scalar functions with the product.

#include <optional>
#include <set>
#include <vector>

#include "absl/time/time.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/expression/expression_evaluator.h"

namespace owlpost::reference {

// One event and the knowledge, as the triples that are listed.
struct Situation {
  std::set<rdf::Triple> world;     // W
  std::set<rdf::Triple> expanded;  // X
  std::set<rdf::Triple> known;     // closure(K)
  std::set<rdf::Quad> stated;
  absl::Time now;
};

using Row = std::vector<rdf::TermId>;

class NaiveMatcher {
 public:
  // What the subscriber is sent: the rows of a SELECT, the triples of a CONSTRUCT, or one empty row
  // for an ASK. Empty if there is no match. Gives up with nullopt on a join of thousands of rows.
  std::optional<std::vector<Row>> Match(const sparql::Query& query, const Situation& situation,
                                        rdf::TermScope& terms);

 private:
  sparql::ExpressionEvaluator scalars_;
};

}  // namespace owlpost::reference
