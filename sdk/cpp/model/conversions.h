#pragma once

// What the two models share. Private to this folder.

#include "common/notification/notification.h"
#include "common/rdf/batch.h"
#include "common/rdf/graph/knowledge.h"
#include "sdk/cpp/model/internal/update.h"
#include "sdk/cpp/model/model.h"

namespace owlpost::client {

// Fails with INVALID_ARGUMENT if one is not a statement of RDF.
absl::StatusOr<rdf::QuadBatch> ToBatch(const std::vector<Statement>& statements);

Change ToChange(const TrackedUpdate& update, const std::shared_ptr<const rdf::Dictionary>& terms,
                rdf::Change statements);

// Adds a part of a query's answer.
void AddToResult(const notification::Result& part, QueryResult& result);

}  // namespace owlpost::client
