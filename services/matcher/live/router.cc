#include "services/matcher/live/router.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "services/matcher/core/chain_join.h"
#include "services/matcher/live/plan_pool.h"
#include "services/matcher/live/skeleton.h"

namespace owlpost::live {
namespace {

using matcher::Template;

// A large change goes through the index in slices, which bounds the list of candidates.
constexpr size_t kLargestSlice = 1024;
constexpr size_t kMostCandidates = size_t{1} << 22;

// The work that may go into a query's seeds, beyond a few steps for each triple that reaches it.
constexpr int64_t kStepsForSeeds = 10'000;
constexpr int64_t kStepsForEachCandidate = 8;

}  // namespace

struct Router::State {
  struct Filed {
    matcher::Subscription::Owner chains;
    uint32_t width = 0;
    bool reads_graphs = false;

    // What is left of kStepsForSeeds, in the transaction of this number.
    uint64_t transaction = 0;
    int64_t steps = 0;
  };

  explicit State(const rdf::Dictionary& dictionary) : terms(dictionary), index(dictionary) {
    context.terms = &terms;
  }

  void RouteSide(const rdf::Knowledge& knowledge, const std::vector<rdf::Triple>& listed,
                 const std::vector<rdf::Triple>& internal,
                 const std::vector<knowledge::Statement>& stated);
  void RouteSlice(const rdf::Knowledge& knowledge);
  void Seed(const matcher::Candidate& candidate, const rdf::Knowledge& knowledge);

  // A huge change that reaches many queries is quicker to handle by evaluating them all again.
  bool IsSwamped() const { return needless_candidates > 1'000'000 + size * 256; }

  rdf::TermScope terms;
  PlanPool<Template> templates;
  matcher::PatternIndex index;
  std::vector<Filed> filed;  // By QueryId.
  size_t size = 0;
  size_t graph_readers = 0;
  absl::flat_hash_set<QueryId> graph_listers;

  matcher::EventContext context;
  matcher::CandidateFinder finder{context};
  matcher::ChainJoin join{context};
  rdf::EventGraph slice;
  sparql::Table found;

