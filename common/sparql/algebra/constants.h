#pragma once

#include <vector>

#include "common/rdf/term.h"
#include "common/rdf/triple.h"

namespace owlpost::sparql {

// The ids of a query's or an update's constants. `Terms` is a TermScope or a Dictionary.
template <typename Terms>
std::vector<rdf::TermId> InternAll(const std::vector<rdf::OwnedTerm>& constants, Terms& terms) {
  std::vector<rdf::TermId> ids;
  ids.reserve(constants.size());
  for (const rdf::Term term : constants) ids.push_back(terms.Intern(term));
  return ids;
}

}  // namespace owlpost::sparql
