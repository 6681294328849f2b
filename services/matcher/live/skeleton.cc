#include "services/matcher/live/skeleton.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/rdf/vocabulary.h"
#include "common/sparql/algebra/scope.h"
#include "services/matcher/live/shape.h"

namespace owlpost::live {
namespace {

using sparql::Expression;
using sparql::Operand;
using sparql::Path;
using sparql::Pattern;
using sparql::TriplePattern;
using Tests = std::vector<Expression>;

bool CanBeEmpty(const Path& path) {
  switch (path.kind) {
    case Path::kZeroOrOne:
    case Path::kZeroOrMore:
      return true;
    case Path::kLink:
    case Path::kNegatedSet:
      return false;
    case Path::kAlternative:
      return std::ranges::any_of(path.parts, CanBeEmpty);
    default:
      return std::ranges::all_of(path.parts, CanBeEmpty);
  }
}

// Whether every solution uses a triple of the graph that the pattern is in.
bool NeedsTriple(const Pattern& pattern) {
  switch (pattern.kind) {
    case Pattern::kBgp:
      return !pattern.triples.empty() ||
             !std::ranges::all_of(pattern.paths, CanBeEmpty, &sparql::PathPattern::path);
    case Pattern::kJoin:
      return std::ranges::any_of(pattern.children, NeedsTriple);
    case Pattern::kUnion:
      return std::ranges::all_of(pattern.children, NeedsTriple);
    case Pattern::kGraph:
    case Pattern::kValues:
      return false;
    case Pattern::kSubquery: {
      const sparql::Select& select = pattern.select[0];
      return (!select.grouped || !select.group_by.empty()) && NeedsTriple(select.where);
    }
    default:
      return NeedsTriple(pattern.children[0]);
  }
}

Expression Witness(Pattern pattern) {
  Expression exists = {.kind = Expression::kExists};
  exists.pattern.push_back(std::move(pattern));
  return exists;
}

Pattern OnlyTriple(const TriplePattern& triple) {
  Pattern bgp = {.triples = {triple}};
  sparql::ComputeScope(bgp);
  return bgp;
}

// Of a pattern's scope, chains read only `certain`.
Pattern Filtered(Pattern child, Tests tests) {
  if (tests.empty()) return child;
  Pattern filter = {.kind = Pattern::kFilter, .expressions = std::move(tests)};
  filter.scope.certain = child.scope.certain;
  filter.children.push_back(std::move(child));
  return filter;
}

// Chains run on the closure. It holds whatever a graph states, except a few triples that it never
// lists, so a pattern in a graph (`stated`) is mostly kept as a pattern on the closure.
class Reducer {
 public:
  Reducer(const sparql::Plan& plan, std::span<const rdf::TermId> constants)
      : plan_(plan), constants_(constants), next_variable_(plan.variable_names.size()) {}

  Skeleton Reduce() {
    const bool stated = !plan_.from.empty() || !plan_.from_named.empty();
    skeleton_.reads_graphs = stated;
    Pattern where = Reduce(plan_.select.where, stated);
    // After grouping, the variables of one solution say nothing of what an EXISTS is asked.
    Tests tests;
    ForEachModifier(plan_.select, [&](const Expression& e) { AddWitnesses(e, stated, tests); });
    if (!tests.empty()) {
      tests.push_back(Witness(std::move(where)));
      where = Filtered({}, std::move(tests));
    }
    return Finish(std::move(where));
  }

  Skeleton CatchAll() {
    skeleton_.reads_graphs = true;
    return Finish(Filtered({}, {AnyTriple()}));
  }

 private:
  Skeleton Finish(Pattern where) {
    skeleton_.plan.select.where = std::move(where);
    skeleton_.plan.variable_names.resize(next_variable_);
    return std::move(skeleton_);
  }

  Pattern Reduce(const Pattern& pattern, bool stated) {
    switch (pattern.kind) {
      case Pattern::kBgp:
        return ReduceBgp(pattern, stated);
      case Pattern::kValues:
        return pattern;
      case Pattern::kSubquery:
        return ReduceSubquery(pattern.select[0], stated);
      case Pattern::kGraph:
        skeleton_.reads_graphs = true;
        skeleton_.lists_graphs |= !NeedsTriple(pattern.children[0]);
        return Reduce(pattern.children[0], true);
      case Pattern::kJoin:
      case Pattern::kUnion: {
        Pattern same = {.kind = pattern.kind};
        same.scope.certain = pattern.scope.certain;
        for (const Pattern& child : pattern.children)
          same.children.push_back(Reduce(child, stated));
        return same;
      }
      default:
        return ReduceUnary(pattern, stated);
    }
  }

