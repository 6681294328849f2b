#include "tests/property/trial.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>

#include "absl/strings/str_join.h"
#include "common/base/strings.h"
#include "tests/property/generators/random_data.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {

void Trial::Subscribe(const std::string& query_template) {
  const std::string text = FillIn(query_template, dice_);
  const sparql::Query query = Engine::Parse(text);
  EXPECT_TRUE(subscriptions_.try_emplace(engine_.matcher().Add(query), text, query).second);
  if (dice_.Chance(10)) engine_.matcher().OrderChains();
}

void Trial::UnsubscribeAtRandom() {
  const auto it = std::next(subscriptions_.begin(), dice_.Below(subscriptions_.size()));
  engine_.matcher().Remove(it->first);
  subscriptions_.erase(it);
}

void Trial::ChangeKnowledge(int removals, int axioms, int facts) {
  rdf::Change change;
  for (; removals > 0 && !knowledge_.empty(); --removals) {
    const auto it = knowledge_.begin() + dice_.Below(knowledge_.size());
    change.removed.insert(change.removed.end(), it->quads.begin(), it->quads.end());
    const std::vector<rdf::Quad> quads = it->quads;  // Its repeats go with it.
    std::erase_if(knowledge_, [&](const Statement& other) { return other.quads == quads; });
  }
  for (; axioms > 0; --axioms) State(RandomAxiom(dice_), true, change);
  for (; facts > 0; --facts) State(RandomAssertion(dice_), false, change);
  engine_.Apply(change);
}

void Trial::State(std::string text, bool is_axiom, rdf::Change& change) {
  const std::string graph = is_axiom ? "" : dice_.Pick({"", ":g0", ":g0", ":g1"});
  const std::vector<rdf::Quad> quads = Quads(Cat(graph, "{", text, "}"), engine_.dictionary());
  change.added.insert(change.added.end(), quads.begin(), quads.end());
  knowledge_.push_back({std::move(text), graph, quads, is_axiom});
}

std::string Trial::RandomEvent() {
  std::string event;
  for (int n = 1 + dice_.Below(12); n > 0; --n) {
    const Statement* stored =
        knowledge_.empty() ? nullptr : &knowledge_[dice_.Below(knowledge_.size())];
    const bool restate = stored != nullptr && !stored->is_axiom && dice_.Chance(20);
    Append(event, restate ? stored->text : RandomAssertion(dice_), " ");
  }
  return event;
}

testing::AssertionResult Trial::PublishAndCompare() {
  const std::string text = RandomEvent();
  rdf::TermScope& terms = engine_.terms();
  terms.Reset();
  const std::vector<rdf::Triple> event = Triples(text, terms);
  std::map<matcher::SubscriptionId, Lines> sent = engine_.Publish(event);
  const reference::Situation situation = SituationOf(event);
  const reference::Situation event_alone = {situation.expanded, situation.expanded};

  for (const auto& [id, subscription] : subscriptions_) {
    const sparql::Plan& plan = subscription.query.plan;
    const auto rows = naive_.Match(subscription.query, situation, terms);
    Lines actual = std::move(sent[id]), expected;
    sent.erase(id);
    if (!rows || (!actual.empty() && actual[0] == Engine::kCut)) {
      ++tally_.too_large;
      continue;
    }
    for (const reference::Row& row : *rows) expected.push_back(engine_.Show(row));
    if (plan.select.order_by.empty()) {
      std::ranges::sort(actual);
      std::ranges::sort(expected);
    }
    if (actual != expected) {
      return testing::AssertionFailure()
             << Describe(text, id) << "\nexpected: [" << absl::StrJoin(expected, "; ")
             << "]\nactual:   [" << absl::StrJoin(actual, "; ") << "]";
    }
    ++tally_.compared;
    if (rows->empty()) continue;
    ++tally_.matched;
    if (naive_.Match(subscription.query, event_alone, terms) != rows) {
      ++tally_.matched_with_knowledge;
    }
  }
  if (!sent.empty()) return testing::AssertionFailure() << "a removed subscription fired";
  return testing::AssertionSuccess();
}

std::string Trial::Describe(const std::string& event, matcher::SubscriptionId id) {
  std::string text = "\nknowledge: ";
  for (const Statement& statement : knowledge_) {
    Append(text, statement.graph, "{", statement.text, "} ");
  }
  return Cat(text, "\nevent: ", event, "\nsubscription: ", subscriptions_.at(id).text,
             "\nindexing: ", engine_.matcher().DescribeIndexing(id));
}

}  // namespace owlpost::test
