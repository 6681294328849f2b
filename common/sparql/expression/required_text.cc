#include "common/sparql/expression/required_text.h"

#include <utility>

#include "common/rdf/xsd/regex_syntax.h"

namespace owlpost::sparql {

std::vector<std::string> RequiredTexts(std::string_view xpath_regex, std::string_view flags) {
  absl::StatusOr<xsd::RegexOptions> options = xsd::RegexOptions::FromFlags(flags);
  if (!options.ok()) return {};
  options->ascii_text = true;  // It only shortens the RE2 form, which is not used here.
  absl::StatusOr<xsd::RegexTranslation> translation = xsd::TranslateRegex(xpath_regex, *options);
  if (!translation.ok()) return {};
  return std::move(translation->required_texts);
}

}  // namespace owlpost::sparql
