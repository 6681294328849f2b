#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/property/engine.h"
#include "tests/reference/matching/naive_matcher.h"

namespace owlpost::test {

// Counts pairs of a subscription and an event.
struct Tally {
  int compared = 0;
  int matched = 0;
  int matched_with_knowledge = 0;  // It would not have given the same rows from X alone.
  int too_large = 0;               // For the reference, or for the product's limit on work.
};

// One subscription and one event, with no history. Each statement is TriG.
struct Example {
  reasoner::Mode mode = reasoner::Mode::kOwl;
  matcher::Methods methods;
  std::vector<std::string> knowledge;
  std::vector<std::string> event;
  std::string query;
};

// Gives the product and the naive reference the same subscriptions, knowledge and events.
class Comparison {
 public:
  struct Disagreement {
    std::string query;
    std::string results;
  };

  Comparison(reasoner::Mode mode, matcher::Methods methods) : mode_(mode), engine_(mode, methods) {}

  void Subscribe(const std::string& query);
  void Unsubscribe(size_t position);
  size_t subscription_count() const { return subscriptions_.size(); }
  void OrderSomeChains() { engine_.matcher().OrderChains(); }

  // One transaction. A statement that is there already is not added again.
  void ChangeKnowledge(const std::vector<std::string>& removed,
                       const std::vector<std::string>& added);
  std::vector<std::string> Knowledge() const;

  std::optional<Disagreement> Publish(const std::vector<std::string>& event, Tally& tally);

 private:
  struct Subscription {
    std::string text;
    sparql::Query query;
  };

  reference::Situation SituationOf(const std::vector<rdf::Triple>& event);

  reasoner::Mode mode_;
  Engine engine_;
  reference::NaiveMatcher naive_;
  std::map<matcher::SubscriptionId, Subscription> subscriptions_;
  std::map<std::string, std::vector<rdf::Quad>> knowledge_;
};

// Describes a failing example, after dropping each statement that it fails without.
std::string ShrinkAndDescribe(Example example);

}  // namespace owlpost::test
