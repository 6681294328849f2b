#include "common/knowledge/classification.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common/rdf/graph/schema_triples.h"

namespace owlpost::knowledge {
namespace {

// Whether an axiom leads to `cell` of a list. No cell of `cleared` is in such a list.
bool IsInListOfAxiom(const rdf::QuadSet& stated, rdf::TermId graph, rdf::TermId cell,
                     absl::flat_hash_set<rdf::Edge>& cleared) {
  for (std::vector<rdf::TermId> cells = {cell}; !cells.empty();) {
    cell = cells.back();
    cells.pop_back();
    const auto is_no_axiom = [&](const rdf::Triple& use) {
      if (use.p == rdf::vocab::kRest) cells.push_back(use.s);
      return !rdf::vocab::IsAxiom(use);
    };
    if (cleared.insert(rdf::MakeEdge(graph, cell)).second &&
        !stated.Find(graph, {.o = cell}, is_no_axiom)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool DropStaleClassification(const rdf::QuadSet& stated, const rdf::Dictionary& dictionary,
                             rdf::Change& change) {
  const rdf::TermId graph = dictionary.Find(rdf::OwnedTerm::Iri(kClassificationGraph));
  if (graph == rdf::kNoTerm || !stated.HasGraph(graph)) return false;
  const auto changes = [&](const auto& test) {
    return std::ranges::any_of(change.added, test) || std::ranges::any_of(change.removed, test);
  };
  absl::flat_hash_set<rdf::Edge> cleared;
  const auto is_axiom = [&](const rdf::Quad& quad) {
    return rdf::IsListLink(quad.triple.p)
               ? IsInListOfAxiom(stated, quad.graph, quad.triple.s, cleared)
               : rdf::IsAxiomPart(quad.triple);
  };
  const auto writes_hierarchy = [&](const rdf::Quad& quad) { return quad.graph == graph; };
  if (std::ranges::any_of(change.added, writes_hierarchy) || !changes(is_axiom)) return false;
  std::erase_if(change.removed, writes_hierarchy);
  stated.Find(graph, {}, [&](const rdf::Triple& triple) {
    change.removed.push_back({triple, graph});
    return true;
  });
  return true;
}

}  // namespace owlpost::knowledge
