#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/property/engine.h"
#include "tests/property/generators/dice.h"
#include "tests/reference/matching/naive_matcher.h"

namespace owlpost::test {

// Counts pairs of a subscription and an event.
struct Tally {
  int compared = 0;
  int matched = 0;
  int matched_with_knowledge = 0;  // It would not have given the same rows from X alone.
  int too_large = 0;               // For the reference, or for the product's limit on work.
};

// Takes the product and the naive reference through the same random history.
class Trial {
 public:
  Trial(uint32_t seed, reasoner::Mode mode, matcher::Methods methods, Tally& tally)
      : dice_(seed), mode_(mode), engine_(mode, methods), tally_(tally) {}

  Dice& dice() { return dice_; }

  // Subscribes to a RandomTemplate(), filled in anew.
  void Subscribe(const std::string& query_template);
  void UnsubscribeAtRandom();

  // One transaction, which removes some earlier statements, and adds random new ones.
  void ChangeKnowledge(int removals, int axioms, int facts);

  // Publishes a random event. A failure holds all that is needed to repeat it by hand.
  testing::AssertionResult PublishAndCompare();

 private:
  struct Subscription {
    std::string text;
    sparql::Query query;
  };
  struct Statement {
    std::string text;
    std::string graph;
    std::vector<rdf::Quad> quads;
    bool is_axiom;
  };

  void State(std::string text, bool is_axiom, rdf::Change& change);
  std::string RandomEvent();
  reference::Situation SituationOf(const std::vector<rdf::Triple>& event);
  std::string Describe(const std::string& event, matcher::SubscriptionId id);

  Dice dice_;
  reasoner::Mode mode_;
  Engine engine_;
  reference::NaiveMatcher naive_;
  std::map<matcher::SubscriptionId, Subscription> subscriptions_;
  std::vector<Statement> knowledge_;
  Tally& tally_;
};

}  // namespace owlpost::test
