#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/rdf/graph/world.h"

namespace owlpost::matcher {

// A node with its predicate and one end known. Every chain that asks the same is linked to it.
struct Link {
  friend bool operator==(const Link&, const Link&) = default;

  rdf::TermId from = rdf::kNoTerm;
  rdf::TermId predicate = rdf::kNoTerm;
  bool forward = true;
};

// Evaluates linked nodes in the world of one event, and remembers their solutions for the other
// chains that run through them.
class LinkedNodes {
 public:
  // Forgets the last event. With `remember` off, each chain evaluates its nodes for itself.
  void Start(const rdf::World& world, bool remember) {
    world_ = &world;
    remember_ = remember;
    solutions_.clear();
    ++event_;
  }

  // Visits (term, use) for each term at the other end, until `visit` returns false.
  template <typename Visit>
  bool ForEach(const Link& link, Visit&& visit) {
    const Range range = Evaluate(link);
    if (range.count == kTooMany) return Search(link, visit);
    for (uint32_t at = range.begin; at < range.begin + range.count; ++at) {
      const Solution solution = solutions_[at];  // A copy, since `visit` may add more.
      if (!visit(solution.term, solution.use)) return false;
    }
    return true;
  }

  // kUsesNothing if the world lacks the triple.
  rdf::Use UseOf(const rdf::Triple& triple) {
    const Range range = Evaluate({triple.s, triple.p});
    if (range.count == kTooMany) return world_->UseOf(triple);
    for (uint32_t at = range.begin; at < range.begin + range.count; ++at) {
      if (solutions_[at].term == triple.o) return solutions_[at].use;
    }
    return rdf::kUsesNothing;
  }

  // Whether an earlier chain found that the node has no solution. It evaluates nothing.
  bool IsKnownEmpty(const Link& link) const {
    const Slot& slot = slots_[SlotOf(link)];
    return slot.event == event_ && slot.link == link && slot.range.count == 0;
  }

 private:
  static constexpr uint32_t kTooMany = 33;  // To be worth copying.
  static constexpr size_t kMostRemembered = size_t{1} << 20;

  struct Solution {
    rdf::TermId term;
    rdf::Use use;
  };
  struct Range {
    uint32_t begin = 0;
    uint32_t count = 0;
  };
  struct Slot {
    uint64_t event = 0;
    Link link;
    Range range;
  };

  static size_t SlotOf(const Link& link) {
    return (link.from * 0x9E3779B1U + link.predicate * 0x85EBCA77U +
            (link.forward ? 0U : 1U << 31)) >>
           24;
  }

  template <typename Visit>
  bool Search(const Link& link, Visit& visit) const {
    return link.forward ? world_->ForEachObject(link.from, link.predicate, visit)
                        : world_->ForEachSubject(link.predicate, link.from, visit);
  }

  Range Evaluate(const Link& link) {
    Slot& slot = slots_[SlotOf(link)];
    return slot.event == event_ && slot.link == link ? slot.range : Fill(link, slot);
  }
  Range Fill(const Link& link, Slot& slot);

  const rdf::World* world_ = nullptr;
  bool remember_ = true;
  uint64_t event_ = 0;
  std::array<Slot, 256> slots_;
  std::vector<Solution> solutions_;
};

}  // namespace owlpost::matcher
