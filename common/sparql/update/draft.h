#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "common/rdf/graph/dataset.h"
#include "common/rdf/graph/quad_set.h"
#include "common/sparql/evaluate/budget.h"

namespace owlpost::sparql {

// Stated quads with some changes laid over them. It leaves the quads alone, which must outlive it.
// Nothing may be changed during a search.
class Draft final : public rdf::Dataset {
 public:
  using Quads = absl::flat_hash_set<rdf::Quad>;
  using GraphList = absl::InlinedVector<rdf::TermId, 2>;

  // The default graph is the union of all graphs, or else the unnamed one.
  Draft(const rdf::QuadSet& stated, bool union_default_graph, Budget& budget)
      : stated_(stated), union_default_graph_(union_default_graph), budget_(budget) {}

  void Insert(const rdf::Quad& quad);
  void Erase(const rdf::Quad& quad);

  // Returns the graphs that had it.
  GraphList EraseFromAllGraphs(const rdf::Triple& triple);

  const Quads& added() const { return added_; }
  const Quads& removed() const { return removed_; }

  // Searches one graph, where kNoTerm is the unnamed one.
  bool FindIn(rdf::TermId graph, const rdf::Triple& pattern, rdf::TripleVisitor visit) const;

  bool Find(rdf::TermId graph, const rdf::Triple& pattern, Visitor visit) const override;
  size_t Estimate(rdf::TermId graph, const rdf::Triple& pattern) const override;
  bool ForEachNamedGraph(absl::FunctionRef<bool(rdf::TermId)> visit) const override;
  bool ForEachNamedGraphWith(const rdf::Triple& pattern,
                             absl::FunctionRef<bool(rdf::TermId)> visit) const override;
  bool HasNamedGraph(rdf::TermId graph) const override;

 private:
  bool FindInAllGraphs(const rdf::Triple& pattern,
                       absl::FunctionRef<bool(const rdf::Quad&)> visit) const;
  bool FindInUnion(const rdf::Triple& pattern, rdf::TripleVisitor visit) const;

  // Both are made when a search first needs them, which INSERT DATA never does.
  const rdf::QuadSet& Added() const;
  const std::vector<rdf::TermId>& Graphs() const;  // Some may have become empty.

  const rdf::QuadSet& stated_;
  const bool union_default_graph_;
  Budget& budget_;  // Pays for passes over the graphs, which a visitor does not see.
  Quads added_, removed_;

  mutable rdf::MutableQuadSet added_index_;
  mutable std::vector<rdf::Quad> unindexed_;
  mutable std::optional<std::vector<rdf::TermId>> graphs_;

  // Since the graph last changed. Finding out may mean passing over many removed quads.
  mutable absl::flat_hash_map<rdf::TermId, bool> has_triples_;
};

}  // namespace owlpost::sparql
