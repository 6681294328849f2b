#pragma once

// SPARQL 1.1 Update: https://www.w3.org/TR/sparql11-update/

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/graph/knowledge.h"
#include "common/sparql/algebra/update.h"
#include "common/sparql/evaluate/budget.h"

namespace owlpost::sparql {

struct UpdateOptions {
  // With it, a pattern that names no graph matches every graph, and such a DELETE deletes from
  // every graph; such an INSERT of a triple so deleted puts it back. Otherwise they mean the
  // unnamed graph, as DEFAULT always does.
  bool union_default_graph = true;

  // For the labels of new blank nodes: letters and digits that no other update or document has.
  std::string blank_scope;

  absl::Time now;
  Budget* budget = nullptr;  // Null is no limit.
};

// What `update` would do to `stated`, whose ids are the dictionary's. Each operation sees the work
// of those before it. The change is net and sorted: `stated` has every quad removed, and none of
// those added. Only the terms of added quads enter the dictionary.
//
// The cost follows what the update reads and changes. Errors:
//   FAILED_PRECONDITION  Without SILENT: CREATE of a graph that has triples, or COPY or MOVE from a
//                        named graph that has none.
//   INVALID_ARGUMENT     It adds to urn:owlpost:event or urn:owlpost:knowledge.
//   RESOURCE_EXHAUSTED   The budget ran out.
absl::StatusOr<rdf::Change> ChangeOf(const Update& update, const rdf::QuadSet& stated,
                                     rdf::Dictionary& dictionary, const UpdateOptions& options);

}  // namespace owlpost::sparql
