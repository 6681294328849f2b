#pragma once

#include <vector>

#include "services/explainer/core/furthest.h"

namespace owlpost::explainer {

// Adds the likely causes for which a triple or path pattern stopped a match. Returns what the world
// has instead.
std::vector<Sighting> DiagnoseArc(Inquiry& inquiry, const Outline& outline,
                                  const Furthest& furthest, size_t part);

// Adds a cause for what the event has that nearly matches this pattern, taken alone.
void DiagnoseAgainstEvent(Inquiry& inquiry, const sparql::TriplePattern& pattern);

}  // namespace owlpost::explainer
