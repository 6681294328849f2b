// The six stages. CandidateFinder reads statements, matches types and matches constraints.
// NodeMapping maps nodes and checks their saturation, for the ChainJoin that has the last word.
// Each match is emitted here, as soon as it is known.

#include "services/matcher/core/candidate_groups.h"
#include "services/matcher/core/finisher.h"
#include "services/matcher/core/matcher_state.h"

namespace owlpost::matcher {
namespace {

// A chain lies several pointers away. Short loops let the candidates' cache misses overlap.
void PrefetchChains(std::span<const Candidate> candidates) {
  constexpr size_t kMostPrefetched = 32;
  for (const Candidate& c : candidates.first(std::min(candidates.size(), kMostPrefetched))) {
    const Template& shape = c.subscription->shape();
    const Trigger& trigger = shape.trigger(c.trigger);
    __builtin_prefetch(&shape.plan().select.limit);
    __builtin_prefetch(trigger.steps[0].node);
    __builtin_prefetch(trigger.reaches.data());
    __builtin_prefetch(static_cast<const void*>(trigger.filters.data()));
  }
}

}  // namespace

struct MatchWorker::State {
  explicit State(Limits limits) : finder(context), finisher(context, finder, limits) {}

  EventContext context;
  CandidateFinder finder;
  CandidateGroups groups;
  Finisher finisher;
};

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
  const std::vector<Candidate>& candidates = state_->finder.Find(shard.index);
  PrefetchChains(candidates);
  state_->groups.ForEach(candidates, [&](std::span<const Candidate> group) {
    finish(*group.front().subscription, group);
  });
  for (const SubscriptionId id : shard.slow_lane) finish(*shard.subscriptions[id], {});
}

}  // namespace owlpost::matcher