  uint64_t transaction = 0;
  Touched touched;
  size_t needless_candidates = 0;
};

Router::Router(const rdf::Dictionary& dictionary) : state_(std::make_unique<State>(dictionary)) {}

Router::~Router() = default;

void Router::Add(QueryId id, const sparql::Plan& plan, std::span<const rdf::TermId> constants) {
  State& state = *state_;
  constexpr bool kSelectivityOrder = true;
  Skeleton skeleton = SkeletonOf(plan, constants);
  Template* shape = state.templates.Acquire(std::move(skeleton.plan), kSelectivityOrder).get();
  if (shape->EntryChains() == nullptr) {
    state.templates.Release(*shape);
    skeleton = CatchAllSkeleton(plan);
    shape = state.templates.Acquire(std::move(skeleton.plan), kSelectivityOrder).get();
  }

  std::vector<matcher::TriggerId> triggers;
  for (const Template::Linked& linked : *shape->EntryChains()) {
    for (size_t head = 0; head < linked.heads; ++head) {
      shape->Compile(linked, head);
      triggers.push_back(linked.first + head);
    }
  }
  if (id >= state.filed.size()) state.filed.resize(id + 1);
  State::Filed& filed = state.filed[id];
  filed = {matcher::Subscription::Make(id, *shape, constants, triggers, /*in_slow_lane=*/false),
           static_cast<uint32_t>(plan.variable_names.size()), skeleton.reads_graphs};
  for (const matcher::TriggerId trigger : triggers) state.index.Add(*filed.chains, trigger, {});
  ++state.size;
  if (skeleton.reads_graphs) ++state.graph_readers;
  if (skeleton.lists_graphs) state.graph_listers.insert(id);
}

void Router::Remove(QueryId id) {
  State& state = *state_;
  const State::Filed filed = std::move(state.filed[id]);
  for (const matcher::TriggerId trigger : filed.chains->triggers()) {
    state.index.Remove(*filed.chains, trigger);
  }
  state.templates.Release(filed.chains->shape());
  --state.size;
  if (filed.reads_graphs) --state.graph_readers;
  state.graph_listers.erase(id);
}

Router::Touched Router::Route(const knowledge::Transaction& transaction) {
  State& state = *state_;
  if (state.size == 0) return {};
  ++state.transaction;
  state.needless_candidates = 0;
  state.terms.Reset();
  const rdf::Knowledge& before = transaction.before()->knowledge;
  const rdf::Knowledge& after = transaction.after()->knowledge;
  const auto& stated = transaction.stated();
  state.RouteSide(before, transaction.closure().removed, transaction.internal_types().removed,
                  stated.removed);
  state.RouteSide(after, transaction.closure().added, transaction.internal_types().added,
                  stated.added);

  for (QueryId id = 0; state.IsSwamped() && id < state.filed.size(); ++id) {
    if (state.filed[id].chains != nullptr) state.touched[id].AddEverything();
  }
  const auto makes_or_drops_graph = [&](const knowledge::Statement& statement) {
    return before.stated.HasGraph(statement.quad.graph) !=
           after.stated.HasGraph(statement.quad.graph);
  };
  if (!state.graph_listers.empty() && (std::ranges::any_of(stated.removed, makes_or_drops_graph) ||
                                       std::ranges::any_of(stated.added, makes_or_drops_graph))) {
    for (const QueryId id : state.graph_listers) state.touched[id].AddEverything();
  }
  return std::exchange(state.touched, {});
}

// `knowledge` is the revision that has these triples.
void Router::State::RouteSide(const rdf::Knowledge& knowledge,
                              const std::vector<rdf::Triple>& listed,
                              const std::vector<rdf::Triple>& internal,
                              const std::vector<knowledge::Statement>& stated) {
  const size_t slice_size = std::clamp<size_t>(kMostCandidates / size, 1, kLargestSlice);
  const auto add = [&](const rdf::Triple& triple, bool in_closure) {
    if (IsSwamped() || !slice.Add(triple)) return;
    if (in_closure) slice.MarkStored(slice.size() - 1);
    if (slice.size() == slice_size) RouteSlice(knowledge);
  };
  for (const rdf::Triple& triple : listed) add(triple, true);
  if (index.has_thing_heads()) {
    for (const rdf::Triple& t : internal) add({t.s, rdf::vocab::kType, rdf::vocab::kThing}, false);
  }
  if (graph_readers > 0) {
    for (const auto& [quad, author] : stated) {
      add(quad.triple, knowledge.closure.Contains(quad.triple));
    }
  }
  if (slice.size() > 0) RouteSlice(knowledge);
}

void Router::State::RouteSlice(const rdf::Knowledge& knowledge) {
  const rdf::World world(knowledge, slice, terms);
  context.world = &world;
  context.nodes.Start(world, /*remember=*/true);
  for (const matcher::Candidate& candidate : finder.Find(index)) Seed(candidate, knowledge);
  slice.Clear();
}

void Router::State::Seed(const matcher::Candidate& candidate, const rdf::Knowledge& knowledge) {
  const matcher::Subscription& chains = *candidate.subscription;
  if (const auto it = touched.find(chains.id()); it != touched.end() && it->second.everything()) {
    ++needless_candidates;
    return;
  }
  Filed& query = filed[chains.id()];
  const matcher::Statement& statement = finder.statement(candidate.statement);
  // To a chain, `a owl:Thing` matches no variable. In a graph that states it, it does.
  if (query.reads_graphs && statement.triple.p == rdf::vocab::kType &&
      statement.triple.o == rdf::vocab::kThing && knowledge.stated.InAnyGraph(statement.triple)) {
    return touched[chains.id()].AddEverything();
  }
  if (std::exchange(query.transaction, transaction) != transaction) query.steps = kStepsForSeeds;
  sparql::Budget budget = {query.steps + kStepsForEachCandidate};
  found.Reset(query.width);
  join.AddSeeds(context.EvaluationOf(chains.shape().plan(), chains.constants().data(), budget),
                chains, candidate.trigger, statement, found);
  query.steps = budget.steps;
  if (budget.exhausted()) return touched[chains.id()].AddEverything();
  for (size_t n = 0; n < found.rows; ++n) touched[chains.id()].Add({found[n], found.width});
}

}  // namespace owlpost::live
