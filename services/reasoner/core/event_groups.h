#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/reasoner/core/facts.h"

namespace owlpost::reasoner {

// The groups of individuals that are the same during one event: stored groups, and single terms,
// joined together. One member, the head, stands for each.
class EventGroups {
 public:
  // Leaves only the groups of `stored`, which must outlast the next call.
  void Reset(const Facts& stored) {
    stored_ = &stored;
    any_ = !stored.closure.aliases.empty();
    if (!parts_.empty()) parts_.erase(parts_.begin(), parts_.end());  // clear() may free memory.
  }

  bool any() const { return any_; }

  TermId HeadOf(TermId term) const {
    term = stored_->closure.Representative(term);
    const auto part = parts_.find(term);
    return part == parts_.end() ? term : part->second.head;
  }

  Triple Canonical(const Triple& triple) const {
    return {HeadOf(triple.s), triple.p, IsMembership(triple.p) ? triple.o : HeadOf(triple.o)};
  }

  bool IsAlone(TermId head) const { return !parts_.contains(head) && !stored_->IsMerged(head); }

  // Stops when `visit` returns false, and then returns false.
  template <typename Visit>
  bool ForEachMember(TermId head, const Visit& visit) const {
    for (TermId part = head; part != kNoTerm;) {
      if (!stored_->ForEachMember(part, visit)) return false;
      const auto found = parts_.find(part);
      part = found == parts_.end() ? kNoTerm : found->second.next;
    }
    return true;
  }

  // Both are heads, and `kept` stays one.
  void Join(TermId kept, TermId lost) {
    any_ = true;
    parts_.try_emplace(lost, Part{lost});
    const TermId after =
        std::exchange(parts_.try_emplace(kept, Part{kept}).first->second.next, lost);
    for (TermId term = lost; term != kNoTerm;) {
      Part& part = parts_[term];
      part.head = kept;
      term = part.next;
      if (term == kNoTerm) part.next = after;
    }
  }

 private:
  // A stored group or a single term, in the list that starts at its head.
  struct Part {
    TermId head = kNoTerm;
    TermId next = kNoTerm;
  };

  const Facts* stored_ = nullptr;
  absl::flat_hash_map<TermId, Part> parts_;
  bool any_ = false;
};

}  // namespace owlpost::reasoner
