#include "services/explainer/core/explainer.h"

#include <algorithm>
#include <optional>

#include "common/base/status.h"
#include "services/explainer/core/match.h"
#include "services/explainer/core/miss.h"
#include "services/matcher/core/result_view.h"

namespace owlpost::explainer {
namespace {

using explanation::Explanation;
using notification::Form;

Form FormOf(const sparql::Plan& plan) {
  if (plan.form == sparql::QueryForm::kSelect) return Form::kSelect;
  return plan.form == sparql::QueryForm::kAsk ? Form::kAsk : Form::kConstruct;
}

void CopyResult(const notification::Result& result, Explanation& out) {
  const bool graph = result.form == Form::kConstruct;
  const absl::Span<const rdf::Term> cells = graph ? result.graph : result.cells;
  const size_t width = graph ? 3 : result.variables.size();
  out.fires = true;
  out.cut = result.cut;
  out.result_size = graph ? cells.size() / 3 : result.rows;
  out.variables.assign(result.variables.begin(), result.variables.end());
  for (size_t n = 0; n < std::min<size_t>(out.result_size, explanation::kMostRows); ++n) {
    const absl::Span<const rdf::Term> row = cells.subspan(n * width, width);
    out.rows.emplace_back(row.begin(), row.end());
  }
}

void AddLimits(Inquiry& inquiry) {
  if (inquiry.out.cut == notification::Cut::kAtWorkLimit) {
    inquiry.AddCause(
        "work-limit",
        Cat("matching took over ", inquiry.question.limits.steps,
            " steps, so the subscriber gets only what was found by then, marked as cut; tie each "
            "pattern to the event by a variable, or split the subscription"));
  }
  if (inquiry.prober.was_cut()) {
    inquiry.out.notes.emplace_back(
        "the verdict is exact, but the search for its reasons reached a limit on work");
  }
}

}  // namespace

absl::StatusOr<Explanation> Explain(const reasoner::Snapshot& snapshot, rdf::Dictionary& dictionary,
                                    const Question& question) {
  Explanation out = {.subscription = question.subscription,
                     .event = question.event.id,
                     .knowledge_revision = snapshot.knowledge.revision,
                     .prefixes = question.query.prefixes,
                     .form = FormOf(question.query.plan),
                     .notes = question.dropped};
  matcher::Matcher matcher(dictionary);
  while (!matcher.PrepareFor(snapshot.knowledge)) continue;
  const matcher::SubscriptionId subscription = matcher.Add(question.query);

  rdf::TermScope terms(dictionary);
  std::vector<rdf::TermId> ids;
  terms.AddEventTerms(question.batch.terms, ids);
  std::vector<rdf::Triple> event;
  for (const rdf::Triple& triple : question.batch.TriplesOf(question.event))
    event.push_back(rdf::Renumber(triple, ids));

  rdf::EventGraph expanded;
  Prover prover(snapshot, terms, question.query.prefixes, out.statements);
  std::vector<reasoner::Contradiction> contradictions;
  RETURN_IF_ERROR(At(Cat("event ", out.event), prover.Expand(event, expanded, contradictions)));
  for (const auto& [rule, message] : contradictions) {
    out.notes.push_back(Cat("the event brings a contradiction (", rule, "): ", message));
  }

  const rdf::World world(snapshot.knowledge, expanded, terms);
  sparql::Answer answer;
  matcher::MatchWorker(question.limits)
      .Run(matcher, world, terms, question.now, [&](const matcher::Match& match) {
        answer = match.answer;
        matcher::ResultView view;
        CopyResult(view.Of(out.subscription, match, terms), out);
      });
  matcher.Remove(subscription);

  Prober prober(question.query, matcher, world, terms, question.now);
  Inquiry inquiry = {question, event, world, terms, prover, prober, sparql::Printer(question.query),
                     out};
  prover.StopWhen(question.is_cancelled);
  prober.StopWhen(question.is_cancelled);
  if (!out.fires) ExplainMiss(inquiry);
  if (!answer.empty()) ExplainMatch(inquiry, answer);
  if (question.is_cancelled()) return absl::CancelledError("the call was cancelled");
  AddLimits(inquiry);
  return out;
}

}  // namespace owlpost::explainer
