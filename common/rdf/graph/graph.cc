#include "common/rdf/graph/graph.h"

namespace owlpost::rdf {
namespace {

// The edges that start with `first`, or all of them if it is kNoTerm.
Edge LowestEdge(TermId first) { return MakeEdge(first, 0); }
Edge HighestEdge(TermId first) { return first == kNoTerm ? ~Edge{0} : MakeEdge(first, ~TermId{0}); }

}  // namespace

bool Graph::Find(const Triple& pattern, TripleVisitor visit) const {
  const TermId s = pattern.s, p = pattern.p, o = pattern.o;
  if (s != kNoTerm && p != kNoTerm && o != kNoTerm) return !Contains(pattern) || visit(pattern);
  const bool object_is_narrower =
      o != kNoTerm && (s == kNoTerm || Estimate({.o = o}) < Estimate({.s = s}));
  if (object_is_narrower) {
    return by_object_[o].Scan(LowestEdge(p), HighestEdge(p), [&](Edge edge) {
      return (s != kNoTerm && s != SecondOf(edge)) || visit({SecondOf(edge), FirstOf(edge), o});
    });
  }
  const auto scan_subject = [&](TermId subject, CowSet<Edge> edges) {
    return edges.Scan(LowestEdge(p), HighestEdge(p), [&](Edge edge) {
      return (o != kNoTerm && o != SecondOf(edge)) ||
             visit({subject, FirstOf(edge), SecondOf(edge)});
    });
  };
  if (s != kNoTerm) return scan_subject(s, by_subject_[s]);
  if (p == kNoTerm) return by_subject_.ForEachTerm(scan_subject);
  return by_predicate_[p].Scan(
      0, ~Edge{0}, [&](Edge edge) { return visit({FirstOf(edge), p, SecondOf(edge)}); });
}

size_t Graph::Estimate(const Triple& pattern) const {
  const auto [s, p, o] = pattern;
  if (s != kNoTerm && o != kNoTerm) {
    if (p != kNoTerm) return Contains(pattern) ? 1 : 0;
    return by_subject_[s].empty() || by_object_[o].empty() ? 0 : 1;
  }
  if (s != kNoTerm) return by_subject_[s].Estimate(LowestEdge(p), HighestEdge(p));
  if (o != kNoTerm) return by_object_[o].Estimate(LowestEdge(p), HighestEdge(p));
  return p == kNoTerm ? size_ : by_predicate_[p].Estimate(0, ~Edge{0});
}

MutableGraph::~MutableGraph() {
  graph_.by_subject_.Clear(memory_);
  graph_.by_object_.Clear(memory_);
  graph_.by_predicate_.Clear(memory_);
}

bool MutableGraph::Insert(const Triple& triple) {
  const auto [s, p, o] = triple;
  if (graph_.Contains(triple)) return false;
  graph_.by_subject_.Insert(s, MakeEdge(p, o), memory_);
  graph_.by_object_.Insert(o, MakeEdge(p, s), memory_);
  graph_.by_predicate_.Insert(p, MakeEdge(s, o), memory_);
  ++graph_.size_;
  return true;
}

bool MutableGraph::Erase(const Triple& triple) {
  const auto [s, p, o] = triple;
  if (!graph_.Contains(triple)) return false;
  graph_.by_subject_.Erase(s, MakeEdge(p, o), memory_);
  graph_.by_object_.Erase(o, MakeEdge(p, s), memory_);
  graph_.by_predicate_.Erase(p, MakeEdge(s, o), memory_);
  --graph_.size_;
  return true;
}

Graph MutableGraph::LastingSnapshot() {
  Graph snapshot = graph_;
  snapshot.pin_ = memory_.Keep();
  return snapshot;
}

Graph MutableGraph::Snapshot() {
  Graph snapshot = graph_;
  snapshot.pin_ = memory_.Pin();
  return snapshot;
}

}  // namespace owlpost::rdf
