#include "tests/property/engine.h"

#include <gtest/gtest.h>

#include "common/sparql/parse/parser.h"
#include "common/sparql/results/readable.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::test {

Engine::Engine(reasoner::Mode mode, matcher::Methods methods)
    : reasoner_(dictionary_, mode), matcher_(dictionary_, methods), worker_({.steps = 300'000}) {}

sparql::Query Engine::Parse(std::string_view query) {
  absl::StatusOr<sparql::Query> parsed = sparql::ParseSubscription(Cat(kPrefixes, "\n", query));
  EXPECT_OK(parsed) << query;
  return std::move(parsed).value();
}

void Engine::Apply(const rdf::Change& change) { reasoner_.Apply(change, ++revision_); }

void Engine::Load(std::string_view trig) { Apply({.added = Quads(trig, dictionary_)}); }

std::map<matcher::SubscriptionId, Lines> Engine::Publish(absl::Span<const rdf::Triple> event) {
  const std::shared_ptr<const reasoner::Snapshot> snapshot = reasoner_.snapshot();
  while (!matcher_.PrepareFor(snapshot->knowledge)) {
  }
  std::vector<reasoner::Contradiction> contradictions;
  EXPECT_OK(expander_.Expand(*snapshot, terms_, event, expanded_, contradictions));
  std::map<matcher::SubscriptionId, Lines> sent;
  const rdf::World world(snapshot->knowledge, expanded_, terms_);
  worker_.Run(matcher_, world, terms_, kNow, [&](const matcher::Match& match) {
    const bool whole = match.cut == matcher::Match::Cut::kNo;
    const Lines lines = whole ? Show(match.answer) : Lines{std::string(kCut)};
    EXPECT_FALSE(lines.empty()) << "a notification is empty";
    EXPECT_TRUE(sent.emplace(match.subscription, lines).second) << "a subscription fired twice";
  });
  return sent;
}

std::map<matcher::SubscriptionId, Lines> Engine::Publish(std::string_view turtle) {
  terms_.Reset();
  return Publish(Triples(turtle, terms_));
}

Lines Engine::Query(std::string_view query) {
  const sparql::Query parsed = Parse(query);
  terms_.Reset();
  std::vector<rdf::TermId> constants;
  constants.reserve(parsed.constants.size());
  for (const rdf::Term term : parsed.constants) constants.push_back(terms_.Intern(term));
  const std::shared_ptr<const reasoner::Snapshot> snapshot = reasoner_.snapshot();
  const rdf::EventGraph no_event;
  const rdf::World world(snapshot->knowledge, no_event, terms_);
  sparql::Answer answer;
  sparql::Evaluator().Run({&parsed.plan, constants.data(), &world, &terms_, kNow}, answer);
  return Show(answer);
}

std::string Engine::Show(absl::Span<const rdf::TermId> row) const {
  std::string line;
  for (const rdf::TermId id : row) {
    if (!line.empty()) line += ' ';
    if (id == rdf::kNoTerm) {
      line += '-';
    } else if (terms_[id].is_blank() && terms_[id].text().starts_with(rdf::kComputedBlankPrefix)) {
      line += "[]";
    } else {
      sparql::AppendReadableTerm(terms_[id], {{"", "http://example.org/"}}, line);
    }
  }
  return line;
}

Lines Engine::Show(const sparql::Answer& answer) const {
  Lines lines;
  for (size_t row = 0; row < answer.table.rows; ++row) {
    lines.push_back(Show(absl::MakeSpan(answer.table[row], answer.table.width)));
  }
  for (const auto& [s, p, o] : answer.graph) lines.push_back(Show(std::vector{s, p, o}));
  return lines;
}

}  // namespace owlpost::test
