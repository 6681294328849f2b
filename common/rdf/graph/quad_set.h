#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "common/rdf/graph/cow_set.h"
#include "common/rdf/graph/graph.h"

namespace owlpost::rdf {

// An unchanging set of quads: the stated triples of every graph. The graph kNoTerm is the unnamed
// graph, not a wildcard. Copies are cheap, and searches stop as those of a Graph do.
class QuadSet {
 public:
  size_t size() const { return size_; }

  bool Contains(const Quad& quad) const;
  bool InAnyGraph(const Triple& triple) const;
  bool HasGraph(TermId graph) const;

  bool Find(TermId graph, const Triple& pattern, TripleVisitor visit) const;
  size_t Estimate(TermId graph, const Triple& pattern) const;

  // Visits every quad, ordered by triple, so the graphs of one triple come together.
  bool ForEach(absl::FunctionRef<bool(const Quad&)> visit) const;
  bool ForEachGraphOf(const Triple& triple, absl::FunctionRef<bool(TermId)> visit) const;

  // In the same order, the quads that match `pattern`, whose subject must be a term.
  bool FindInAllGraphs(const Triple& pattern, absl::FunctionRef<bool(const Quad&)> visit) const;

  // Visits each graph that has a triple, the unnamed one included.
  bool ForEachGraph(absl::FunctionRef<bool(TermId)> visit) const;

 private:
  friend class MutableQuadSet;

  struct Key {
    friend bool operator==(const Key&, const Key&) = default;
    friend auto operator<=>(const Key&, const Key&) = default;
    Edge high;
    Edge low;
  };
  struct Range;
  enum Order { kGspo, kGpos, kGosp, kSpog, kOrders };

  static Key KeyOf(Order order, const Quad& quad);
  static Quad QuadOf(Order order, const Key& key);
  static Range RangeOf(TermId graph, const Triple& pattern);

  std::array<CowSet<Key>, kOrders> keys_;
  size_t size_ = 0;
  std::shared_ptr<const void> pin_;
};

// Is to QuadSet what MutableGraph is to Graph.
class MutableQuadSet {
 public:
  MutableQuadSet() = default;
  ~MutableQuadSet();

  bool Insert(const Quad& quad);
  bool Erase(const Quad& quad);

  // Faster for many quads. Each returns the triples of those that made a change.
  std::vector<Triple> InsertAll(const std::vector<Quad>& quads);
  std::vector<Triple> EraseAll(const std::vector<Quad>& quads);

  const QuadSet& view() const { return quads_; }
  QuadSet Snapshot();

 private:
  template <typename Apply>
  std::vector<Triple> ApplyAll(const std::vector<Quad>& quads, Apply apply);

  VersionedMemory memory_;
  QuadSet quads_;
};

}  // namespace owlpost::rdf
