#include "tests/reference/matching/naive_algebra.h"

#include <algorithm>

#include "common/rdf/vocabulary.h"

namespace owlpost::reference {
namespace {

using sparql::Expression;
using sparql::Pattern;

constexpr size_t kMostSolutions = 3000;
constexpr size_t kMostWork = 300'000;

bool AreCompatible(const Row& a, const Row& b) {
  return std::ranges::equal(a, b, [](rdf::TermId x, rdf::TermId y) {
    return x == y || x == rdf::kNoTerm || y == rdf::kNoTerm;
  });
}

}  // namespace

// Answers EXISTS by evaluating its pattern afresh, with the row's terms in place of its variables.
class NaiveAlgebra::Substitution : public sparql::ExistsOracle {
 public:
  Substitution(NaiveAlgebra& algebra, rdf::TermId graph) : algebra_(algebra), graph_(graph) {}

  bool Exists(const Pattern& pattern, const rdf::TermId* row) override {
    const size_t width = algebra_.query_.plan.variable_names.size();
    return !algebra_.Evaluate(pattern, {graph_, Row(row, row + width)}).empty();
  }

  sparql::Environment environment() {
    return {&algebra_.terms_, algebra_.constants_.data(), algebra_.query_.plan.base,
            algebra_.situation_.now, this};
  }

