#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "services/matcher/chains/chain_builder.h"
#include "services/matcher/chains/trigger.h"

namespace owlpost::matcher {

using TriggerId = uint16_t;

// What subscriptions that differ only in their constants share: one plan, its chains, and a trigger
// for each node of each chain. Triggers are compiled when a subscription first needs them.
class Template {
 public:
  // A chain, whose node n is the head of trigger `first + n`.
  struct Linked {
    Chain chain;
    TriggerId first = 0;
    uint32_t heads = 0;
  };

  Template(sparql::Plan plan, bool selectivity_order);
  Template(const Template&) = delete;
  Template& operator=(const Template&) = delete;

  const sparql::Plan& plan() const { return plan_; }

  // Whether the WHERE clause is only triple patterns and filters, so that a join answers it.
  bool is_conjunctive() const { return conjunctive_; }

  // The cells that a trigger's row needs.
  size_t width() const { return builder_.variable_count(); }

  // See ChainBuilder. Each is empty, or null, for a query that is too large to index in that way.
  const std::vector<Linked>& required_chains() const { return required_; }
  const std::vector<Linked>* EntryChains();

  const Trigger& Compile(const Linked& linked, size_t head);
  const Trigger& trigger(TriggerId id) const { return *triggers_[id]; }

  size_t subscriptions = 0;

 private:
  bool Link(Chain chain, size_t heads, std::vector<Linked>& chains);

  const sparql::Plan plan_;
  const bool selectivity_order_;
  bool conjunctive_ = false;
  bool tried_entries_ = false;
  std::vector<std::unique_ptr<const Trigger>> triggers_;
  std::vector<Linked> required_;
  std::optional<std::vector<Linked>> entries_;
  ChainBuilder builder_;
};

}  // namespace owlpost::matcher
