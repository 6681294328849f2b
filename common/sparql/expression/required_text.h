#pragma once

#include <string>
#include <string_view>

namespace owlpost::sparql {

// The longest text, with its ASCII letters in lower case, that is found in every string which the
// regex matches once that string's ASCII letters are in lower case too. Empty if there is none, or
// if the regex is wrong.
std::string RequiredText(std::string_view xpath_regex, std::string_view flags);

}  // namespace owlpost::sparql
