#pragma once

#include <vector>

#include "tests/support/rdf/suite.h"

namespace owlpost::reasoner {

// Those of `cases` that ask for more than docs/reasoning.md promises. Valid as long as they are.
std::vector<test::KnownFailure> KnownFailures(const std::vector<test::SuiteCase>& cases);

}  // namespace owlpost::reasoner
