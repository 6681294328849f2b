#include "common/rdf/term_scope.h"

#include <string>

namespace owlpost::rdf {

void TermScope::Add(const TermTable& table, bool relabel, std::vector<TermId>& ids) {
  constexpr TermId kLookAhead = 8;
  ids.resize(table.size() + 1);
  ids[kNoTerm] = kNoTerm;
  for (TermId n = 1; n <= table.size(); ++n) {
    if (n + kLookAhead <= table.size()) dictionary_->Prefetch(table.hash(n + kLookAhead));
    const Term term = table[n];
    ids[n] = relabel && term.is_blank()
                 ? Intern(OwnedTerm::Blank(kEventBlankPrefix + std::string(term.text())))
                 : Intern(term, table.hash(n));
  }
}

}  // namespace owlpost::rdf
