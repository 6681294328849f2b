#include "services/explainer/core/modifier_causes.h"

#include <algorithm>
#include <numeric>

#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"
#include "services/explainer/core/filter_causes.h"

namespace owlpost::explainer {
namespace {

using State = explanation::Step::State;

std::vector<Row> RowsOf(const sparql::Table& table) {
  std::vector<Row> rows;
  rows.reserve(table.rows);
  for (size_t n = 0; n < table.rows; ++n) rows.emplace_back(table[n], table[n] + table.width);
  return rows;
}

bool DiagnoseHaving(Inquiry& inquiry, const sparql::Plan& plan, absl::Span<const Row> solutions,
                    uint32_t depth) {
  const sparql::Query& query = inquiry.question.query;
  const sparql::Printer printer(plan, query.constants, query.prefixes);
  sparql::Plan grouping = plan;
  grouping.select = {.grouped = plan.select.grouped,
                     .group_by = plan.select.group_by,
                     .aggregates = plan.select.aggregates,
                     .projection = std::vector<sparql::Variable>(plan.variable_names.size())};
  std::iota(grouping.select.projection.begin(), grouping.select.projection.end(), 0);
  std::vector<Row> groups = RowsOf(inquiry.prober.Finish(grouping, solutions).table);
  for (const sparql::Expression& test : plan.select.having) {
    const auto removed = std::ranges::stable_partition(
        groups, [&](const Row& group) { return inquiry.prober.Holds(test, {}, group); });
    explanation::Step step = {.text = Cat("HAVING(", rdf::Excerpt(printer.Print(test)), ")"),
                              .depth = depth,
                              .state = State::kHolds};
    if (removed.size() == groups.size()) {
      step.state = State::kFails;
      step.values = FilterDoctor(inquiry, printer, {}).Diagnose(test, groups);
      inquiry.out.steps.push_back(std::move(step));
      inquiry.AddCause(
          "having",
          Cat("HAVING removes every group",
              depth > 0 ? ""
                        : ". A subscription aggregates only the solutions that use this event; "
                          "to count stored facts too, aggregate in a subquery"));
      return true;
    }
    inquiry.out.steps.push_back(std::move(step));
    groups.erase(removed.begin(), removed.end());
  }
  return false;
}

}  // namespace

bool DiagnoseModifiers(Inquiry& inquiry, const sparql::Select& select,
                       absl::Span<const Row> solutions, uint32_t depth) {
  const sparql::Plan& whole = inquiry.question.query.plan;
  sparql::Plan plan = {
      .select = select, .variable_names = whole.variable_names, .base = whole.base};
  if (!select.having.empty() && DiagnoseHaving(inquiry, plan, solutions, depth)) return true;
  plan.select.offset = 0;
  plan.select.limit.reset();
  const size_t rows = inquiry.prober.Finish(plan, solutions).table.rows;
  explanation::Step step = {.depth = depth, .state = State::kFails};
  if (rows == 0 && select.values_after_grouping) {
    step.text = rdf::Excerpt(inquiry.printer.Print(*select.values_after_grouping));
    inquiry.AddCause("modifier", "no group is among the VALUES that follow the query");
  } else if (select.limit == 0 || (select.offset > 0 && rows <= select.offset)) {
    step.text = select.limit == 0 ? "LIMIT 0" : Cat("OFFSET ", select.offset);
    step.values = {Cat(rows, rows == 1 ? " row" : " rows")};
    inquiry.AddCause("modifier", Cat(step.text, " leaves no row"));
  } else {
    return false;
  }
  inquiry.out.steps.push_back(std::move(step));
  return true;
}

void DiagnoseTemplate(Inquiry& inquiry, const Row& solution) {
  constexpr size_t kMostShown = 8;
  const sparql::Plan& plan = inquiry.question.query.plan;
  for (const sparql::TriplePattern& pattern :
       absl::MakeSpan(plan.construct).subspan(0, kMostShown)) {
    explanation::Step step = {.text = Cat("CONSTRUCT { ", inquiry.printer.Print(pattern), " }"),
                              .state = State::kFails};
    for (const sparql::Operand operand : {pattern.s, pattern.p, pattern.o}) {
      if (!operand.is_variable()) continue;
      const rdf::TermId value = solution[operand.index];
      step.values.push_back(inquiry.printer.Print(operand) +
                            (value == rdf::kNoTerm ? " is unbound" : " = " + inquiry.Name(value)));
    }
    inquiry.out.steps.push_back(std::move(step));
  }
  inquiry.AddCause(
      "template",
      "the CONSTRUCT template makes no triple: one is left out if a variable is unbound, its "
      "subject is a literal, or its predicate is no IRI");
}

}  // namespace owlpost::explainer
