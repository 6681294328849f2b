#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/graph/quad_set.h"
#include "services/reasoner/core/schema/ids.h"

namespace owlpost::reasoner {

// The schema triples among the stated ones, arranged for reading axioms from.
class SchemaGraph {
 public:
  // `derived` holds axioms that follow from facts, and that count as if they were stated.
  SchemaGraph(const rdf::Dictionary& dictionary, const rdf::QuadSet& stated,
              const absl::flat_hash_set<Triple>& derived);

  const rdf::Dictionary& dictionary() const { return dictionary_; }

  // Sorted. The links of the lists that axioms use are among them.
  const std::vector<Triple>& triples() const { return triples_; }

  // The cells of those lists, with any that a broken list points to.
  const absl::flat_hash_set<TermId>& list_cells() const { return list_cells_; }

  // The classes of stated types that are never listed: blank nodes and rdfs:Resource.
  const absl::flat_hash_set<TermId>& unlisted_types() const { return unlisted_types_; }

  absl::Span<const Triple> About(TermId subject) const;

  // The first such object, or kNoTerm.
  TermId Object(TermId subject, TermId predicate) const;
  bool HasType(TermId subject, TermId type) const;

  // Nothing unless `head` starts a list that ends, and has one member in each cell.
  std::optional<std::vector<TermId>> List(TermId head) const;

 private:
  void AddUsedLists(absl::Span<const Triple> links);

  const rdf::Dictionary& dictionary_;
  std::vector<Triple> triples_;
  absl::flat_hash_map<TermId, uint32_t> first_about_;
  absl::flat_hash_set<TermId> list_cells_;
  absl::flat_hash_set<TermId> unlisted_types_;
};

}  // namespace owlpost::reasoner
