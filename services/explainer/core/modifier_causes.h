#pragma once

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// Adds the step, and the cause, that leaves no row of `solutions`: HAVING, the trailing VALUES,
// OFFSET or LIMIT. Returns false if rows are left.
bool DiagnoseModifiers(Inquiry& inquiry, const sparql::Select& select,
                       absl::Span<const Row> solutions, uint32_t depth);

// The same for a CONSTRUCT that makes no triple of its solutions.
void DiagnoseTemplate(Inquiry& inquiry, const Row& solution);

}  // namespace owlpost::explainer
