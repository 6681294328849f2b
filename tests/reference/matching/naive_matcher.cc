#include "tests/reference/matching/naive_matcher.h"

#include "common/base/strings.h"
#include "tests/reference/matching/naive_algebra.h"

namespace owlpost::reference {
namespace {

std::vector<Row> Construct(const sparql::Plan& plan, const Solutions& solutions,
                           const NaiveAlgebra& algebra, rdf::TermScope& terms) {
  std::set<Row> triples;
  for (size_t n = 0; n < solutions.size(); ++n) {
    const auto term = [&](sparql::Operand operand) {
      const rdf::TermId id = algebra.TermOf(operand, solutions[n].row);
      if (!operand.is_constant() || !terms[id].is_blank()) return id;
      return terms.Intern(rdf::OwnedTerm::Blank(rdf::kComputedBlankPrefix + Cat(n, "-", id)));
    };
    for (const sparql::TriplePattern& pattern : plan.construct) {
      const rdf::TermId s = term(pattern.s), p = term(pattern.p), o = term(pattern.o);
      if (s == rdf::kNoTerm || p == rdf::kNoTerm || o == rdf::kNoTerm) continue;
      if (!terms[s].is_literal() && terms[p].is_iri()) triples.insert({s, p, o});
    }
  }
  return {triples.begin(), triples.end()};
}

}  // namespace

std::optional<std::vector<Row>> NaiveMatcher::Match(const sparql::Query& query,
                                                    const Situation& situation,
                                                    rdf::TermScope& terms) {
  const sparql::Select& select = query.plan.select;
  const bool is_select = query.plan.form == sparql::QueryForm::kSelect;
  NaiveAlgebra algebra(query, situation, terms, scalars_);
  Solutions solutions = algebra.Evaluate(select.where, algebra.Top());
  std::erase_if(solutions, [](const Solution& solution) { return !solution.evidence.Fires(); });
  if (!solutions.empty()) {
    solutions =
        algebra.Modify(select, is_select ? &select.projection : nullptr, solutions, algebra.Top());
  }
  if (algebra.gave_up()) return std::nullopt;

  if (query.plan.form == sparql::QueryForm::kConstruct) {
    return Construct(query.plan, solutions, algebra, terms);
  }
  if (!is_select) return std::vector<Row>(solutions.empty() ? 0 : 1);
  std::vector<Row> rows;
  for (const Solution& solution : solutions) {
    Row& row = rows.emplace_back();
    for (const sparql::Variable column : select.projection) row.push_back(solution.row[column]);
  }
  return rows;
}

}  // namespace owlpost::reference
