#include "services/matcher/chains/chain_builder.h"

#include <algorithm>
#include <map>
#include <utility>

namespace owlpost::matcher {
namespace {

using sparql::Expression;
using sparql::Path;
using sparql::Pattern;

constexpr size_t kMostAlternatives = 16;
constexpr size_t kMostHeads = 4096;
constexpr size_t kMostNodesWithWitnesses = 16;

// Appends `more`, so that the nodes of `chain` keep their places.
void Extend(Chain& chain, const Chain& more) {
  chain.nodes.insert(chain.nodes.end(), more.nodes.begin(), more.nodes.end());
  chain.constraints.insert(chain.constraints.end(), more.constraints.begin(),
                           more.constraints.end());
  chain.visible |= more.visible;
}

// Leaving `right` out only weakens the chains, so that is what happens at the cap.
void JoinChains(std::vector<Chain>& left, const std::vector<Chain>& right) {
  if (left.size() * right.size() > kMostAlternatives) return;
  std::vector<Chain> joined;
  for (const Chain& a : left) {
    for (const Chain& b : right) Extend(joined.emplace_back(a), b);
  }
  left = std::move(joined);
}

Node PathNode(const Path& path, Operand from, Operand to, Operand graph) {
  if (path.kind == Path::kLink) return {from, Operand::Const(path.predicate), to, graph};
  if (path.kind == Path::kInverse) return PathNode(path.parts[0], to, from, graph);
  return {from, {}, to, graph, &path};
}

// Leaves out the path at `skipped_path`, if there is one.
Chain ChainOfBgp(const Pattern& bgp, Operand graph, size_t skipped_path = SIZE_MAX) {
  Chain chain;
  if (graph.is_variable()) return chain;  // Such a graph is a stored one, and never news.
  for (const auto& [s, p, o] : bgp.triples) chain.nodes.push_back({s, p, o, graph});
  for (size_t n = 0; n < bgp.paths.size(); ++n) {
    const auto& [s, path, o] = bgp.paths[n];
    if (n != skipped_path) chain.nodes.push_back(PathNode(path, s, o, graph));
  }
  chain.visible = bgp.scope.certain;
  return chain;
}

bool IsChildOf(const Pattern& parent, const Pattern* child) {
  const std::less<const Pattern*> before;
  return !before(child, parent.children.data()) &&
         before(child, parent.children.data() + parent.children.size());
}

}  // namespace

std::vector<Chain> ChainBuilder::RequiredChains() { return Derive(plan_.select.where, {}, {}); }

ChainBuilder::Alternatives ChainBuilder::Derive(const Pattern& pattern, Operand graph,
                                                Trail trail) {
  const Trail below = trail.empty() ? trail : trail.subspan(1);
  switch (pattern.kind) {
    case Pattern::kBgp:
      return {trail.empty() ? ChainOfBgp(pattern, graph) : used_};
    case Pattern::kValues: {
      Chain chain;
      AddValuesConstraints(pattern, chain.constraints);
      return {chain};
    }
    case Pattern::kUnion:
      return below.empty() ? DeriveUnion(pattern, graph) : Derive(*below[0], graph, below);
    case Pattern::kGraph:
      return Derive(pattern.children[0], pattern.graph, below);
    case Pattern::kSubquery:
      return DeriveSubquery(pattern.select[0], graph, below);
    default:
      break;
  }

  // The part on the trail goes first, so that its heads stay at the front.
  Alternatives chains = {Chain()};
  if (!below.empty()) {
    chains = IsChildOf(pattern, below[0]) ? Derive(*below[0], graph, below)
                                          : DeriveWitness(pattern, *below[0], graph, below);
  }
  const bool option_taken =
      pattern.kind == Pattern::kLeftJoin && !below.empty() && below[0] != pattern.children.data();
  const size_t required =
      pattern.kind == Pattern::kJoin || option_taken ? pattern.children.size() : 1;
  for (size_t n = 0; n < required; ++n) {
    const Pattern& child = pattern.children[n];
    if (below.empty() || below[0] != &child) JoinChains(chains, Derive(child, graph, {}));
  }
  if (pattern.kind == Pattern::kFilter || option_taken) {
    for (Chain& chain : chains) {
      for (const Expression& e : pattern.expressions) AddFilterConstraints(e, chain.constraints);
    }
  }
  if (pattern.kind == Pattern::kExtend && pattern.expressions[0].operand.is_constant()) {
    for (Chain& chain : chains) {
      chain.constraints.push_back(
          {Constraint::kSameTerm, pattern.variables[0], {pattern.expressions[0].operand.index}});
    }
  }
  // Entry chains do without, as a live query's plan has EXISTS for parts that need not match.
  if (pattern.kind == Pattern::kFilter && trail_.empty()) {
    for (const Expression& e : pattern.expressions) RequireWitnesses(pattern, e, graph, chains);
  }
  return chains;
}

// Adds the nodes of each EXISTS that must hold, so that the index can key on their constants.
void ChainBuilder::RequireWitnesses(const Pattern& filter, const Expression& condition,
                                    Operand graph, Alternatives& chains) {
  if (condition.kind == Expression::kAnd) {
    for (const Expression& e : condition.arguments) RequireWitnesses(filter, e, graph, chains);
  }
  if (condition.kind != Expression::kExists) return;
  const Alternatives witness = DeriveWitness(filter, condition.pattern[0], graph, {});
  if (witness.size() != 1) return;
  for (Chain& chain : chains) {
    if (chain.nodes.size() + witness[0].nodes.size() <= kMostNodesWithWitnesses)
      Extend(chain, witness[0]);
  }
}

ChainBuilder::Alternatives ChainBuilder::DeriveUnion(const Pattern& pattern, Operand graph) {
  Alternatives chains;
  for (const Pattern& branch : pattern.children) {
    for (Chain& chain : Derive(branch, graph, {})) chains.push_back(std::move(chain));
    if (chains.size() > kMostAlternatives) return {Chain()};
  }
  return chains;
}

ChainBuilder::Alternatives ChainBuilder::DeriveSubquery(const sparql::Select& select, Operand graph,
                                                        Trail trail) {
  // An aggregate with no GROUP BY gives a row even if no solution is behind it.
  if (trail.empty() && select.grouped && select.group_by.empty()) return {Chain()};
  sparql::VariableSet projected;
  for (const Variable variable : select.projection) projected.Add(variable);
  Alternatives chains = Derive(select.where, graph, trail);
  for (Chain& chain : chains) chain.visible &= projected;
  return chains;
}

// An EXISTS shares only the variables that are bound where it stands. The others get new numbers.
ChainBuilder::Alternatives ChainBuilder::DeriveWitness(const Pattern& host, const Pattern& witness,
                                                       Operand graph, Trail trail) {
  sparql::VariableSet shared;
  for (const Pattern& child : host.children) shared |= child.scope.certain;
  std::map<Variable, Variable> renamed;
  const auto rename = [&](Variable& variable) {
    if (shared.Has(variable)) return;
    const auto [it, added] = renamed.try_emplace(variable, next_variable_);
    if (added) NewVariable();
    variable = it->second;
  };
  Alternatives chains = Derive(witness, graph, trail);
  for (Chain& chain : chains) {
    for (Node& node : chain.nodes) {
      for (Operand* end : {&node.s, &node.p, &node.o}) {
        if (end->is_variable()) rename(end->index);
      }
    }
    for (Constraint& constraint : chain.constraints) rename(constraint.variable);
    chain.visible &= shared;
  }
  return chains;
}

std::optional<std::vector<EntryChain>> ChainBuilder::EntryChains() {
  if (!FindUses(plan_.select.where, {})) return std::nullopt;
  return std::exchange(entries_, {});
}

bool ChainBuilder::FindUses(const Pattern& pattern, Operand graph) {
  trail_.push_back(&pattern);
  bool fits = true;
  if (pattern.kind == Pattern::kBgp && !graph.is_variable()) {
    fits =
        pattern.triples.empty() || AddEntries(ChainOfBgp(pattern, graph), pattern.triples.size());
    for (size_t n = 0; n < pattern.paths.size(); ++n) {
      const auto& [s, path, o] = pattern.paths[n];
      fits = fits && SplitPath(path, s, o, graph, {}, pattern, n);
    }
  }
  if (pattern.kind == Pattern::kGraph) graph = pattern.graph;
  const size_t positive = pattern.kind == Pattern::kMinus ? 1 : pattern.children.size();
  for (size_t n = 0; n < positive; ++n) fits = fits && FindUses(pattern.children[n], graph);
  for (const Expression& e : pattern.expressions) fits = fits && FindUses(e, graph);
  for (const sparql::Select& select : pattern.select) fits = fits && FindUses(select.where, graph);
  trail_.pop_back();
  return fits;
}

bool ChainBuilder::FindUses(const Expression& expression, Operand graph) {
  if (expression.kind == Expression::kNot || expression.kind == Expression::kNotExists) return true;
  if (expression.kind == Expression::kExists) return FindUses(expression.pattern[0], graph);
  return std::ranges::all_of(expression.arguments,
                             [&](const Expression& argument) { return FindUses(argument, graph); });
}

bool ChainBuilder::AddEntries(Chain used, size_t heads) {
  used_ = std::move(used);
  for (Chain& chain : Derive(plan_.select.where, {}, trail_)) {
    total_heads_ += heads;
    entries_.push_back({std::move(chain), heads});
  }
  return total_heads_ <= kMostHeads;
}

// Makes an entry for each link of `path`. `around` joins `from` and `to` to the whole path's ends.
bool ChainBuilder::SplitPath(const Path& path, Operand from, Operand to, Operand graph,
                             std::vector<Node> around, const Pattern& bgp, size_t path_index) {
  const auto split = [&](const Path& part, Operand a, Operand b, std::vector<Node> nodes) {
    return SplitPath(part, a, b, graph, std::move(nodes), bgp, path_index);
  };
  switch (path.kind) {
    case Path::kLink:
    case Path::kNegatedSet: {
      const Operand p = path.kind == Path::kLink ? Operand::Const(path.predicate) : NewVariable();
      Chain chain = {.nodes = {{from, p, to, graph}}};
      Extend(chain, {.nodes = std::move(around)});
      Extend(chain, ChainOfBgp(bgp, graph, path_index));
      return AddEntries(std::move(chain), 1);
    }
    case Path::kInverse:
      return split(path.parts[0], to, from, std::move(around));
    case Path::kAlternative:
    case Path::kZeroOrOne:
      return std::ranges::all_of(path.parts,
                                 [&](const Path& part) { return split(part, from, to, around); });
    case Path::kSequence: {
      std::vector<Operand> stops = {from};
      while (stops.size() < path.parts.size()) stops.push_back(NewVariable());
      stops.push_back(to);
      for (size_t used = 0; used < path.parts.size(); ++used) {
        std::vector<Node> nodes = around;
        for (size_t n = 0; n < path.parts.size(); ++n) {
          if (n != used) nodes.push_back(PathNode(path.parts[n], stops[n], stops[n + 1], graph));
        }
        if (!split(path.parts[used], stops[used], stops[used + 1], std::move(nodes))) return false;
      }
      return true;
    }
    default: {
      const Path& repeated = made_paths_.emplace_front(Path{Path::kZeroOrMore, 0, path.parts});
      const Operand before = NewVariable();
      const Operand after = NewVariable();
      around.push_back(PathNode(repeated, from, before, graph));
      around.push_back(PathNode(repeated, after, to, graph));
      return split(path.parts[0], before, after, std::move(around));
    }
  }
}

}  // namespace owlpost::matcher
