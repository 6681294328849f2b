#include "services/explainer/core/outline.h"

#include <algorithm>
#include <utility>

#include "common/sparql/algebra/scope.h"
#include "common/sparql/parse/build.h"
#include "services/explainer/core/prober.h"

namespace owlpost::explainer {
namespace {

using sparql::Expression;
using sparql::Operand;
using sparql::Pattern;

sparql::VariableSet VariablesAmong(std::initializer_list<Operand> operands) {
  sparql::VariableSet variables;
  for (const Operand operand : operands) {
    if (operand.is_variable()) variables.Add(operand.index);
  }
  return variables;
}

}  // namespace

Outline::Outline(const Pattern& pattern, Operand graph) : pattern_(pattern), graph_(graph) {
  Read(pattern, graph);
}

void Outline::Read(const Pattern& pattern, Operand graph) {
  Part part = {.pattern = &pattern, .graph = graph, .first_input = parts_.size()};
  const auto add = [&](Part::Kind kind, const sparql::VariableSet& binds) -> Part& {
    part.kind = kind;
    part.binds = binds | VariablesAmong({graph});
    return parts_.emplace_back(part);
  };
  switch (pattern.kind) {
    case Pattern::kBgp:
      for (const sparql::TriplePattern& triple : pattern.triples) {
        add(Part::kTriple, VariablesAmong({triple.s, triple.p, triple.o})).triple = &triple;
      }
      for (const sparql::PathPattern& path : pattern.paths) {
        add(Part::kPath, VariablesAmong({path.s, path.o})).path = &path;
      }
      return;
    case Pattern::kJoin:
      for (const Pattern& child : pattern.children) Read(child, graph);
      return;
    case Pattern::kGraph:
      return Read(pattern.children[0], pattern.graph);
    case Pattern::kValues:
    case Pattern::kUnion:
    case Pattern::kSubquery:
      add(pattern.kind == Pattern::kValues  ? Part::kValues
          : pattern.kind == Pattern::kUnion ? Part::kUnion
                                            : Part::kSubquery,
          pattern.scope.possible);
      return;
    default:
      break;
  }
  const Pattern& input = pattern.children[0];
  Read(input, graph);
  if (pattern.kind == Pattern::kFilter) {
    for (const Expression& filter : pattern.expressions) ReadFilter(part, filter);
    return;
  }
  if (pattern.children.size() > 1) part.reads = pattern.children[1].scope.possible;
  for (const Expression& expression : pattern.expressions) part.reads |= VariablesOf(expression);
  part.reads &= input.scope.possible;
  add(pattern.kind == Pattern::kExtend  ? Part::kBind
      : pattern.kind == Pattern::kMinus ? Part::kMinus
                                        : Part::kOptional,
      pattern.kind == Pattern::kLeftJoin ? pattern.children[1].scope.possible
                                         : pattern.scope.possible - input.scope.possible);
}

void Outline::ReadFilter(Part part, const Expression& filter) {
  if (filter.kind == Expression::kAnd) {
    for (const Expression& operand : filter.arguments) ReadFilter(part, operand);
    return;
  }
  part.kind = Part::kFilter;
  part.filter = &filter;
  part.reads = VariablesOf(filter) & part.pattern->children[0].scope.possible;
  parts_.push_back(std::move(part));
}

Pattern Outline::Keep(const std::vector<bool>& kept, std::optional<size_t> swapped) const {
  Choice choice = {kept, swapped};
  return InGraph(Build(pattern_, choice), graph_);
}

Pattern Outline::KeepOnly(size_t part) const {
  std::vector<bool> kept(parts_.size());
  kept[part] = true;
  return Keep(kept);
}

// Meets the parts in the order that Read() does.
Pattern Outline::Build(const Pattern& pattern, Choice& choice) const {
  Pattern built;
  switch (pattern.kind) {
    case Pattern::kBgp:
      return BuildBgp(pattern, choice);
    case Pattern::kJoin:
      for (const Pattern& child : pattern.children) sparql::JoinWith(built, Build(child, choice));
      return built;
    case Pattern::kGraph: {
      const auto first = choice.kept.begin() + choice.next;
      built = Build(pattern.children[0], choice);
      const auto last = choice.kept.begin() + choice.next;
      return std::find(first, last, true) == last ? built
                                                  : InGraph(std::move(built), pattern.graph);
    }
    case Pattern::kValues:
    case Pattern::kUnion:
    case Pattern::kSubquery:
      return choice.kept[choice.next++] ? pattern : built;
    default:
      break;
  }
  built = Build(pattern.children[0], choice);
  if (pattern.kind == Pattern::kFilter) {
    std::vector<Expression> filters;
    for (; choice.next < parts_.size() && parts_[choice.next].pattern == &pattern; ++choice.next) {
      if (choice.kept[choice.next]) filters.push_back(*parts_[choice.next].filter);
    }
    if (filters.empty()) return built;
    sparql::Wrap(Pattern::kFilter, built);
    built.expressions = std::move(filters);
  } else if (choice.kept[choice.next++]) {
    sparql::Wrap(pattern.kind, built);
    built.children.insert(built.children.end(), pattern.children.begin() + 1,
                          pattern.children.end());
    built.expressions = pattern.expressions;
    built.variables = pattern.variables;
  }
  return built;
}

Pattern Outline::BuildBgp(const Pattern& bgp, Choice& choice) {
  Pattern built;
  const auto copy = [&](const auto& arcs, auto& kept) {
    for (const auto& arc : arcs) {
      const size_t part = choice.next++;
      if (choice.kept[part]) kept.push_back(arc);
      if (choice.kept[part] && choice.swapped == part) std::swap(kept.back().s, kept.back().o);
    }
  };
  copy(bgp.triples, built.triples);
  copy(bgp.paths, built.paths);
  return built;
}

}  // namespace owlpost::explainer
