#pragma once

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// Adds the first solutions behind `answer`, which is the matcher's, with the triples of each.
void ExplainMatch(Inquiry& inquiry, const sparql::Answer& answer);

}  // namespace owlpost::explainer
