#include "tests/services/explainer/desk.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/explanation/print.h"
#include "common/explanation/wire/wire.h"
#include "common/sparql/parse/parser.h"
#include "services/reasoner/core/schema/ids.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {

using explanation::Explanation;
using explanation::Statement;

Desk::Desk(std::string_view knowledge, reasoner::Mode reasoning)
    : reasoner(dictionary, reasoning), mode(reasoning) {
  Load({.added = Quads(knowledge, dictionary)});
}

void Desk::Load(const rdf::Change& change) {
  reasoner.Apply(change, reasoner.snapshot()->knowledge.revision + 1);
}

Explanation Desk::Ask(std::string_view query, std::string_view event) {
  rdf::EventBatch batch = ParseEvents(event);
  if (batch.events.empty()) batch.events.push_back({"event"});
  return Ask(Cat(kPrefixes, query), batch, batch.events[0]);
}

Explanation Desk::Ask(std::string_view query, const rdf::EventBatch& batch,
                      const rdf::EventBatch::Event& event, std::string_view base) {
  absl::StatusOr<sparql::Query> parsed = sparql::ParseSubscription(query, base);
  EXPECT_EQ(parsed.status(), absl::OkStatus()) << query;
  if (!parsed.ok()) return {};
  const std::shared_ptr<const reasoner::Snapshot> snapshot = reasoner.snapshot();
  absl::StatusOr<Explanation> answer = explainer::Explain(
      *snapshot, dictionary,
      {"q", *std::move(parsed), batch, event, dropped, mode, limits, absl::UnixEpoch(), solutions});
  EXPECT_EQ(answer.status(), absl::OkStatus());
  if (!answer.ok()) return {};

  rdf::TermScope terms(dictionary);
  std::vector<rdf::TermId> ids;
  terms.AddEventTerms(batch.terms, ids);
  std::vector<rdf::Triple> stated;
  for (const rdf::Triple& triple : batch.TriplesOf(event))
    stated.push_back(rdf::Renumber(triple, ids));
  EXPECT_TRUE(IsSound(answer->statements, snapshot->knowledge, stated, terms)) << ToText(*answer);
  const absl::StatusOr<Explanation> received = explanation::FromProto(ToProto(*answer));
  EXPECT_TRUE(received.ok() && *received == *answer) << "it changes on the wire";
  return *std::move(answer);
}

rdf::Triple TripleOf(const Statement& statement, rdf::TermScope& terms) {
  return {terms.Intern(statement.triple[0]), terms.Intern(statement.triple[1]),
          terms.Intern(statement.triple[2])};
}

testing::AssertionResult IsSound(const std::vector<Statement>& statements,
                                 const rdf::Knowledge& knowledge,
                                 absl::Span<const rdf::Triple> event, rdf::TermScope& terms) {
  for (size_t n = 0; n < statements.size(); ++n) {
    const Statement& statement = statements[n];
    const auto fault = [&](const char* what) {
      return testing::AssertionFailure() << statement.text << " " << what;
    };
    if (statement.origin == Statement::Origin::kInferred) {
      if (statement.rule == explanation::kNoProof) return fault("has no proof");
      if (explanation::MeaningOfRule(statement.rule).empty())
        return fault("has the unknown rule ") << statement.rule;
      if (std::ranges::any_of(statement.premises, [&](size_t premise) { return premise >= n; })) {
        return fault("is not well founded");
      }
      continue;
    }
    if (statement.triple.size() != 3 || !statement.premises.empty()) return fault("is no leaf");
    const rdf::Triple triple = TripleOf(statement, terms);
    if (statement.origin == Statement::Origin::kEvent) {
      if (std::ranges::count(event, triple) == 0) return fault("is not in the event");
      continue;
    }
    const auto states = [&](const rdf::OwnedTerm& graph) {
      return knowledge.stated.Contains({triple, terms.Intern(graph)});
    };
    if (statement.graphs.empty() ? !knowledge.stated.Contains({triple})
                                 : !std::ranges::all_of(statement.graphs, states)) {
      return fault("is not stated there");
    }
    if (reasoner::IsSchemaTriple(triple) != (statement.origin == Statement::Origin::kAxiom))
      return fault("has the wrong origin");
  }
  return testing::AssertionSuccess();
}

}  // namespace owlpost::test
