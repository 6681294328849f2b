#pragma once

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// Adds the likely causes for which reasoning gave no triple like `wanted`. kNoTerm in it is open.
void DiagnoseBySchema(Inquiry& inquiry, const rdf::Triple& wanted);

}  // namespace owlpost::explainer
