#pragma once

#include <vector>

#include "common/explanation/explanation.h"
#include "services/explainer/proof/phrases.h"
#include "services/reasoner/core/overlay.h"

namespace owlpost::explainer {

// What keeps the likeliest of `individuals` out of a class that has a definition, or a defined
// subclass, for the few definitions that it comes nearest to. `overlay` is its world.
std::vector<explanation::Cause> FindShortfalls(absl::Span<const TermId> individuals, TermId type,
                                               const reasoner::Overlay& overlay,
                                               const Axioms& axioms, const Phrases& phrases);

// Says so if one of `individuals` must have a value of `property`, and has none with a name.
std::vector<explanation::Cause> FindUnnamedValue(absl::Span<const TermId> individuals,
                                                 TermId property, const reasoner::Overlay& overlay,
                                                 Axioms& axioms, const Phrases& phrases);

}  // namespace owlpost::explainer
