// What every operator shares, and UNION and GRAPH.

#include "common/sparql/evaluate/execution.h"

#include <algorithm>

namespace owlpost::sparql {

Execution::Execution(const Evaluation& evaluation, ExpressionEvaluator& expressions,
                     ExecutionMemory& memory)
    : plan_(*evaluation.plan),
      width_(plan_.variable_names.size()),
      constants_(evaluation.constants),
      dataset_(*evaluation.dataset),
      terms_(*evaluation.terms),
      budget_(*evaluation.budget),
      expressions_(expressions),
      memory_(memory),
      environment_{evaluation.terms, evaluation.constants, plan_.base, evaluation.now, this} {
  memory_.recordings.Clear();
  memory_.searches.Clear();
}

bool Execution::Solve(const Pattern& pattern, const Place& place, const Demand& demand,
                      rdf::Use use, Next next) {
  if (!budget_.Spend()) return false;
  const Scope& scope = pattern.scope;
  VariableSet hidden;
  scope.withheld.ForEach([&](Variable variable) {
    if (place.row[variable] != rdf::kNoTerm && !place.IsSubstituted(variable) &&
        !demand.required.Has(variable)) {
      hidden.Add(variable);
    }
  });
  if (demand.required.empty()) {
    return hidden.empty() ? SolveOperator(pattern, place, demand, use, next)
                          : SolveWithout(hidden, pattern, place, demand, use, next);
  }

  // A required variable that is left to one child is as good as certain. Any other must be seen to
  // be bound.
  if (!demand.required.IsSubsetOf(scope.possible)) return true;
  const Demand narrowed = {demand.required - scope.certain, demand.filter, demand.tests};
  if (pattern.kind != Pattern::kValues && pattern.kind != Pattern::kSubquery) {
    hidden |= narrowed.required & scope.contested;
  }
  return hidden.empty() ? SolveOperator(pattern, place, narrowed, use, next)
                        : SolveWithout(hidden, pattern, place, narrowed, use, next);
}

bool Execution::SolveOperator(const Pattern& pattern, const Place& place, const Demand& demand,
                              rdf::Use use, Next next) {
  switch (pattern.kind) {
    case Pattern::kBgp:
    case Pattern::kJoin:
      return Join(pattern, place, demand, use, next);
    case Pattern::kLeftJoin:
      return LeftJoin(pattern, place, demand, use, next);
    case Pattern::kUnion:
      return Union(pattern, place, demand, use, next);
    case Pattern::kMinus:
      return Minus(pattern, place, demand, use, next);
    case Pattern::kFilter:
      return Filter(pattern, place, demand, use, next);
    case Pattern::kExtend:
      return Extend(pattern, place, demand, use, next);
    case Pattern::kGraph:
      return Graph(pattern, place, demand, use, next);
    case Pattern::kValues:
      return Values(pattern, place, demand, use, next);
    case Pattern::kSubquery:
      return Subquery(pattern, place, demand, use, next);
  }
  return true;
}

bool Execution::SolveWithout(const VariableSet& hidden, const Pattern& pattern, const Place& place,
                             const Demand& demand, rdf::Use use, Next next) {
  if (!(hidden & pattern.scope.possible).empty()) {
    return SolveRecorded(hidden, pattern, place, demand, use, [&](rdf::Use found) {
      if (demand.tests != 0 && !Hold(*demand.filter, demand.tests, place)) {
        return !budget_.exhausted();
      }
      return next(found);
    });
  }

  // Only expressions read them, so there is nothing to join.
  const auto put_aside = memory_.cells.Borrow();
  put_aside->clear();
  hidden.ForEach([&](Variable) { put_aside->push_back(rdf::kNoTerm); });
  const auto swap_bindings = [&] {
    size_t n = 0;
    hidden.ForEach([&](Variable variable) { std::swap(place.row[variable], (*put_aside)[n++]); });
  };
  swap_bindings();
  const bool complete = SolveOperator(pattern, place, demand, use, [&](rdf::Use found) {
    swap_bindings();
    const bool go_on = next(found);
    swap_bindings();
    return go_on;
  });
  swap_bindings();
  return complete;
}

bool Execution::Union(const Pattern& pattern, const Place& place, const Demand& demand,
                      rdf::Use use, Next next) {
  return std::ranges::all_of(pattern.children, [&](const Pattern& branch) {
    return Solve(branch, place, demand, use, next);
  });
}

bool Execution::Graph(const Pattern& pattern, const Place& place, const Demand& demand,
                      rdf::Use use, Next next) {
  const auto solve_in = [&](rdf::TermId graph) {
    return Solve(pattern.children[0], {place.row, graph, place.outer}, demand, use, next);
  };
  if (const rdf::TermId graph = TermOf(pattern.graph, place); graph != rdf::kNoTerm) {
    // A variable ranges over the stored graphs only.
    const bool special = graph == rdf::vocab::kEventGraph || graph == rdf::vocab::kKnowledgeGraph;
    return (special && pattern.graph.is_variable()) || !dataset_.HasNamedGraph(graph) ||
           solve_in(graph);
  }
  rdf::TermId& name = place.row[pattern.graph.index];
  const auto try_graph = [&](rdf::TermId graph) {
    name = graph;
    const bool go_on = solve_in(graph);
    name = rdf::kNoTerm;
    return go_on;
  };

  // A subject that is known narrows the graphs down, which matters where there are many.
  const Pattern* first = pattern.children.data();
  while (!first->children.empty() && first->kind != Pattern::kUnion &&
         first->kind != Pattern::kGraph) {
    first = first->children.data();
  }
  for (const auto& [s, p, o] : first->triples) {
    const rdf::Triple known = {TermOf(s, place), TermOf(p, place), TermOf(o, place)};
    if (known.s == rdf::kNoTerm) continue;
    const auto tried = memory_.sets.Borrow();
    tried->Reset(1);
    return dataset_.ForEachNamedGraphWith(known, [&](rdf::TermId graph) {
      return budget_.Spend() && (!tried->Insert(&graph).second || try_graph(graph));
    });
  }
  return dataset_.ForEachNamedGraph(try_graph);
}

}  // namespace owlpost::sparql
