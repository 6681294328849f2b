#pragma once

#include <cstdint>
#include <string>

namespace owlpost::test {

// A subscription over the terms of random_data.h, with a {sort} for FillIn() in place of each
// constant. At `depth` 0 it has only triple patterns and filters. From 1 on it draws on the whole
// language, with groups nested up to that deep.
//
// It has one right answer: where it has ORDER BY, that leaves no ties between different rows.
std::string RandomTemplate(uint32_t seed, int depth);

// The same for a connected web of three to seven links, with cycles, and at times a filter.
std::string RandomWebTemplate(uint32_t seed);

}  // namespace owlpost::test
