#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace owlpost::sparql {

// Texts in lower case, of which every string that the regex matches holds one, once that string's
// ASCII letters are in lower case too. Empty if none are known, or if the regex is wrong.
// It says nothing of a string with a Kelvin sign or a long s, which the i flag takes for k and s.
std::vector<std::string> RequiredTexts(std::string_view xpath_regex, std::string_view flags);

}  // namespace owlpost::sparql
