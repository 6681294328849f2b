#pragma once

#include <gtest/gtest.h>

#include "common/rdf/batch.h"

namespace owlpost::test {

// Whether two sets of quads are equal up to the renaming of blank nodes. A failure shows both.
testing::AssertionResult Isomorphic(const rdf::QuadBatch& actual, const rdf::QuadBatch& expected);

}  // namespace owlpost::test
