#include "services/reasoner/core/facts.h"

namespace owlpost::reasoner {

bool Facts::ForEachMention(TermId term, rdf::TripleVisitor visit) const {
  const auto as_object = [&](const Triple& triple) {
    return IsMembership(triple.p) || triple.s == term || visit(triple);
  };
  return closure.triples.Find({.s = term}, visit) && hidden.Find({.s = term}, visit) &&
         closure.triples.Find({.o = term}, as_object) && hidden.Find({.o = term}, as_object);
}

void Facts::ForEachRenaming(const Triple& triple,
                            absl::FunctionRef<void(const Triple&)> visit) const {
  if (closure.aliases.empty() || HasPrivate(triple)) return;
  const auto rename = [&](TermId Triple::* position) {
    const TermId name = triple.*position;
    const auto give = [&](TermId other) {
      Triple renamed = triple;
      renamed.*position = other;
      if (other != name) visit(renamed);
      return true;
    };
    const TermId representative = closure.Representative(name);
    representative == name ? ForEachMember(name, give) : give(representative);
  };
  rename(&Triple::p);
  if (IsMembership(triple.p)) rename(&Triple::o);
}

}  // namespace owlpost::reasoner
