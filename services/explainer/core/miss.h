#pragma once

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// Adds the furthest partial match, its steps and the likely causes, for a query that does not fire.
void ExplainMiss(Inquiry& inquiry);

}  // namespace owlpost::explainer