 private:
  NaiveAlgebra& algebra_;
  rdf::TermId graph_;
};

NaiveAlgebra::NaiveAlgebra(const sparql::Query& query, const Situation& situation,
                           rdf::TermScope& terms, sparql::ExpressionEvaluator& scalars)
    : query_(query), situation_(situation), terms_(terms), scalars_(scalars) {
  for (const rdf::Term term : query.constants) constants_.push_back(terms.Intern(term));
}

rdf::TermId NaiveAlgebra::TermOf(sparql::Operand operand, const Row& row) const {
  if (operand.is_constant()) return constants_[operand.index];
  return operand.is_variable() ? row[operand.index] : rdf::kNoTerm;
}

Solutions NaiveAlgebra::Evaluate(const Pattern& pattern, const Place& place) {
  Solutions solutions;
  if (gave_up_) return solutions;
  switch (pattern.kind) {
    case Pattern::kBgp:
      return Bgp(pattern, place);
    case Pattern::kJoin:
      solutions = {{place.outer}};
      for (const Pattern& child : pattern.children) {
        solutions = Join(solutions, Evaluate(child, place));
      }
      return solutions;
    case Pattern::kLeftJoin:
      return LeftJoin(pattern, place);
    case Pattern::kUnion:
      for (const Pattern& child : pattern.children) {
        for (const Solution& solution : Evaluate(child, place)) solutions.push_back(solution);
      }
      return solutions;
    case Pattern::kMinus:
      return Minus(pattern, place);
    case Pattern::kFilter:
      return Filter(pattern.expressions, Evaluate(pattern.children[0], place), place.graph);
    case Pattern::kExtend:
      solutions = Evaluate(pattern.children[0], place);
      for (auto& [row, evidence] : solutions) {
        evidence = evidence + Witnesses(pattern.expressions[0], row, place.graph);
        row[pattern.variables[0]] = Compute(pattern.expressions[0], row, place.graph);
      }
      return Join(solutions, {{place.outer}});
    case Pattern::kGraph:
      return Graph(pattern, place);
    case Pattern::kValues:
      return Values(pattern, place);
    case Pattern::kSubquery: {
      const sparql::Select& select = pattern.select[0];
      const Place apart = {place.graph, Top().outer};
      return Join(Modify(select, &select.projection, Evaluate(select.where, apart), apart),
                  {{place.outer}});
    }
  }
  return solutions;
}

Solutions NaiveAlgebra::Join(const Solutions& left, const Solutions& right) {
  Solutions joined;
  for (const Solution& a : left) {
    work_ += right.size();
    gave_up_ = gave_up_ || work_ > kMostWork || joined.size() > kMostSolutions;
    if (gave_up_) return {};
    for (const Solution& b : right) {
      if (!AreCompatible(a.row, b.row)) continue;
      Solution& both = joined.emplace_back(Solution{a.row, a.evidence + b.evidence});
      for (size_t n = 0; n < b.row.size(); ++n) {
        if (b.row[n] != rdf::kNoTerm) both.row[n] = b.row[n];
      }
    }
  }
  return joined;
}

Solutions NaiveAlgebra::LeftJoin(const Pattern& pattern, const Place& place) {
  Solutions options = Evaluate(pattern.children[1], place);
  for (Solution& option : options) option.evidence = {.news = option.evidence.news};
  Solutions solutions;
  for (const Solution& left : Evaluate(pattern.children[0], place)) {
    const Solutions extended = Filter(pattern.expressions, Join({left}, options), place.graph);
    solutions.insert(solutions.end(), extended.begin(), extended.end());
    if (extended.empty()) solutions.push_back(left);
  }
  return solutions;
}

Solutions NaiveAlgebra::Minus(const Pattern& pattern, const Place& place) {
  const auto share_a_variable = [&](const Row& a, const Row& b) {
    for (size_t n = 0; n < a.size(); ++n) {
      const bool substituted = place.outer[n] != rdf::kNoTerm;
      if (!substituted && a[n] != rdf::kNoTerm && b[n] != rdf::kNoTerm) return true;
    }
    return false;
  };
  const Solutions removers = Evaluate(pattern.children[1], place);
  Solutions solutions = Evaluate(pattern.children[0], place);
  std::erase_if(solutions, [&](const Solution& a) {
    return std::ranges::any_of(removers, [&](const Solution& b) {
      return AreCompatible(a.row, b.row) && share_a_variable(a.row, b.row);
    });
  });
  return solutions;
}

Solutions NaiveAlgebra::Graph(const Pattern& pattern, const Place& place) {
  std::set<rdf::TermId> graphs;
  for (const rdf::Quad& quad : situation_.stated) graphs.insert(quad.graph);
  graphs.erase(rdf::kNoTerm);
  if (pattern.graph.is_constant()) {
    graphs.insert({rdf::vocab::kEventGraph, rdf::vocab::kKnowledgeGraph});
  }
  Solutions solutions;
  for (const rdf::TermId graph : graphs) {
    const Solutions named = Bind({pattern.graph, {}, {}}, {{{graph}, {}}}, place.outer);
    if (named.empty()) continue;
    const Solutions inside = Evaluate(pattern.children[0], {graph, place.outer});
    for (const Solution& solution : Join(inside, named)) solutions.push_back(solution);
  }
  return solutions;
}

Solutions NaiveAlgebra::Values(const Pattern& pattern, const Place& place) {
  Solutions table(pattern.row_count, {Top().outer});
  const size_t width = pattern.variables.size();
  for (size_t cell = 0; cell < pattern.cells.size(); ++cell) {
    table[cell / width].row[pattern.variables[cell % width]] = TermOf(pattern.cells[cell], {});
  }
  return Join(table, {{place.outer}});
}

Solutions NaiveAlgebra::Filter(const std::vector<Expression>& filters, const Solutions& solutions,
                               rdf::TermId graph) {
  Solutions kept;
  for (Solution solution : solutions) {
    const auto holds = [&](const Expression& e) { return Holds(e, solution.row, graph); };
    if (!std::ranges::all_of(filters, holds)) continue;
    for (const Expression& filter : filters) {
      solution.evidence = solution.evidence + Witnesses(filter, solution.row, graph);
    }
    kept.push_back(std::move(solution));
  }
  return kept;
}

rdf::TermId NaiveAlgebra::Compute(const Expression& expression, const Row& row, rdf::TermId graph) {
  Substitution exists(*this, graph);
  return scalars_.Evaluate(expression, exists.environment(), row.data());
}

bool NaiveAlgebra::Holds(const Expression& expression, const Row& row, rdf::TermId graph) {
  Substitution exists(*this, graph);
  return scalars_.Test(expression, exists.environment(), row.data());
}

Evidence NaiveAlgebra::Witnesses(const Expression& expression, const Row& row, rdf::TermId graph) {
  Evidence evidence;
  if (expression.kind == Expression::kExists) {
    for (const Solution& witness : Evaluate(expression.pattern[0], {graph, row})) {
      evidence.news = evidence.news || witness.evidence.news;
    }
  } else if (expression.kind != Expression::kNot) {
    for (const Expression& argument : expression.arguments) {
      evidence = evidence + Witnesses(argument, row, graph);
    }
  }
  return evidence;
}

}  // namespace owlpost::reference
