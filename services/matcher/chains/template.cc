#include "services/matcher/chains/template.h"

#include <algorithm>
#include <utility>

#include "common/sparql/algebra/scope.h"

namespace owlpost::matcher {
namespace {

// Ordering a chain is quadratic for each of its heads.
constexpr size_t kLongestChain = 200;

bool IsConjunctive(const sparql::Pattern& where) {
  const bool filtered = where.kind == sparql::Pattern::kFilter;
  const sparql::Pattern& inner = filtered ? where.children[0] : where;
  return inner.kind == sparql::Pattern::kBgp && inner.paths.empty() &&
         std::ranges::none_of(where.expressions, sparql::HasExists);
}

}  // namespace

Template::Template(sparql::Plan plan, bool selectivity_order)
    : plan_(std::move(plan)),
      selectivity_order_(selectivity_order),
      conjunctive_(IsConjunctive(plan_.select.where)),
      builder_(plan_) {
  for (Chain& chain : builder_.RequiredChains()) {
    const size_t heads = chain.nodes.size();
    if (!Link(std::move(chain), heads, required_)) {
      required_.clear();
      return;
    }
  }
}

bool Template::Link(Chain chain, size_t heads, std::vector<Linked>& chains) {
  if (chain.nodes.size() > kLongestChain) return false;
  chains.push_back(
      {std::move(chain), static_cast<TriggerId>(triggers_.size()), static_cast<uint32_t>(heads)});
  triggers_.resize(triggers_.size() + heads);
  return true;
}

const std::vector<Template::Linked>* Template::EntryChains() {
  if (conjunctive_) return required_.empty() ? nullptr : &required_;
  if (!std::exchange(tried_entries_, true)) {
    std::optional<std::vector<EntryChain>> found = builder_.EntryChains();
    std::vector<Linked> linked;
    const auto link = [&](EntryChain& e) { return Link(std::move(e.chain), e.heads, linked); };
    if (found && std::ranges::all_of(*found, link)) entries_ = std::move(linked);
  }
  return entries_ ? &*entries_ : nullptr;
}

const Trigger& Template::Compile(const Linked& linked, size_t head) {
  std::unique_ptr<const Trigger>& trigger = triggers_[linked.first + head];
  if (trigger == nullptr) {
    TriggerOptions options = {.whole_query = conjunctive_, .selectivity_order = selectivity_order_};
    if (conjunctive_) options.filters = plan_.select.where.expressions;
    trigger = std::make_unique<Trigger>(CompileTrigger(linked.chain, head, options));
  }
  return *trigger;
}

}  // namespace owlpost::matcher
