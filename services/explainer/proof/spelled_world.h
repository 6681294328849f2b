#pragma once

#include "absl/container/flat_hash_set.h"
#include "services/explainer/proof/derivation.h"
#include "services/reasoner/core/overlay.h"

namespace owlpost::explainer {

// An overlay as the world of a Runner, with each group of equal individuals spelled out. The
// reasoner works on one name for a group, but a proof has to say how each name got there.
class SpelledWorld {
 public:
  using Visitor = absl::FunctionRef<bool(TermId)>;

  // Searches stop when `effort` is spent.
  SpelledWorld(const reasoner::Overlay& overlay, Effort& effort)
      : overlay_(overlay), groups_(overlay.groups()), effort_(effort) {}

  rdf::Term operator[](TermId id) const { return overlay_[id]; }

  bool Has(const Triple& triple) const {
    effort_.Spend();
    if (overlay_.Has(triple)) return true;
    if (!groups_.any()) return false;
    const Triple canonical = groups_.Canonical(triple);
    if (triple.p == vocab::kSameAs && canonical.s == canonical.o) {
      return !groups_.IsAlone(canonical.s);
    }
    return overlay_.Has(canonical);
  }

  bool ForEachObject(TermId s, TermId p, Visitor visit) const {
    if (reasoner::IsMembership(p)) return overlay_.ForEachObject(groups_.HeadOf(s), p, visit);
    Heads seen;
    return overlay_.ForEachObject(groups_.HeadOf(s), p,
                                  [&](TermId o) { return Spell(o, seen, visit); });
  }

  bool ForEachSubject(TermId p, TermId o, Visitor visit) const {
    Heads seen;
    return overlay_.ForEachSubject(p, reasoner::IsMembership(p) ? o : groups_.HeadOf(o),
                                   [&](TermId s) { return Spell(s, seen, visit); });
  }

  bool ForEachClass(TermId s, Visitor visit) const {
    return overlay_.ForEachClass(groups_.HeadOf(s), visit);
  }

  bool ForEachEqualValue(TermId literal, Visitor visit) const {
    return overlay_.ForEachEqualValue(literal, visit);
  }

  size_t EstimateSubjects(TermId p, TermId o) const {
    return overlay_.EstimateSubjects(p, groups_.HeadOf(o));
  }

 private:
  using Heads = absl::flat_hash_set<TermId>;

  bool Spell(TermId term, Heads& seen, Visitor visit) const {
    const auto paid = [&](TermId member) { return effort_.Spend() && visit(member); };
    const TermId head = groups_.HeadOf(term);
    if (groups_.IsAlone(head)) return paid(term);
    return seen.insert(head).second ? groups_.ForEachMember(head, paid) : effort_.Spend();
  }

  const reasoner::Overlay& overlay_;
  const reasoner::EventGroups& groups_;
  Effort& effort_;
};

}  // namespace owlpost::explainer
