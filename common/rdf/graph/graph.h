#pragma once

#include <cstddef>
#include <memory>

#include "absl/functional/function_ref.h"
#include "common/rdf/graph/edge_index.h"
#include "common/rdf/triple.h"

namespace owlpost::rdf {

// Returns false to stop the search.
using TripleVisitor = absl::FunctionRef<bool(const Triple&)>;

// An unchanging set of triples. Copies are cheap, and any thread may read or drop one.
//
// Searches call `visit` until it returns false, and return false if they were stopped.
class Graph {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  bool Contains(const Triple& triple) const {
    return by_subject_[triple.s].Contains(MakeEdge(triple.p, triple.o));
  }
  bool HasPredicate(TermId p) const { return !by_predicate_[p].empty(); }

  void ForEachPredicate(absl::FunctionRef<void(TermId)> visit) const {
    by_predicate_.ForEachTerm([&](TermId p, CowSet<Edge>) {
      visit(p);
      return true;
    });
  }

  template <typename Visit>
  bool ForEachObject(TermId s, TermId p, Visit&& visit) const {
    return ScanSeconds(by_subject_[s], p, visit);
  }

  template <typename Visit>
  bool ForEachSubject(TermId p, TermId o, Visit&& visit) const {
    return ScanSeconds(by_object_[o], p, visit);
  }

  // kNoTerm in `pattern` matches any term.
  bool Find(const Triple& pattern, TripleVisitor visit) const;

  // About how many triples Find() would visit. Zero only if there are none.
  size_t Estimate(const Triple& pattern) const;

 private:
  friend class MutableGraph;

  template <typename Visit>
  static bool ScanSeconds(CowSet<Edge> edges, TermId first, Visit& visit) {
    return edges.Scan(MakeEdge(first, 0), MakeEdge(first, ~TermId{0}),
                      [&](Edge edge) { return visit(SecondOf(edge)); });
  }

  EdgeIndex by_subject_;    // (p, o)
  EdgeIndex by_object_;     // (p, s)
  EdgeIndex by_predicate_;  // (s, o)
  size_t size_ = 0;
  std::shared_ptr<const void> pin_;
};

// A set of triples that one thread changes, and takes snapshots of in constant time. After a
// snapshot, a change copies only the nodes that it touches.
class MutableGraph {
 public:
  MutableGraph() = default;
  ~MutableGraph();

  // Each returns false if it changed nothing.
  bool Insert(const Triple& triple);
  bool Erase(const Triple& triple);

  // The current triples. Neither a search of this view nor a copy of it may outlast a change.
  const Graph& view() const { return graph_; }

  // Stays valid through later changes, and after this object is gone.
  Graph Snapshot();

  // A snapshot that may be held for good without holding on to the memory of later ones.
  Graph LastingSnapshot();

 private:
  VersionedMemory memory_;
  Graph graph_;
};

}  // namespace owlpost::rdf
