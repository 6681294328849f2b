#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/matcher/core/matcher.h"
#include "services/matcher/index/pattern_index.h"
#include "services/matcher/index/selectivity.h"

namespace owlpost::matcher {

// What a Matcher holds and its workers read.
struct Matcher::State {
  State(rdf::Dictionary& dictionary, Methods methods)
      : dictionary(dictionary), methods(methods), index(dictionary) {}

  Template& TemplateFor(sparql::Plan plan);
  void Release(Template& shape);

  // Chooses the subscription's triggers, and files them in the index.
  void Link(SubscriptionId id, Template& shape, std::span<const rdf::TermId> constants);
  void Unlink(const Subscription& subscription);

  // The nodes of a chain that only the event can match, the most selective first.
  using EventNodes = absl::InlinedVector<const Node*, 12>;
  EventNodes RankEventNodes(const Chain& chain, const rdf::TermId* constants);

  rdf::Dictionary& dictionary;
  const Methods methods;

  absl::flat_hash_map<size_t, absl::InlinedVector<std::unique_ptr<Template>, 1>> templates;
  std::vector<Subscription::Owner> subscriptions;  // By id.
  std::vector<SubscriptionId> free_ids;
  absl::btree_set<SubscriptionId> slow_lane;  // Evaluated in full for every event.
  PatternIndex index;
  Selectivity selectivity;

  // A predicate stays here once it has had a stored fact, so that older revisions stay usable.
  absl::flat_hash_set<rdf::TermId> stored_predicates;
  absl::flat_hash_set<rdf::TermId> taken_as_unstored;
  absl::flat_hash_set<rdf::TermId> newly_stored;  // Their subscriptions are being linked again.
  SubscriptionId next_to_relink = 0;

  std::deque<SubscriptionId> unordered;
};

}  // namespace owlpost::matcher
