#pragma once

#include <cstddef>
#include <forward_list>
#include <optional>
#include <span>
#include <vector>

#include "services/matcher/chains/chain.h"

namespace owlpost::matcher {

// A chain whose first `heads` nodes can each be matched by a triple of the event.
struct EntryChain {
  Chain chain;
  size_t heads = 0;
};

// Turns a WHERE clause into chains. They point into the plan and into this object.
class ChainBuilder {
 public:
  explicit ChainBuilder(const sparql::Plan& plan)
      : plan_(plan), next_variable_(plan.variable_names.size()) {}

  // Every solution satisfies one of these: UNION splits, and optional parts are left out.
  std::vector<Chain> RequiredChains();

  // Wherever a solution uses a triple, in an OPTIONAL, an EXISTS or a path too, that triple matches
  // a head of one of these, and the solution satisfies the rest of that chain. Returns nullopt for
  // a query with too many such places.
  std::optional<std::vector<EntryChain>> EntryChains();

  // The plan's variables, and those that the chains added.
  size_t variable_count() const { return next_variable_; }

 private:
  using Alternatives = std::vector<Chain>;

  // The way from a pattern down to the basic graph pattern in which a triple is being used. Its
  // first element is the pattern itself. It is empty if the use lies elsewhere.
  using Trail = std::span<const sparql::Pattern* const>;

  Alternatives Derive(const sparql::Pattern& pattern, Operand graph, Trail trail);
  Alternatives DeriveUnion(const sparql::Pattern& pattern, Operand graph);
  Alternatives DeriveSubquery(const sparql::Select& select, Operand graph, Trail trail);
  Alternatives DeriveWitness(const sparql::Pattern& host, const sparql::Pattern& witness,
                             Operand graph, Trail trail);
  void RequireWitnesses(const sparql::Pattern& filter, const sparql::Expression& condition,
                        Operand graph, Alternatives& chains);

  bool FindUses(const sparql::Pattern& pattern, Operand graph);
  bool FindUses(const sparql::Expression& expression, Operand graph);
  bool AddEntries(Chain used, size_t heads);
  bool SplitPath(const sparql::Path& path, Operand from, Operand to, Operand graph,
                 std::vector<Node> around, const sparql::Pattern& bgp, size_t path_index);
  Operand NewVariable() { return Operand::Var(next_variable_++); }

  const sparql::Plan& plan_;
  Variable next_variable_;
  std::forward_list<sparql::Path> made_paths_;

  // While EntryChains() runs.
  std::vector<const sparql::Pattern*> trail_;
  std::vector<EntryChain> entries_;
  Chain used_;
  size_t total_heads_ = 0;
};

}  // namespace owlpost::matcher
