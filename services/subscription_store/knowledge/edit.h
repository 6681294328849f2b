#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/graph/knowledge.h"

namespace owlpost::store {

// No later load can name a graph that a blank node names, so such a graph belongs to the graph that
// took its document's triples, and is replaced along with it. This maps each owner to its own.
using BlankGraphs = absl::flat_hash_map<rdf::TermId, std::vector<rdf::TermId>>;

// The knowledge that a transaction starts from.
struct Basis {
  const rdf::QuadSet& stated;
  const BlankGraphs& blank_graphs;
};

// What a transaction changes, in the ids of the Dictionary.
struct Edit {
  rdf::Change change;        // Net: it removes only what is stated, and adds only what is not.
  BlankGraphs blank_graphs;  // Replace those of the same owners.
  std::map<std::string, std::optional<std::string>> contexts;  // With no document, it is deleted.
  bool drops_classification = false;
};

}  // namespace owlpost::store
