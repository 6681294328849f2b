#include "services/matcher/index/routes.h"

#include "absl/hash/hash.h"
#include "common/rdf/vocabulary.h"
#include "services/matcher/index/typed_statement.h"

namespace owlpost::matcher {
namespace {

// Seeded, unlike Mix(), because equal names are taken for equal routes.
uint64_t NameWith(uint64_t name, uint64_t a, uint64_t b) { return absl::HashOf(name, a, b); }

uint64_t NamePath(const sparql::Path& path, const rdf::TermId* constants) {
  if (path.kind == sparql::Path::kLink) return constants[path.predicate];
  uint64_t name = path.kind;
  for (const sparql::Path& part : path.parts)
    name = NameWith(name, path.kind, NamePath(part, constants));
  return name;
}

// Routes are walked in the world, which holds all that any graph does, except for a few kinds of
// statement in RDF's and OWL's own words that only a stored graph lists.
bool IsWithinWorld(const Node& node, const rdf::TermId* constants) {
  if (!node.graph.is_constant()) return true;
  const rdf::TermId graph = constants[node.graph.index];
  return graph == rdf::vocab::kEventGraph || graph == rdf::vocab::kKnowledgeGraph ||
         (node.path == nullptr && constants[node.p.index] >= rdf::vocab::kEnd);
}

void TakeConstants(sparql::Path& path, const rdf::TermId* constants,
                   std::vector<rdf::TermId>& own) {
  if (path.kind == sparql::Path::kLink) {
    own.push_back(constants[path.predicate]);
    path.predicate = own.size() - 1;
  }
  for (sparql::Path& part : path.parts) TakeConstants(part, constants, own);
}

}  // namespace

Routes::Names Routes::NameReaches(const Trigger& trigger, const rdf::TermId* constants) {
  Names names = {1, 2, 3};
  for (size_t n = Reach::kRoots; n < trigger.reaches.size(); ++n) {
    const Reach& reach = trigger.reaches[n];
    const Node& node = *reach.node;
    const uint64_t step = node.path ? NamePath(*node.path, constants) : constants[node.p.index];
    const bool followable =
        names[reach.from] != 0 && !AsksForThing(node, constants) && IsWithinWorld(node, constants);
    names.push_back(followable ? NameWith(names[reach.from], reach.forward ? 1 : 0, step) : 0);
  }
  return names;
}

RouteId Routes::Intern(const Trigger& trigger, size_t reach, const rdf::TermId* constants) {
  if (reach < Reach::kRoots) return reach;
  const uint64_t name = NameReaches(trigger, constants)[reach];
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;

  const Reach& last = trigger.reaches[reach];
  Route route = {Intern(trigger, last.from, constants), last.forward};
  if (last.node->path == nullptr) {
    route.predicate = constants[last.node->p.index];
  } else {
    TakeConstants(route.path.emplace(*last.node->path), constants, route.path_constants);
  }
  routes_.push_back(std::move(route));
  return by_name_[name] = routes_.size() - 1;
}

}  // namespace owlpost::matcher
