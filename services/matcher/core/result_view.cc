#include "services/matcher/core/result_view.h"

namespace owlpost::matcher {

notification::Result ResultView::Of(std::string_view subscription, const Match& match,
                                    const rdf::TermScope& terms) {
  notification::Result result = {.subscription = subscription, .form = notification::Form::kAsk};
  if (match.cut == Match::Cut::kAtRowLimit) result.cut = notification::Cut::kAtRowLimit;
  if (match.cut == Match::Cut::kAtWorkLimit) result.cut = notification::Cut::kAtWorkLimit;
  terms_.clear();
  if (match.plan.form == sparql::QueryForm::kSelect) {
    variables_.clear();
    for (const sparql::Variable variable : match.plan.select.projection) {
      variables_.push_back(match.plan.variable_names[variable]);
    }
    for (const rdf::TermId id : match.answer.table.cells) {
      terms_.push_back(id == rdf::kNoTerm ? rdf::Term() : terms[id]);
    }
    result.form = notification::Form::kSelect;
    result.variables = variables_;
    result.rows = match.answer.table.rows;
    result.cells = terms_;
  } else if (match.plan.form == sparql::QueryForm::kConstruct) {
    for (const auto& [s, p, o] : match.answer.graph)
      terms_.insert(terms_.end(), {terms[s], terms[p], terms[o]});
    result.form = notification::Form::kConstruct;
    result.graph = terms_;
  }
  return result;
}

}  // namespace owlpost::matcher
