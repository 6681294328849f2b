#include "common/rdf/term_scope.h"

#include <algorithm>
#include <string>

namespace owlpost::rdf {

void TermScope::Add(const TermTable& table, bool relabel, std::vector<TermId>& ids) {
  constexpr TermId kLookAhead = 24;
  ids.resize(table.size() + 1);
  ids[kNoTerm] = kNoTerm;
  for (TermId n = 1; n <= std::min<size_t>(kLookAhead, table.size()); ++n)
    dictionary_->Prefetch(table.hash(n));
  // The lookups come first, in a loop so short that the processor waits for several at once.
  for (TermId n = 1; n <= table.size(); ++n) {
    if (n + kLookAhead <= table.size()) dictionary_->Prefetch(table.hash(n + kLookAhead));
    ids[n] = dictionary_->Find(table[n], table.hash(n));
  }
  for (TermId n = 1; n <= table.size(); ++n) {
    const Term term = table[n];
    if (relabel && term.is_blank()) {
      ids[n] = Intern(OwnedTerm::Blank(kEventBlankPrefix + std::string(term.text())));
    } else if (ids[n] == kNoTerm || ids[n] >= visible_end_) {
      ids[n] = local_.Intern(term, table.hash(n)) | kLocalBit;
    }
  }
}

}  // namespace owlpost::rdf
