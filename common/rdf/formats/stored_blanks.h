#pragma once

#include <string_view>

#include "common/rdf/batch.h"

namespace owlpost::rdf {

// Makes the blank nodes of `batch` stored ones that belong to one document: `_:a` becomes
// `_:kSCOPE_a`. Give every part of a document the same `scope`, of letters and digits, and give no
// other document that one. Term ids do not change.
void LabelStoredBlanks(std::string_view scope, QuadBatch& batch);

}  // namespace owlpost::rdf
