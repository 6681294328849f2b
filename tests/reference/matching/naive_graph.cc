// Triple patterns and paths.

#include <algorithm>
#include <map>

#include "common/rdf/vocabulary.h"
#include "tests/reference/matching/naive_algebra.h"

namespace owlpost::reference {
namespace {

namespace vocab = rdf::vocab;
using sparql::Path;
using Edges = std::vector<std::pair<rdf::Triple, Evidence>>;

constexpr Evidence kStored = {.outside_event = true};

std::set<rdf::Triple> Things(const std::set<rdf::Triple>& triples, const rdf::TermScope& terms) {
  std::set<rdf::Triple> things;
  for (const rdf::Triple& t : triples) {
    if (vocab::IsAxiom(t) || t.p == vocab::kFirst || t.p == vocab::kRest) continue;
    things.insert({t.s, vocab::kType, vocab::kThing});
    if (t.p == vocab::kType || terms[t.o].is_literal()) continue;
    things.insert({t.o, vocab::kType, vocab::kThing});
  }
  return things;
}

Edges EdgesOf(rdf::TermId graph, const Situation& situation) {
  const auto evidence = [&](const rdf::Triple& t) {
    if (!situation.expanded.contains(t)) return kStored;
    return Evidence{.news = t.p != vocab::kType || !situation.known.contains(t), .in_event = true};
  };
  Edges edges;
  if (graph == rdf::kNoTerm) {
    for (const rdf::Triple& t : situation.world) edges.emplace_back(t, evidence(t));
  } else if (graph == vocab::kEventGraph) {
    for (const rdf::Triple& t : situation.expanded) edges.emplace_back(t, evidence(t));
  } else if (graph == vocab::kKnowledgeGraph) {
    for (const rdf::Triple& t : situation.known) edges.emplace_back(t, Evidence());
  } else {
    for (const rdf::Quad& quad : situation.stated) {
      if (quad.graph == graph) edges.emplace_back(quad.triple, Evidence());
    }
  }
  return edges;
}

Edges Compose(const Edges& first, const Edges& second) {
  Edges composed;
  for (const auto& [a, a_evidence] : first) {
    for (const auto& [b, b_evidence] : second) {
      if (a.o == b.s) composed.push_back({{a.s, rdf::kNoTerm, b.o}, a_evidence + b_evidence});
    }
  }
  return composed;
}

Edges WithoutRepeats(Edges edges) {
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

// ?, * and +, which give each pair of ends once.
Edges Repeat(Path::Kind kind, const Edges& once, const std::set<rdf::TermId>& nodes) {
  const Edges step = WithoutRepeats(once);
  Edges routes = step;
  for (size_t before = 0; kind != Path::kZeroOrOne && routes.size() > before;) {
    before = routes.size();
    Edges longer = Compose(routes, step);
    longer.insert(longer.end(), step.begin(), step.end());
    routes = WithoutRepeats(std::move(longer));
  }
  if (kind != Path::kOneOrMore) {
    for (const rdf::TermId node : nodes) routes.push_back({{node, rdf::kNoTerm, node}, {}});
  }
  std::map<rdf::Triple, Evidence> best;
  for (const auto& [ends, evidence] : routes) {
    Evidence& kept = best.try_emplace(ends, evidence).first->second;
    kept = Evidence::Better(kept, evidence);
  }
  return {best.begin(), best.end()};
}

}  // namespace

NaiveAlgebra::Facts NaiveAlgebra::FactsOf(rdf::TermId graph) const {
  return EdgesOf(graph, situation_);
}

NaiveAlgebra::Facts NaiveAlgebra::ThingsOf(rdf::TermId graph) const {
  return EdgesOf(graph, {Things(situation_.world, terms_), Things(situation_.expanded, terms_),
                         Things(situation_.known, terms_), situation_.stated});
}

NaiveAlgebra::Facts NaiveAlgebra::Routes(const Path& path, const Facts& graph,
                                         const std::set<rdf::TermId>& nodes) {
  const auto names = [&](const Path& link, rdf::TermId p) {
    return constants_[link.predicate] == p;
  };
  Facts routes;
  switch (path.kind) {
    case Path::kLink:
    case Path::kNegatedSet:
      for (const auto& [t, evidence] : graph) {
        const auto excludes = [&, p = t.p](const Path& link) { return names(link, p); };
        if (path.kind == Path::kLink ? names(path, t.p)
                                     : std::ranges::none_of(path.parts, excludes)) {
          routes.push_back({{t.s, rdf::kNoTerm, t.o}, evidence});
        }
      }
      return routes;
    case Path::kInverse:
      routes = Routes(path.parts[0], graph, nodes);
      for (auto& [ends, evidence] : routes) std::swap(ends.s, ends.o);
      return routes;
    case Path::kSequence:
      routes = Routes(path.parts[0], graph, nodes);
      for (size_t n = 1; n < path.parts.size(); ++n) {
        routes = Compose(routes, Routes(path.parts[n], graph, nodes));
      }
      return routes;
    case Path::kAlternative:
      for (const Path& part : path.parts) {
        for (const Fact& route : Routes(part, graph, nodes)) routes.push_back(route);
      }
      return routes;
    default:
      return Repeat(path.kind, Routes(path.parts[0], graph, nodes), nodes);
  }
}

Solutions NaiveAlgebra::Bind(const sparql::TriplePattern& pattern, const Facts& facts,
                             const Row& outer) const {
  Solutions solutions;
  Row row;
  const auto unify = [&](sparql::Operand operand, rdf::TermId term) {
    if (operand.is_variable() && row[operand.index] == rdf::kNoTerm) row[operand.index] = term;
    return TermOf(operand, row) == term;
  };
  for (const auto& [t, evidence] : facts) {
    row = outer;
    if (unify(pattern.p, t.p) && unify(pattern.s, t.s) && unify(pattern.o, t.o)) {
      solutions.push_back({row, evidence});
    }
  }
  return solutions;
}

Solutions NaiveAlgebra::Bgp(const sparql::Pattern& bgp, const Place& place) {
  const Facts graph = FactsOf(place.graph);
  Solutions solutions = {{place.outer}};
  for (const sparql::TriplePattern& pattern : bgp.triples) {
    const Row none(place.outer.size());
    const bool names_thing =
        TermOf(pattern.p, none) == vocab::kType && TermOf(pattern.o, none) == vocab::kThing;
    solutions =
        Join(solutions, Bind(pattern, names_thing ? ThingsOf(place.graph) : graph, place.outer));
  }
  for (const auto& [s, path, o] : bgp.paths) {
    // A path of no steps stays at any node of the graph, or at a term that the pattern names.
    std::set<rdf::TermId> nodes = {TermOf(s, place.outer), TermOf(o, place.outer)};
    nodes.erase(rdf::kNoTerm);
    for (const auto& [t, evidence] : graph) nodes.insert({t.s, t.o});
    solutions = Join(solutions, Bind({s, {}, o}, Routes(path, graph, nodes), place.outer));
  }
  return solutions;
}

}  // namespace owlpost::reference
