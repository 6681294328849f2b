#pragma once

#include <span>

#include "common/live/rows.h"
#include "common/rdf/graph/event_graph.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/evaluate/evaluator.h"
#include "common/sparql/expression/expression_evaluator.h"
#include "services/matcher/live/seeds.h"

namespace owlpost::live {

// Scratch memory for working on live queries. Keep one for each thread.
struct Workspace {
  explicit Workspace(const rdf::Dictionary& dictionary) : terms(dictionary) {}

  // Turns to another query, and forgets the terms computed so far.
  void Start(const sparql::Plan& plan, const rdf::TermId* constants) {
    terms.Reset();
    newest_term = rdf::kNoTerm;
    computed_bytes = 0;
    environment = {.terms = &terms, .constants = constants, .base = plan.base};
  }

  // These are for expressions with no EXISTS.
  rdf::TermId Evaluate(const sparql::Expression& expression, const Binding& binding) {
    const rdf::TermId id = expressions.Evaluate(expression, environment, binding.data());
    if (rdf::TermScope::IsLocal(id) && id > newest_term) {
      newest_term = id;
      computed_bytes += MemoryOf(terms[id].bytes());
    }
    return id;
  }
  bool Test(const sparql::Expression& expression, const Binding& binding) {
    return expressions.Test(expression, environment, binding.data());
  }

  rdf::Term TermOf(rdf::TermId id) const { return id == rdf::kNoTerm ? rdf::Term() : terms[id]; }
  rdf::TermId IdOf(rdf::Term term) { return term.empty() ? rdf::kNoTerm : terms.Intern(term); }

  rdf::TermScope terms;
  sparql::Evaluator evaluator;
  sparql::ExpressionEvaluator expressions;
  sparql::Environment environment;
  const rdf::EventGraph no_event;
  Row row;

  // Of what Evaluate() has added to `terms`.
  rdf::TermId newest_term = rdf::kNoTerm;
  int64_t computed_bytes = 0;
};

}  // namespace owlpost::live
