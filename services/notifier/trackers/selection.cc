#include "services/notifier/trackers/selection.h"

#include <algorithm>
#include <tuple>

namespace owlpost::trackers {
namespace {

using rdf::Quad;
using rdf::TermId;
using rdf::Triple;
namespace vocab = rdf::vocab;

constexpr TermId kAnyGraph = ~TermId{0};
constexpr size_t kFewGraphs = 8;

// A search costs about as much as looking at this many statements.
constexpr size_t kSearchCost = 4;

// It is not worth sorting the dictionary to save looking at so few.
constexpr size_t kFewStatements = 64;

TermId& PlaceIn(Quad& quad, Field field) {
  if (field == kGraph) return quad.graph;
  return field == kSubject ? quad.triple.s : field == kObject ? quad.triple.o : quad.triple.p;
}

}  // namespace

Selection::Selection(const knowledge::Revision& revision, TermOrder& order, CoverageTest& test,
                     const std::atomic<bool>* abandoned)
    : stated_(revision.knowledge.stated),
      closure_(revision.knowledge.closure),
      authors_(revision.authors),
      order_(order),
      test_(test),
      abandoned_(abandoned),
      many_graphs_(!stated_.ForEachGraph([&](TermId graph) {
        graphs_.push_back(graph);
        return graphs_.size() <= kFewGraphs;
      })) {}

Statement Selection::WithAuthor(const Quad& quad) const {
  return {quad, quad.graph == kInferredGraph ? rdf::kNoTerm : authors_.Of(quad)};
}

bool Selection::ForEachCovered(const CompiledTracker& tracker, Visitor visit) {
  const bool by_author = !tracker.choices[kAuthor].passes_all();
  const auto offer = [&](const Quad& quad) {
    ++examined_;
    if (abandoned_ != nullptr && *abandoned_) return false;
    return !test_.Covers(tracker, by_author ? WithAuthor(quad) : Statement{quad}) || visit(quad);
  };
  const Plan plan = MakePlan(tracker);
  if (const std::vector<TermId> authors = AuthorsOf(tracker);
      by_author && HoldLessThan(authors, plan.cost)) {
    return std::ranges::all_of(authors, [&](TermId author) { return FindAuthored(author, offer); });
  }
  return std::ranges::all_of(plan.patterns, [&](const Quad& pattern) {
    return FindStated(pattern, offer) &&
           (!tracker.inferred || pattern.graph != kAnyGraph || FindInferred(pattern.triple, offer));
  });
}

// Starts from the pattern that matches everything, and spells out one field after another for as
// long as the searches that this adds cost less than the statements that it rules out.
Selection::Plan Selection::MakePlan(const CompiledTracker& tracker) const {
  std::vector<Demand> demands = DemandsOf(tracker);
  std::ranges::stable_sort(demands, {}, [](const Demand& demand) {
    return std::tuple(demand.loosest(), demand.keys.size());
  });
  const Quad everything = {.graph = kAnyGraph};
  Plan plan = {{everything}, Estimate(everything, tracker.inferred)};
  bool spelled_out[kFields] = {};
  for (const Demand& demand : demands) {
    if (plan.patterns.empty() || (demand.loosest() != Key::kTerm && plan.cost < kFewStatements)) {
      break;
    }
    if (demand.field == kAuthor || spelled_out[demand.field]) continue;
    const auto ids = order_.Find(demand, plan.cost / kSearchCost / plan.patterns.size());
    if (!ids) continue;
    Plan narrower = Narrow(plan, demand.field, *ids, tracker.inferred);
    if (narrower.cost > plan.cost) continue;
    plan = std::move(narrower);
    spelled_out[demand.field] = true;
  }
  return plan;
}

Selection::Plan Selection::Narrow(const Plan& plan, Field field, const std::vector<TermId>& ids,
                                  bool inferred) const {
  Plan narrower;
  for (Quad pattern : plan.patterns) {
    for (const TermId id : ids) {
      PlaceIn(pattern, field) = id;
      const size_t estimate = Estimate(pattern, inferred);
      if (estimate == 0) continue;
      narrower.patterns.push_back(pattern);
      narrower.cost += kSearchCost + estimate;
    }
  }
  return narrower;
}

// Zero only if nothing matches.
size_t Selection::Estimate(const Quad& pattern, bool inferred) const {
  const Triple& triple = pattern.triple;
  if (pattern.graph != kAnyGraph) return stated_.Estimate(pattern.graph, triple);
  if (triple == Triple{}) return stated_.size() + (inferred ? closure_.Estimate(triple) : 0);
  if (inferred || many_graphs_) return closure_.Estimate(triple) + 1;
  size_t estimate = 0;
  for (const TermId graph : graphs_) estimate += stated_.Estimate(graph, triple);
  return estimate;
}

std::vector<TermId> Selection::AuthorsOf(const CompiledTracker& tracker) const {
  std::vector<TermId> authors;
  for (const rdf::Term name : tracker.choices[kAuthor].terms) {
    const TermId id = name.empty() ? rdf::kNoTerm : test_.dictionary().Find(name);
    if (id != rdf::kNoTerm || name.empty()) authors.push_back(id);
  }
  return authors;
}

bool Selection::HoldLessThan(const std::vector<TermId>& authors, size_t cost) const {
  size_t held = 0;
  return std::ranges::all_of(authors, [&](TermId author) {
    return authors_.ForEachHolding(author, [&](const Quad& quad) {
      held += quad.triple == Triple{} ? kSearchCost + stated_.Estimate(quad.graph, {}) : 1;
      return held < cost;
    });
  });
}

bool Selection::FindAuthored(TermId author, Visitor visit) const {
  return authors_.ForEachHolding(author, [&](const Quad& holding) {
    if (holding.triple != Triple{}) return visit(holding);
    return FindStated(holding,
                      [&](const Quad& quad) { return authors_.Of(quad) != author || visit(quad); });
  });
}

bool Selection::FindStated(const Quad& pattern, Visitor visit) const {
  const Triple& triple = pattern.triple;
  const auto search = [&](TermId graph) {
    return stated_.Find(graph, triple, [&](const Triple& found) { return visit({found, graph}); });
  };
  if (pattern.graph != kAnyGraph) return search(pattern.graph);
  if (triple == Triple{}) return stated_.ForEach(visit);
  if (!many_graphs_) return std::ranges::all_of(graphs_, search);
  if (triple == Triple{.p = vocab::kSameAs}) return stated_.ForEachGraph(search);
  return FindStatedThroughClosure(triple, visit);
}

// The stated quads are indexed graph by graph. The closure is not, and lists every stated triple
// but x owl:sameAs x and some types.
bool Selection::FindStatedThroughClosure(const Triple& pattern, Visitor visit) const {
  const auto in_graphs = [&](const Triple& triple) {
    return stated_.ForEachGraphOf(triple, [&](TermId graph) { return visit({triple, graph}); });
  };
  const auto if_listed = [&](const Triple& found) {
    return (found.p == vocab::kSameAs && found.s == found.o) || in_graphs(found);
  };
  const auto if_unlisted_type = [&](const Triple& found) {
    const Triple type = {found.s, vocab::kType, found.o};
    return closure_.Contains(type) || in_graphs(type);
  };
  const TermId self = std::max(pattern.s, pattern.o);
  const Triple identity = {self, vocab::kSameAs, self};
  const bool asks_for_types = pattern.p == rdf::kNoTerm || pattern.p == vocab::kType;
  return closure_.Find(pattern, if_listed) &&
         (!rdf::Matches(pattern, identity) || in_graphs(identity)) &&
         (!asks_for_types ||
          closure_.Find({pattern.s, vocab::kInternalType, pattern.o}, if_unlisted_type));
}

bool Selection::FindInferred(const Triple& pattern, Visitor visit) const {
  return closure_.Find(pattern, [&](const Triple& found) {
    return stated_.InAnyGraph(found) || visit({found, kInferredGraph});
  });
}

}  // namespace owlpost::trackers
