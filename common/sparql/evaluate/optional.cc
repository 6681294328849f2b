// OPTIONAL and MINUS: https://www.w3.org/TR/sparql11-query/#defn_algLeftJoin

#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

// What an OPTIONAL adds to the use of a solution is news, or nothing.
rdf::Use WithOption(rdf::Use use, rdf::Use option) { return use | (option & rdf::kUsesNews); }

}  // namespace

bool Execution::LeftJoin(const Pattern& pattern, const Place& place, const Demand& demand,
                         rdf::Use use, Next next) {
  if (!demand.required.empty() && !demand.required.IsSubsetOf(pattern.children[0].scope.possible)) {
    return JoinOption(pattern, place, demand, use, next);
  }
  return Solve(pattern.children[0], place, demand, use, [&](rdf::Use left) {
    bool extended = false;
    const auto extend = [&](rdf::Use option) {
      extended = true;
      return next(WithOption(left, option));
    };
    return SolveFiltered(pattern, place, {}, left, extend) && (extended || next(left));
  });
}

// Where the optional part must bind a variable, this is a plain join, which may start from it.
bool Execution::JoinOption(const Pattern& pattern, const Place& place, const Demand& demand,
                           rdf::Use use, Next next) {
  const Pattern &left = pattern.children[0], &option = pattern.children[1];
  const Demand of_left = {demand.required & left.scope.possible, demand.filter, demand.tests};
  const Demand of_option = {demand.required & option.scope.possible};
  const auto finish = [&](rdf::Use found) {
    return IfAllHold(pattern.expressions, 0, pattern.scope.has_exists, place, found, next);
  };
  if (Estimate(option, place) <= Estimate(left, place)) {
    return Solve(option, place, of_option, use, [&](rdf::Use found) {
      return Solve(left, place, of_left, WithOption(use, found), finish);
    });
  }
  return Solve(left, place, of_left, use, [&](rdf::Use so_far) {
    return Solve(option, place, of_option, so_far,
                 [&](rdf::Use found) { return finish(WithOption(so_far, found)); });
  });
}

bool Execution::Minus(const Pattern& pattern, const Place& place, const Demand& demand,
                      rdf::Use use, Next next) {
  const Pattern& removers = pattern.children[1];
  const auto is_unshared = [&](Variable variable) {
    return place.row[variable] == rdf::kNoTerm || place.IsSubstituted(variable);
  };
  const auto has_none = [&](const Demand& of_remover) {
    return Solve(removers, place, of_remover, kUntracked, [](rdf::Use) { return false; });
  };
  const auto has_none_that_binds = [&](Variable variable) {
    if (is_unshared(variable)) return true;
    Demand of_remover;
    of_remover.required.Add(variable);
    return has_none(of_remover);
  };
  return Solve(pattern.children[0], place, demand, use, [&](rdf::Use found) {
    // A remover must be compatible with the solution, and share a variable with it.
    const bool kept = removers.scope.certain.All(is_unshared)
                          ? removers.scope.possible.All(has_none_that_binds)
                          : has_none({});
    return kept ? next(found) : !budget_.exhausted();
  });
}

}  // namespace owlpost::sparql
