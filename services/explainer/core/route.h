#pragma once

#include <vector>

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// The triples along one short route of `path` in `graph`, through news if any route is. Empty if
// the route has no length, or if none is found within the limit on work.
std::vector<Sighting> FindRoute(Inquiry& inquiry, const sparql::Path& path, rdf::TermId graph,
                                rdf::TermId from, rdf::TermId to);

}  // namespace owlpost::explainer
