// The six stages. CandidateFinder reads statements, matches types and matches constraints.
// NodeMapping maps nodes and checks their saturation, for the ChainJoin that has the last word.
// Each match is emitted here, as soon as it is known.

#include <algorithm>
#include <tuple>

#include "services/matcher/core/finisher.h"
#include "services/matcher/core/matcher_state.h"

namespace owlpost::matcher {

struct MatchWorker::State {
  // A subscription's candidates, and where the first of them stood in the queue.
  struct Group {
    uint32_t turn, begin, end;
  };

  explicit State(Limits limits) : finder(context), finisher(context, finder, limits) {}

  void GroupBySubscription(const std::vector<Candidate>& found);

  EventContext context;
  CandidateFinder finder;
  Finisher finisher;
  std::vector<uint32_t> order;
  std::vector<Candidate> candidates;
  std::vector<Group> groups;
};

void MatchWorker::State::GroupBySubscription(const std::vector<Candidate>& found) {
  const auto identity = [](const Candidate& c) {
    return std::tuple(c.subscription, c.trigger, c.statement);
  };
  order.resize(found.size());
  for (uint32_t n = 0; n < order.size(); ++n) order[n] = n;
  std::ranges::sort(order, {}, [&](uint32_t n) { return identity(found[n]); });
  candidates.clear();
  groups.clear();
  for (const uint32_t turn : order) {
    const Candidate& candidate = found[turn];
    const uint32_t at = candidates.size();
    if (at == 0 || candidates.back().subscription != candidate.subscription) {
      groups.push_back({turn, at, at});
    } else if (identity(candidates.back()) == identity(candidate)) {
      continue;
    }
    candidates.push_back(candidate);
    groups.back().turn = std::min(groups.back().turn, turn);
    ++groups.back().end;
  }
  std::ranges::sort(groups, {}, &Group::turn);
}

MatchWorker::MatchWorker(Limits limits) : state_(std::make_unique<State>(limits)) {}

MatchWorker::~MatchWorker() = default;

void MatchWorker::Run(const Matcher& matcher, const rdf::World& world, rdf::TermScope& terms,
                      absl::Time now, absl::FunctionRef<void(const Match&)> emit) {
  const Matcher::State& shard = *matcher.state_;
  EventContext& context = state_->context;
  context.world = &world;
  context.terms = &terms;
  context.now = now;
  context.methods = shard.methods;
  context.nodes.Start(world, shard.methods.linking);

  const auto finish = [&](const Subscription& subscription, std::span<const Candidate> candidates) {
    if (const std::optional<Match> match = state_->finisher.Finish(subscription, candidates))
      emit(*match);
  };
  state_->GroupBySubscription(state_->finder.Find(shard.index));
  for (const State::Group& group : state_->groups) {
    const Candidate* first = &state_->candidates[group.begin];
    finish(*first->subscription, {first, group.end - group.begin});
  }
  for (const SubscriptionId id : shard.slow_lane) finish(*shard.subscriptions[id], {});
}

}  // namespace owlpost::matcher
