#include "services/explainer/proof/search.h"

#include <algorithm>
#include <queue>
#include <utility>
#include <vector>

namespace owlpost::explainer {
namespace {

class Search {
 public:
  Search(Theory& theory, Effort& effort, Proofs& proofs)
      : theory_(theory), effort_(effort), proofs_(proofs) {}

  bool Run(const Triple& root) {
    Want(NumberOf(root));
    while (!goals_[0].proved && !frontier_.empty() && !effort_.exhausted()) {
      for (const uint32_t goal : std::exchange(frontier_, {})) Expand(goal);
    }
    if (!goals_[0].proved) return false;
    ChooseSmallest();
    Record();
    return true;
  }

 private:
  static constexpr uint32_t kNone = ~uint32_t{0};

  struct Goal {
    Triple triple;
    bool given = false;
    bool proved = false;
    bool wanted = false;         // In the frontier, or expanded.
    std::vector<uint32_t> uses;  // The ways that have it as a premise.
    uint32_t chosen = kNone;
  };

  struct Way {
    uint32_t head;
    uint32_t open;  // Premises that are not proved.
    Derivation derivation;
  };

  uint32_t NumberOf(const Triple& triple) {
    const auto [entry, fresh] = numbers_.try_emplace(triple, goals_.size());
    if (fresh) {
      const bool given = proofs_.contains(triple) || theory_.IsGiven(triple);
      goals_.push_back({.triple = triple, .given = given, .proved = given});
    }
    return entry->second;
  }

  void Want(uint32_t goal) {
    if (!goals_[goal].given && !std::exchange(goals_[goal].wanted, true)) frontier_.push_back(goal);
  }

  void Expand(uint32_t goal) {
    const auto is_done = [&](uint32_t way) { return goals_[ways_[way].head].proved; };
    if (goal != 0 && std::ranges::all_of(goals_[goal].uses, is_done)) {
      goals_[goal].wanted = false;
      return;
    }
    const Triple triple = goals_[goal].triple;
    size_t count = 0;
    theory_.ForEachDerivation(triple, effort_, [&](const Derivation& derivation) {
      if (std::ranges::count(derivation.premises, triple) != 0) return effort_.Spend();
      constexpr int64_t kCostOfWay = 8;  // In step with its memory.
      const bool from_given = AddWay(goal, derivation);
      effort_.narrowed |= ++count == effort_.width;
      return effort_.Spend(kCostOfWay) && !from_given && count < effort_.width;
    });
  }

  // Returns whether all its premises are given.
  bool AddWay(uint32_t head, const Derivation& derivation) {
    uint32_t open = 0;
    for (const Triple& premise : derivation.premises) {
      const uint32_t goal = NumberOf(premise);
      goals_[goal].uses.push_back(ways_.size());
      if (!goals_[goal].proved) ++open;
      Want(goal);
    }
    ways_.push_back({head, open, derivation});
    if (open != 0) return false;
    MarkProved(head);
    return std::ranges::all_of(derivation.premises,
                               [&](const Triple& premise) { return theory_.IsGiven(premise); });
  }

  void MarkProved(uint32_t first) {
    for (std::vector<uint32_t> pending = {first}; !pending.empty();) {
      Goal& goal = goals_[pending.back()];
      pending.pop_back();
      if (std::exchange(goal.proved, true)) continue;
      for (const uint32_t use : goal.uses) {
        if (--ways_[use].open == 0) pending.push_back(ways_[use].head);
      }
    }
  }

  void ChooseSmallest() {
    using Offer = std::pair<double, uint32_t>;  // The size of a tree can overflow an integer.
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    std::vector<double> sizes(ways_.size());
    for (uint32_t n = 0; n < ways_.size(); ++n) {
      ways_[n].open = ways_[n].derivation.premises.size();
      sizes[n] = ways_[n].derivation.rule == nullptr ? 0 : 1;
      if (ways_[n].open == 0) offers.emplace(sizes[n], n);
    }
    const auto settle = [&](const Goal& goal, double size) {
      for (const uint32_t use : goal.uses) {
        sizes[use] += size;
        if (--ways_[use].open == 0) offers.emplace(sizes[use], use);
      }
    };
    for (const Goal& goal : goals_) {
      if (goal.given) settle(goal, proofs_.contains(goal.triple) ? 3 : 1);
    }
    while (!offers.empty()) {
      const auto [size, way] = offers.top();
      offers.pop();
      Goal& head = goals_[ways_[way].head];
      if (head.chosen != kNone) continue;
      head.chosen = way;
      settle(head, size);
    }
  }

  void Record() {
    for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
      const Goal& goal = goals_[pending.back()];
      pending.pop_back();
      if (goal.given) continue;
      const Derivation& derivation = ways_[goal.chosen].derivation;
      if (!proofs_.try_emplace(goal.triple, derivation).second) continue;
      for (const Triple& premise : derivation.premises) pending.push_back(numbers_[premise]);
    }
  }

  Theory& theory_;
  Effort& effort_;
  Proofs& proofs_;
  absl::flat_hash_map<Triple, uint32_t> numbers_;
  std::vector<Goal> goals_;  // The root first.
  std::vector<Way> ways_;
  std::vector<uint32_t> frontier_;
};

}  // namespace

bool FindProof(Theory& theory, const Triple& goal, int64_t& steps, Proofs& proofs) {
  // A popular triple has thousands of derivations, and nearly always one of the first few will do.
  for (size_t width = 16;; width *= 8) {
    Effort effort = {.steps = steps, .width = width};
    const bool found = Search(theory, effort, proofs).Run(goal);
    steps = effort.steps;
    if (found || !effort.narrowed || effort.exhausted()) return found;
  }
}

}  // namespace owlpost::explainer
