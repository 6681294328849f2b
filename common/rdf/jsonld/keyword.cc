#include "common/rdf/jsonld/keyword.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/ascii.h"

namespace owlpost::rdf::jsonld {

Keyword FindKeyword(std::string_view text) {
  // In the order of the enumeration.
  static constexpr std::string_view kNames[] = {
      "@base",   "@container", "@context", "@direction", "@graph",     "@id",
      "@import", "@included",  "@index",   "@json",      "@language",  "@list",
      "@nest",   "@none",      "@prefix",  "@propagate", "@protected", "@reverse",
      "@set",    "@type",      "@value",   "@version",   "@vocab"};
  static_assert(std::size(kNames) == static_cast<size_t>(Keyword::kVocab));
  if (!text.starts_with('@')) return Keyword::kNotKeyword;
  const auto* found = std::ranges::find(kNames, text);
  return found == std::end(kNames) ? Keyword::kNotKeyword
                                   : static_cast<Keyword>(found - kNames + 1);
}

bool LooksLikeKeyword(std::string_view text) {
  return text.size() > 1 && text[0] == '@' &&
         std::ranges::all_of(text.substr(1), absl::ascii_isalpha);
}

}  // namespace owlpost::rdf::jsonld
