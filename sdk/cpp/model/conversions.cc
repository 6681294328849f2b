#include "sdk/cpp/model/conversions.h"

#include "common/base/status.h"
#include "common/rdf/formats/validate.h"

namespace owlpost::client {

absl::StatusOr<rdf::QuadBatch> ToBatch(const std::vector<Statement>& statements) {
  rdf::QuadBatch batch;
  for (const auto& [s, p, o, graph, inferred] : statements) {
    if (s.empty() || p.empty() || o.empty()) {
      return InvalidArgument("statement ", batch.quads.size() + 1,
                             " lacks a subject, a predicate or an object");
    }
    batch.quads.push_back({{batch.terms.Intern(s), batch.terms.Intern(p), batch.terms.Intern(o)},
                           graph.empty() ? rdf::kNoTerm : batch.terms.Intern(graph)});
  }
  RETURN_IF_ERROR(rdf::Validate(batch));
  return batch;
}

Change ToChange(const TrackedUpdate& update, const std::shared_ptr<const rdf::Dictionary>& terms,
                rdf::Change statements) {
  Change change = {.cause = Change::Cause::kRecovery,
                   .revision = update.last().revision(),
                   .author = update.last().author(),
                   .time = absl::FromUnixMicros(update.last().time_micros()),
                   .removed = {terms, std::move(statements.removed)},
                   .added = {terms, std::move(statements.added)}};
  if (update.cause() == tracking::Cause::kTransaction) change.cause = Change::Cause::kTransaction;
  if (update.cause() == tracking::Cause::kTrackers) change.cause = Change::Cause::kTrackers;
  return change;
}

void AddToResult(const notification::Result& part, QueryResult& result) {
  for (size_t at = 0; at < part.graph.size(); at += 3) {
    result.graph.push_back(
        {Term(part.graph[at]), Term(part.graph[at + 1]), Term(part.graph[at + 2])});
  }
  if (part.form == notification::Form::kAsk) result.boolean |= part.rows > 0;
  if (part.form != notification::Form::kSelect) return;
  result.variables.assign(part.variables.begin(), part.variables.end());
  const auto variables = std::make_shared<const std::vector<std::string>>(result.variables);
  for (size_t row = 0; row < part.rows; ++row) {
    const absl::Span<const rdf::Term> terms = part.Row(row);
    result.rows.push_back({variables, {terms.begin(), terms.end()}});
  }
}

}  // namespace owlpost::client
