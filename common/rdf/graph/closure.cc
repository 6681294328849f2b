#include "common/rdf/graph/closure.h"

namespace owlpost::rdf {
namespace {

// Visits `asked` if the pattern names it, and otherwise each term that `found` stands for.
template <typename Visit>
bool ForEachMember(const Graph& aliases, TermId asked, TermId found, const Visit& visit) {
  if (asked != kNoTerm) return visit(asked);
  if (!aliases.Contains({found, vocab::kSameAs, found})) return visit(found);
  return aliases.ForEachSubject(vocab::kSameAs, found, visit);
}

}  // namespace

bool Closure::Find(const Triple& pattern, TripleVisitor visit) const {
  const Triple canonical = {Representative(pattern.s), pattern.p, Representative(pattern.o)};
  return triples.Find(canonical, [&](const Triple& found) {
    if (found.p == vocab::kInternalType && pattern.p == kNoTerm) return true;
    if (aliases.empty()) return visit(found);
    const bool spelled_out = found.p == vocab::kType && pattern.o == kNoTerm;
    return ForEachMember(aliases, pattern.s, found.s, [&](TermId s) {
      return ForEachMember(aliases, spelled_out ? found.o : pattern.o, found.o, [&](TermId o) {
        return (found.p == vocab::kSameAs && s == o) || visit({s, found.p, o});
      });
    });
  });
}

}  // namespace owlpost::rdf
