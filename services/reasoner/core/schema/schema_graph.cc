#include "services/reasoner/core/schema/schema_graph.h"

#include <algorithm>

namespace owlpost::reasoner {
namespace {

bool TakesList(TermId predicate) {
  switch (predicate) {
    case vocab::kHasKey:
    case vocab::kMembers:
    case vocab::kDistinctMembers:
    case vocab::kPropertyChainAxiom:
    case vocab::kDisjointUnionOf:
    case vocab::kIntersectionOf:
    case vocab::kUnionOf:
    case vocab::kOneOf:
    case vocab::kOnProperties:
    case vocab::kWithRestrictions:
      return true;
    default:
      return false;
  }
}

}  // namespace

SchemaGraph::SchemaGraph(const rdf::Dictionary& dictionary, const rdf::QuadSet& stated,
                         const absl::flat_hash_set<Triple>& derived)
    : dictionary_(dictionary), triples_(derived.begin(), derived.end()) {
  std::vector<Triple> links;
  stated.ForEach([&](const rdf::Quad& quad) {
    const Triple& triple = quad.triple;
    if (IsCompiled(triple)) {
      triples_.push_back(triple);
    } else if (IsListLink(triple.p)) {
      links.push_back(triple);
    } else if (triple.p == vocab::kType &&
               (triple.o == vocab::kResource || dictionary[triple.o].is_blank())) {
      unlisted_types_.insert(triple.o);
    }
    return true;
  });
  AddUsedLists(links);
  std::ranges::sort(triples_);
  triples_.erase(std::unique(triples_.begin(), triples_.end()), triples_.end());
  for (uint32_t at = 0; at < triples_.size(); ++at) {
    if (at == 0 || triples_[at - 1].s != triples_[at].s) first_about_[triples_[at].s] = at;
  }
}

void SchemaGraph::AddUsedLists(absl::Span<const Triple> links) {
  std::vector<TermId> cells;
  for (const Triple& triple : triples_) {
    if (TakesList(triple.p)) cells.push_back(triple.o);
  }
  while (!cells.empty()) {
    const TermId cell = cells.back();
    cells.pop_back();
    if (cell == vocab::kNil || !list_cells_.insert(cell).second) continue;
    for (const Triple* link = std::lower_bound(links.begin(), links.end(), Triple{.s = cell});
         link != links.end() && link->s == cell; ++link) {
      triples_.push_back(*link);
      if (link->p == vocab::kRest) cells.push_back(link->o);
    }
  }
}

absl::Span<const Triple> SchemaGraph::About(TermId subject) const {
  const auto found = first_about_.find(subject);
  if (found == first_about_.end()) return {};
  size_t end = found->second;
  while (end < triples_.size() && triples_[end].s == subject) ++end;
  return absl::MakeConstSpan(triples_).subspan(found->second, end - found->second);
}

TermId SchemaGraph::Object(TermId subject, TermId predicate) const {
  for (const Triple& triple : About(subject)) {
    if (triple.p == predicate) return triple.o;
  }
  return kNoTerm;
}

bool SchemaGraph::HasType(TermId subject, TermId type) const {
  return std::ranges::binary_search(About(subject), Triple{subject, vocab::kType, type});
}

std::optional<std::vector<TermId>> SchemaGraph::List(TermId head) const {
  std::vector<TermId> members;
  TermId landmark = kNoTerm;  // Brent's test for a cycle.
  for (TermId cell = head; cell != vocab::kNil;) {
    if (cell == landmark) return std::nullopt;
    if ((members.size() & (members.size() - 1)) == 0) landmark = cell;
    int firsts = 0, rests = 0;
    for (const Triple& link : About(cell)) {
      if (link.p == vocab::kFirst && ++firsts == 1) members.push_back(link.o);
      if (link.p == vocab::kRest && ++rests == 1) cell = link.o;
    }
    if (firsts != 1 || rests != 1) return std::nullopt;
  }
  return members;
}

}  // namespace owlpost::reasoner