  Pattern ReduceUnary(const Pattern& pattern, bool stated) {
    Tests tests;
    for (const Expression& expression : pattern.expressions) {
      if (sparql::HasExists(expression)) {
        AddWitnesses(expression, stated, tests);
      } else if (pattern.kind != Pattern::kExtend) {
        tests.push_back(expression);
      }
    }
    if (pattern.children.size() == 2) {
      Pattern right = Filtered(Reduce(pattern.children[1], stated), std::exchange(tests, {}));
      tests.push_back(Witness(std::move(right)));
    }
    return Filtered(Reduce(pattern.children[0], stated), std::move(tests));
  }

  // A change to one of its solutions can alter any row that has the same steering variables.
  Pattern ReduceSubquery(const sparql::Select& select, bool stated) {
    Tests tests;
    tests.push_back(Witness(Reduce(select.where, stated)));
    ForEachModifier(select, [&](const Expression& e) { AddWitnesses(e, stated, tests); });
    Pattern keys;
    keys.scope.certain = sparql::SteeringVariables(select);
    return Filtered(std::move(keys), std::move(tests));
  }

  Pattern ReduceBgp(const Pattern& bgp, bool stated) {
    Pattern kept;
    kept.scope.certain = bgp.scope.certain;
    Tests tests;
    for (const TriplePattern& triple : bgp.triples) {
      if (!stated || IsListed(triple)) {
        kept.triples.push_back(triple);
      } else {
        tests.push_back(Witness(OnlyTriple(triple)));
      }
    }
    for (const sparql::PathPattern& path : bgp.paths) {
      if (stated && !IsListed(path.path)) {
        tests.push_back(AnyTriple());
        continue;
      }
      kept.paths.push_back(path);
      // A path of no steps joins each node of the graph to itself, and any triple can make a node.
      if (CanBeEmpty(path.path) && !IsAnchored(path.s, bgp) && !IsAnchored(path.o, bgp)) {
        tests.push_back(Witness(OnlyTriple({path.s, Fresh(), Fresh()})));
        tests.push_back(Witness(OnlyTriple({Fresh(), Fresh(), path.s})));
      }
    }
    return Filtered(std::move(kept), std::move(tests));
  }

  void AddWitnesses(const Expression& expression, bool stated, Tests& tests) {
    for (const Expression& argument : expression.arguments) AddWitnesses(argument, stated, tests);
    for (const Pattern& pattern : expression.pattern) {
      tests.push_back(Witness(Reduce(pattern, stated)));
    }
  }

  // Whether the closure lists each stated triple that matches.
  bool IsListed(const TriplePattern& triple) const {
    if (!triple.p.is_constant() || Is(triple.p, rdf::vocab::kSameAs)) return false;
    return !Is(triple.p, rdf::vocab::kType) ||
           (triple.o.is_constant() && !Is(triple.o, rdf::vocab::kThing) &&
            !Is(triple.o, rdf::vocab::kResource));
  }

  bool IsListed(const Path& path) const {
    if (path.kind == Path::kLink) return IsListed({.p = Operand::Const(path.predicate)});
    return path.kind != Path::kNegatedSet &&
           std::ranges::all_of(path.parts, [&](const Path& part) { return IsListed(part); });
  }

  // Whether a path may start at `end` whatever the graph's other triples are.
  bool IsAnchored(Operand end, const Pattern& bgp) const {
    return end.is_constant() || std::ranges::any_of(bgp.triples, [&](const TriplePattern& triple) {
             return (triple.s == end || triple.o == end) && !Is(triple.o, rdf::vocab::kThing);
           });
  }

  bool Is(Operand operand, rdf::TermId term) const {
    return operand.is_constant() && constants_[operand.index] == term;
  }
  Operand Fresh() { return Operand::Var(next_variable_++); }
  Expression AnyTriple() { return Witness(OnlyTriple({Fresh(), Fresh(), Fresh()})); }

  const sparql::Plan& plan_;
  std::span<const rdf::TermId> constants_;
  sparql::Variable next_variable_;
  Skeleton skeleton_;
};

}  // namespace

Skeleton SkeletonOf(const sparql::Plan& plan, std::span<const rdf::TermId> constants) {
  return Reducer(plan, constants).Reduce();
}

Skeleton CatchAllSkeleton(const sparql::Plan& plan) { return Reducer(plan, {}).CatchAll(); }

}  // namespace owlpost::live
