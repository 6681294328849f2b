#include "services/matcher/core/matcher.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "services/matcher/core/matcher_state.h"

namespace owlpost::matcher {
namespace {

// How many subscriptions one brief call may work on.
constexpr int kSlice = 256;

// Whether every triple of every event reaches this trigger.
bool IsUnselective(const Subscription& subscription, TriggerId id,
                   const rdf::Dictionary& dictionary) {
  const Trigger& trigger = subscription.shape().trigger(id);
  if (trigger.head().p.is_constant()) return false;
  return TypedStatementOf(trigger.head(), *trigger.chain, subscription.constants().data())
                 .classes() == 0 &&
         KeysOf(subscription, id, dictionary).empty();
}

}  // namespace

Matcher::Matcher(rdf::Dictionary& dictionary, Methods methods)
    : state_(std::make_unique<State>(dictionary, methods)) {}

Matcher::~Matcher() = default;

SubscriptionId Matcher::Add(sparql::Query query) {
  absl::InlinedVector<rdf::TermId, 16> constants;
  for (const rdf::OwnedTerm& term : query.constants)
    constants.push_back(state_->dictionary.Intern(term));
  if (state_->free_ids.empty()) {
    state_->free_ids.push_back(state_->subscriptions.size());
    state_->subscriptions.emplace_back();
  }
  const SubscriptionId id = state_->free_ids.back();
  state_->free_ids.pop_back();
  state_->Link(id, state_->TemplateFor(std::move(query.plan)), constants);
  return id;
}

void Matcher::Remove(SubscriptionId id) {
  const Subscription::Owner subscription = std::move(state_->subscriptions.at(id));
  CHECK_INVARIANT(subscription != nullptr);
  state_->Unlink(*subscription);
  state_->Release(subscription->shape());
  state_->free_ids.push_back(id);
}

size_t Matcher::size() const { return state_->subscriptions.size() - state_->free_ids.size(); }

size_t Matcher::plan_count() const {
  size_t count = 0;
  for (const auto& [hash, alike] : state_->templates) count += alike.size();
  return count;
}

bool Matcher::PrepareFor(const rdf::Knowledge& knowledge) {
  State& state = *state_;
  knowledge.closure.triples.ForEachPredicate([&](rdf::TermId predicate) {
    if (state.stored_predicates.insert(predicate).second &&
        state.taken_as_unstored.erase(predicate) > 0) {
      state.newly_stored.insert(predicate);
      state.next_to_relink = 0;
    }
  });
  if (state.newly_stored.empty()) return true;

  const auto is_stale = [&](rdf::TermId constant) { return state.newly_stored.contains(constant); };
  constexpr int kLooksPerRelink = 16;
  for (int work = 0; state.next_to_relink < state.subscriptions.size(); ++work) {
    if (work > kSlice * kLooksPerRelink) return false;
    Subscription::Owner& slot = state.subscriptions[state.next_to_relink++];
    if (slot == nullptr || std::ranges::none_of(slot->constants(), is_stale)) continue;
    const Subscription::Owner old = std::move(slot);
    state.Unlink(*old);
    state.Link(old->id(), old->shape(), old->constants());
    work += kLooksPerRelink;
  }
  state.newly_stored.clear();
  return true;
}

bool Matcher::OrderChains() {
  for (int done = 0; done < kSlice && !state_->unordered.empty(); ++done) {
    if (const Subscription* subscription = state_->subscriptions[state_->unordered.front()].get()) {
      for (const TriggerId id : subscription->triggers())
        state_->index.OrderAround(*subscription, id);
    }
    state_->unordered.pop_front();
  }
  return state_->unordered.empty();
}

std::vector<std::string> Matcher::Warnings(SubscriptionId id) const {
  const Subscription& subscription = *state_->subscriptions.at(id);
  if (subscription.in_slow_lane()) {
    return {
        "it is in the slow lane: it has too many patterns to index, so it is evaluated in full "
        "for every event; split it into smaller subscriptions"};
  }
  for (const TriggerId trigger : subscription.triggers()) {
    if (IsUnselective(subscription, trigger, state_->dictionary)) {
      return {
          "it is in the slow lane: a pattern names no predicate, class or value, so it is tried "
          "on every triple of every event"};
    }
  }
  return {};
}

std::string Matcher::DescribeIndexing(SubscriptionId id) const {
  const Subscription& subscription = *state_->subscriptions.at(id);
  if (subscription.in_slow_lane()) return "not indexed: evaluated in full for every event";
  if (subscription.triggers().empty()) return "not indexed: no pattern can match an event";

  constexpr size_t kMostShown = 4;
  const auto name = [&](rdf::TermId term) { return rdf::ToNTriples(state_->dictionary[term]); };
  std::vector<std::string> heads;
  for (const TriggerId id : subscription.triggers()) {
    if (heads.size() == kMostShown) {
      heads.emplace_back("others");
      break;
    }
    const Trigger& trigger = subscription.shape().trigger(id);
    const TypedStatement head =
        TypedStatementOf(trigger.head(), *trigger.chain, subscription.constants().data());
    std::string text = head.predicate == rdf::kNoTerm ? "any predicate" : name(head.predicate);
    if (head.subject_class != rdf::kNoTerm) Append(text, " from a ", name(head.subject_class));
    if (head.object_class != rdf::kNoTerm) Append(text, " to a ", name(head.object_class));
    const size_t keys = KeysOf(subscription, id, state_->dictionary).size();
    if (keys > 0) Append(text, " with ", keys, keys == 1 ? " value key" : " value keys");
    if (std::ranges::count(heads, text) == 0) heads.push_back(std::move(text));
  }
  return Cat("indexed by ", absl::StrJoin(heads, ", and by "), "; ",
             subscription.shape().is_conjunctive() ? "answered by its chain"
                                                   : "finished by the evaluator");
}

}  // namespace owlpost::matcher
