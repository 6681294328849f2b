#include "tests/property/comparison.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "absl/strings/str_join.h"
#include "common/base/strings.h"
#include "tests/reference/closure/naive_closure.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {

void Comparison::Subscribe(const std::string& query) {
  const sparql::Query parsed = Engine::Parse(query);
  EXPECT_TRUE(subscriptions_.try_emplace(engine_.matcher().Add(parsed), query, parsed).second);
}

void Comparison::Unsubscribe(size_t position) {
  const auto it = std::next(subscriptions_.begin(), position);
  engine_.matcher().Remove(it->first);
  subscriptions_.erase(it);
}

void Comparison::ChangeKnowledge(const std::vector<std::string>& removed,
                                 const std::vector<std::string>& added) {
  rdf::Change change;
  for (const std::string& text : removed) {
    if (const auto gone = knowledge_.extract(text)) {
      std::ranges::copy(gone.mapped(), std::back_inserter(change.removed));
    }
  }
  for (const std::string& text : added) {
    const auto [it, is_new] = knowledge_.try_emplace(text, Quads(text, engine_.dictionary()));
    if (is_new) std::ranges::copy(it->second, std::back_inserter(change.added));
  }
  // Two texts may spell one quad.
  for (const auto& [text, quads] : knowledge_) {
    for (const rdf::Quad& quad : quads) {
      if (std::ranges::count(change.removed, quad) > 0) change.added.push_back(quad);
    }
  }
  engine_.Apply(change);
}

std::vector<std::string> Comparison::Knowledge() const {
  std::vector<std::string> texts;
  texts.reserve(knowledge_.size());
  for (const auto& [text, quads] : knowledge_) texts.push_back(text);
  return texts;
}

reference::Situation Comparison::SituationOf(const std::vector<rdf::Triple>& event) {
  reference::Situation situation = {.now = Engine::kNow};
  reference::TripleSet stated;
  for (const auto& [text, quads] : knowledge_) {
    situation.stated.insert(quads.begin(), quads.end());
    for (const rdf::Quad& quad : quads) stated.insert(quad.triple);
  }
  reference::Expansion naive =
      reference::NaiveExpansion(stated, {event.begin(), event.end()}, mode_, engine_.terms());

  // Which implied axioms are listed is left open, so those are taken from the product.
  std::erase_if(naive.known, reference::IsInSchema);
  std::erase_if(naive.world, reference::IsInSchema);
  engine_.knowledge().closure.Find({}, [&](const rdf::Triple& triple) {
    if (reference::IsInSchema(triple)) naive.known.insert(triple);
    return true;
  });
  situation.world = std::move(naive.world);
  situation.world.insert(naive.known.begin(), naive.known.end());
  situation.world.insert(naive.expanded.begin(), naive.expanded.end());
  situation.known = std::move(naive.known);
  situation.expanded = std::move(naive.expanded);
  return situation;
}

std::optional<Comparison::Disagreement> Comparison::Publish(const std::vector<std::string>& event,
                                                            Tally& tally) {
  rdf::TermScope& terms = engine_.terms();
  terms.Reset();
  const std::vector<rdf::Triple> triples = Triples(absl::StrJoin(event, " "), terms);
  std::map<matcher::SubscriptionId, Lines> sent = engine_.Publish(triples);
  const reference::Situation situation = SituationOf(triples);
  const reference::Situation event_alone = {situation.expanded, situation.expanded};

  for (const auto& [id, subscription] : subscriptions_) {
    const auto rows = naive_.Match(subscription.query, situation, terms);
    Lines actual = std::move(sent[id]), expected;
    sent.erase(id);
    if (!rows || (!actual.empty() && actual[0] == Engine::kCut)) {
      ++tally.too_large;
      continue;
    }
    for (const reference::Row& row : *rows) expected.push_back(engine_.Show(row));
    if (subscription.query.plan.select.order_by.empty()) {
      std::ranges::sort(actual);
      std::ranges::sort(expected);
    }
    if (actual != expected) {
      return Disagreement{subscription.text,
                          Cat("expected: ", testing::PrintToString(expected),
                              "\nactual:   ", testing::PrintToString(actual),
                              "\nindexing: ", engine_.matcher().DescribeIndexing(id))};
    }
    ++tally.compared;
    if (rows->empty()) continue;
    ++tally.matched;
    if (naive_.Match(subscription.query, event_alone, terms) != rows) {
      ++tally.matched_with_knowledge;
    }
  }
  EXPECT_TRUE(sent.empty()) << "a removed subscription fired";
  return std::nullopt;
}

namespace {

std::optional<Comparison::Disagreement> Compare(const Example& example) {
  Comparison comparison(example.mode, example.methods);
  comparison.ChangeKnowledge({}, example.knowledge);
  comparison.Subscribe(example.query);
  Tally ignored;
  return comparison.Publish(example.event, ignored);
}

}  // namespace

std::string ShrinkAndDescribe(Example example) {
  const bool fails_alone = Compare(example).has_value();
  for (std::vector<std::string>* part : {&example.knowledge, &example.event}) {
    for (size_t n = part->size(); fails_alone && n-- > 0;) {
      const std::string statement = (*part)[n];
      part->erase(part->begin() + n);
      if (!Compare(example)) part->insert(part->begin() + n, statement);
    }
  }
  return Cat("query:     ", example.query, "\nknowledge: ", absl::StrJoin(example.knowledge, " "),
             "\nevent:     ", absl::StrJoin(example.event, " "), "\n",
             fails_alone ? Compare(example)->results
                         : "It fails only after this history, or among these subscriptions.");
}

}  // namespace owlpost::test
