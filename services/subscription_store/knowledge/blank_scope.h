#pragma once

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "common/base/random.h"
#include "common/rdf/term_scope.h"

namespace owlpost::store {

// The label of each blank node that a transaction makes starts with rdf::kStoredBlankPrefix and
// then this.
inline std::string NewBlankScope() { return RandomHex(); }

// Whether the label of the blank node `term` starts so.
inline bool IsStoredLabel(rdf::Term term) {
  constexpr size_t kScopeSize = 16;
  const std::string_view label = term.text();
  return label.size() > 1 + kScopeSize && label.front() == rdf::kStoredBlankPrefix &&
         std::ranges::all_of(label.substr(1, kScopeSize), absl::ascii_isxdigit);
}

}  // namespace owlpost::store
