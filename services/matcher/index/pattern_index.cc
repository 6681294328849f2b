#include "services/matcher/index/pattern_index.h"

#include <algorithm>

#include "services/matcher/chains/chain_ordering.h"

namespace owlpost::matcher {
namespace {

constexpr size_t kLargestOrderedGroup = 32;

TypedStatement HeadOf(const Subscription& subscription, TriggerId id) {
  const Trigger& trigger = subscription.shape().trigger(id);
  return TypedStatementOf(trigger.head(), *trigger.chain, subscription.constants().data());
}

bool HasThingHead(const Subscription& subscription, TriggerId id) {
  return AsksForThing(subscription.shape().trigger(id).head(), subscription.constants().data());
}

std::vector<WeighedNode> WeighNodes(const Entry& entry) {
  const Trigger& trigger = entry.subscription->shape().trigger(entry.trigger);
  const Routes::Names routes = Routes::NameReaches(trigger, entry.subscription->constants().data());
  std::vector<WeighedNode> nodes;
  for (size_t n = Reach::kRoots; n < routes.size(); ++n) {
    const Reach& reach = trigger.reaches[n];
    const float cost = reach.node->path != nullptr ? 8 : reach.forward ? 1 : 2;
    if (routes[n] != 0) nodes.push_back({routes[n], cost});
  }
  return nodes;
}

void OrderGroup(Bucket& bucket) {
  const size_t size = bucket.entries.size();
  const bool keeps_positions = bucket.annex && !bucket.annex->positions.empty();
  if (bucket.ordered || size < 3 || size > kLargestOrderedGroup || keeps_positions) return;
  std::vector<std::vector<WeighedNode>> chains(size);
  std::ranges::transform(bucket.entries, chains.begin(), WeighNodes);
  const std::vector<Entry> before = bucket.entries;
  std::ranges::transform(OrderIntoQueue(chains), bucket.entries.begin(),
                         [&](size_t at) { return before[at]; });
  bucket.ordered = true;
}

}  // namespace

PatternIndex::Predicate& PatternIndex::Register(const TypedStatement& statement) {
  for (const rdf::TermId id : {statement.subject_class, statement.object_class}) {
    if (id >= used_classes_.size()) used_classes_.resize(size_t{id} * 2 + 1);
    used_classes_[id] = true;
  }
  Predicate& predicate = predicates_[statement.predicate];
  predicate.uses_subject_class |= statement.subject_class != rdf::kNoTerm;
  predicate.uses_object_class |= statement.object_class != rdf::kNoTerm;
  return predicate;
}

void PatternIndex::RefillHeadFilter() {
  size_t count = 0;
  for (const auto& [predicate, layer] : predicates_) count += layer.by_classes.size();
  heads_ = HeadFilter(count);
  for (const auto& [predicate, layer] : predicates_) {
    for (const auto& [classes, bucket] : layer.by_classes)
      heads_.Add(TypedStatement::Hash(predicate, classes));
  }
}

Signature PatternIndex::Sign(const Node& node, const Chain& chain, const rdf::TermId* constants) {
  if (node.o.is_constant()) {
    predicates_[constants[node.p.index]].signs_object = true;
    return SignatureOf(constants[node.p.index], constants[node.o.index]);
  }
  const TypedStatement statement = TypedStatementOf(node, chain, constants);
  Register(statement).signs_classes = true;
  return SignatureOf(statement);
}

void PatternIndex::Add(const Subscription& subscription, TriggerId trigger,
                       std::span<const Node* const> also_in_event) {
  const Keys keys = KeysOf(subscription, trigger, dictionary_);
  Entry entry = {.subscription = &subscription, .trigger = trigger};
  for (size_t n = 0; n < also_in_event.size(); ++n) {
    entry.signatures.at(n) = Sign(*also_in_event[n], *subscription.shape().trigger(trigger).chain,
                                  subscription.constants().data());
  }
  const TypedStatement head = HeadOf(subscription, trigger);
  const auto [place, is_new] = Register(head).by_classes.try_emplace(head.classes());
  editor_.Insert(place->second, entry, keys);
  if (is_new && !heads_.Add(head.hash())) RefillHeadFilter();
  if (HasThingHead(subscription, trigger)) ++thing_heads_;
}

void PatternIndex::Remove(const Subscription& subscription, TriggerId trigger) {
  const TypedStatement head = HeadOf(subscription, trigger);
  auto& by_classes = predicates_.at(head.predicate).by_classes;
  Bucket& bucket = by_classes.at(head.classes());
  BucketEditor::Erase(bucket, {&subscription, trigger}, KeysOf(subscription, trigger, dictionary_));
  if (bucket.empty()) by_classes.erase(head.classes());
  if (HasThingHead(subscription, trigger)) --thing_heads_;
}

void PatternIndex::OrderAround(const Subscription& subscription, TriggerId trigger) {
  const TypedStatement head = HeadOf(subscription, trigger);
  BucketEditor::ForEachHolder(predicates_.at(head.predicate).by_classes.at(head.classes()),
                              {&subscription, trigger}, KeysOf(subscription, trigger, dictionary_),
                              OrderGroup);
}

}  // namespace owlpost::matcher
