#pragma once

#include <string>
#include <vector>

#include "services/reasoner/core/reasoner.h"

namespace owlpost::cli {

// A line for each kind of unused axiom, each import that is not loaded, and each contradiction.
std::vector<std::string> DescribeProblems(const reasoner::Report& report);

std::string Describe(const reasoner::Contradiction& contradiction);

}  // namespace owlpost::cli
