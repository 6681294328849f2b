#include "common/sparql/update/draft.h"

#include <algorithm>

namespace owlpost::sparql {

void Draft::Insert(const rdf::Quad& quad) {
  has_triples_.erase(quad.graph);
  if (stated_.Contains(quad)) {
    removed_.erase(quad);
  } else if (added_.insert(quad).second) {
    unindexed_.push_back(quad);
    if (graphs_ && !std::ranges::binary_search(*graphs_, quad.graph)) graphs_.reset();
  }
}

void Draft::Erase(const rdf::Quad& quad) {
  has_triples_.erase(quad.graph);
  if (stated_.Contains(quad)) {
    removed_.insert(quad);
  } else if (added_.erase(quad) > 0) {
    unindexed_.push_back(quad);
  }
}

Draft::GraphList Draft::EraseFromAllGraphs(const rdf::Triple& triple) {
  GraphList graphs;
  // An erasure reaches the index only when it is next asked for, so not during this search.
  FindInAllGraphs(triple, [&](const rdf::Quad& quad) {
    Erase(quad);
    graphs.push_back(quad.graph);
    return true;
  });
  return graphs;
}

const rdf::QuadSet& Draft::Added() const {
  for (const rdf::Quad& quad : unindexed_) {
    added_.contains(quad) ? added_index_.Insert(quad) : added_index_.Erase(quad);
  }
  unindexed_.clear();
  return added_index_.view();
}

const std::vector<rdf::TermId>& Draft::Graphs() const {
  if (graphs_) {
    budget_.Spend(std::ssize(*graphs_));
    return *graphs_;
  }
  std::vector<rdf::TermId>& graphs = graphs_.emplace();
  for (const rdf::QuadSet* quads : {&stated_, &Added()}) {
    quads->ForEachGraph([&](rdf::TermId graph) {
      graphs.push_back(graph);
      return true;
    });
  }
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
  return graphs;
}

bool Draft::FindIn(rdf::TermId graph, const rdf::Triple& pattern, rdf::TripleVisitor visit) const {
  return Added().Find(graph, pattern, visit) &&
         stated_.Find(graph, pattern, [&](const rdf::Triple& triple) {
           return removed_.contains({triple, graph}) || visit(triple);
         });
}

bool Draft::FindInAllGraphs(const rdf::Triple& pattern,
                            absl::FunctionRef<bool(const rdf::Quad&)> visit) const {
  if (pattern.s == rdf::kNoTerm) {
    return std::ranges::all_of(Graphs(), [&](rdf::TermId graph) {
      return FindIn(graph, pattern, [&](const rdf::Triple& t) { return visit({t, graph}); });
    });
  }
  return Added().FindInAllGraphs(pattern, visit) &&
         stated_.FindInAllGraphs(pattern, [&](const rdf::Quad& quad) {
           return removed_.contains(quad) || visit(quad);
         });
}

bool Draft::FindInUnion(const rdf::Triple& pattern, rdf::TripleVisitor visit) const {
  return FindInAllGraphs(pattern, [&](const rdf::Quad& quad) {
    // A triple that several graphs have counts in the first of them.
    rdf::TermId first = rdf::kNoTerm;
    FindInAllGraphs(quad.triple, [&](const rdf::Quad& twin) {
      first = twin.graph;
      return false;
    });
    return quad.graph != first || visit(quad.triple);
  });
}

bool Draft::Find(rdf::TermId graph, const rdf::Triple& pattern, Visitor visit) const {
  const auto offer = [&](const rdf::Triple& triple) { return visit(triple, rdf::kUsesNothing); };
  return graph == rdf::kNoTerm && union_default_graph_ ? FindInUnion(pattern, offer)
                                                       : FindIn(graph, pattern, offer);
}

size_t Draft::Estimate(rdf::TermId graph, const rdf::Triple& pattern) const {
  const auto estimate_in = [&](rdf::TermId one) {
    return stated_.Estimate(one, pattern) + Added().Estimate(one, pattern);
  };
  if (graph != rdf::kNoTerm || !union_default_graph_) return estimate_in(graph);
  size_t triples = 0;
  constexpr size_t kWorthCounting = 32;
  if (pattern.s != rdf::kNoTerm &&
      FindInAllGraphs(pattern, [&](const rdf::Quad&) { return ++triples < kWorthCounting; })) {
    return triples;
  }
  for (const rdf::TermId one : Graphs()) triples += estimate_in(one);
  return triples;
}

bool Draft::ForEachNamedGraph(absl::FunctionRef<bool(rdf::TermId)> visit) const {
  return std::ranges::all_of(
      Graphs(), [&](rdf::TermId graph) { return !HasNamedGraph(graph) || visit(graph); });
}

bool Draft::ForEachNamedGraphWith(const rdf::Triple& pattern,
                                  absl::FunctionRef<bool(rdf::TermId)> visit) const {
  return FindInAllGraphs(pattern, [&](const rdf::Quad& quad) {
    return quad.graph == rdf::kNoTerm || visit(quad.graph);
  });
}

bool Draft::HasNamedGraph(rdf::TermId graph) const {
  if (graph == rdf::kNoTerm) return false;
  const auto [entry, added] = has_triples_.try_emplace(graph);
  if (added) entry->second = !FindIn(graph, {}, [](const rdf::Triple&) { return false; });
  return entry->second;
}

}  // namespace owlpost::sparql
