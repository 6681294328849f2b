#include "services/matcher/core/node_mapping.h"

#include <ranges>

#include "services/matcher/index/typed_statement.h"

namespace owlpost::matcher {

constexpr size_t kWidestMapping = 1024;

NodeMapping::Outcome NodeMapping::Saturate(const Trigger& trigger, const rdf::TermId* constants,
                                           const std::vector<rdf::TermId>& row,
                                           sparql::Budget& budget) {
  constants_ = constants;
  if (terms_.size() < row.size()) terms_.resize(row.size());
  for (size_t variable = 0; variable < row.size(); ++variable) {
    terms_[variable].assign(row[variable] == rdf::kNoTerm ? 0 : 1, row[variable]);
  }
  const Outcome outcome = MapNodes(trigger, budget);
  if (outcome != Outcome::kSaturated) return outcome;
  for (const Arc& arc : arcs_ | std::views::reverse) {
    if (!KeepSupported(arc, budget)) return Outcome::kNoSolution;
  }
  return Outcome::kSaturated;
}

NodeMapping::Outcome NodeMapping::MapNodes(const Trigger& trigger, sparql::Budget& budget) {
  const auto is_mapped = [&](Operand end) {
    return end.is_variable() && !terms_[end.index].empty();
  };
  arcs_.clear();
  for (const Step& step : trigger.steps | std::views::drop(1)) {
    const Node& node = *step.node;
    const bool forward = is_mapped(node.s);
    if (!node.p.is_constant() || (!forward && !is_mapped(node.o))) return Outcome::kTooWide;
    if (AsksForThing(node, constants_)) continue;
    const Arc arc = {forward ? node.s.index : node.o.index, forward ? node.o : node.s,
                     constants_[node.p.index], forward};
    arcs_.push_back(arc);
    if (arc.to.is_variable() && !is_mapped(arc.to)) {
      if (const Outcome outcome = MapFarEnd(arc, budget); outcome != Outcome::kSaturated)
        return outcome;
    } else if (!KeepSupported(arc, budget)) {
      return Outcome::kNoSolution;
    }
  }
  return Outcome::kSaturated;
}

NodeMapping::Outcome NodeMapping::MapFarEnd(const Arc& arc, sparql::Budget& budget) {
  std::vector<rdf::TermId>& far = terms_[arc.to.index];
  const auto keep = [&](rdf::TermId term, rdf::Use) {
    far.push_back(term);
    return budget.Spend() && far.size() <= kWidestMapping;
  };
  for (const rdf::TermId near : terms_[arc.from]) {
    if (!context_.nodes.ForEach({near, arc.predicate, arc.forward}, keep)) return Outcome::kTooWide;
  }
  std::ranges::sort(far);
  far.erase(std::ranges::unique(far).begin(), far.end());
  return far.empty() ? Outcome::kNoSolution : Outcome::kSaturated;
}

// Returns false if no term is left at the arc's near end.
bool NodeMapping::KeepSupported(const Arc& arc, sparql::Budget& budget) {
  const auto is_unsupported = [&](rdf::TermId near) {
    if (arc.to.is_constant() || arc.to.index == arc.from) {
      const rdf::TermId far = arc.to.is_constant() ? constants_[arc.to.index] : near;
      budget.Spend();
      return context_.nodes.UseOf({arc.forward ? near : far, arc.predicate,
                                   arc.forward ? far : near}) == rdf::kUsesNothing;
    }
    // A term with very many arcs is kept unexamined.
    size_t seen = 0;
    return context_.nodes.ForEach(
        {near, arc.predicate, arc.forward}, [&](rdf::TermId far, rdf::Use) {
          return budget.Spend() && !Allows(arc.to.index, far) && ++seen <= kWidestMapping;
        });
  };
  std::erase_if(terms_[arc.from], is_unsupported);
  return !terms_[arc.from].empty();
}

}  // namespace owlpost::matcher
