#pragma once

#include <string>
#include <string_view>

#include "common/explanation/explanation.h"

namespace owlpost::explanation {

// For a terminal, with control characters escaped.
std::string ToText(const Explanation& explanation);

// One line. docs/explain.md describes the fields.
std::string ToJson(const Explanation& explanation);

// What a rule of a proof says, in a few words. Empty if the name is unknown.
std::string_view MeaningOfRule(std::string_view rule);

}  // namespace owlpost::explanation
