#include "common/rdf/graph/world.h"

#include "absl/container/flat_hash_set.h"

namespace owlpost::rdf {
namespace {

bool IsStatedGraph(TermId graph) {
  return graph != kNoTerm && graph != vocab::kEventGraph && graph != vocab::kKnowledgeGraph;
}

bool AsksForThings(const Triple& pattern) {
  return pattern.p == vocab::kType && pattern.o == vocab::kThing;
}

bool IsAssertion(const Triple& triple) {
  return !vocab::IsAxiom(triple) && triple.p != vocab::kFirst && triple.p != vocab::kRest;
}

}  // namespace

bool World::Find(TermId graph, const Triple& pattern, Visitor visit) const {
  if (IsStatedGraph(graph)) {
    return knowledge_.stated.Find(graph, pattern,
                                  [&](const Triple& found) { return visit(found, kUsesNothing); });
  }
  if (AsksForThings(pattern)) return FindThings(graph, pattern.s, visit);
  if (graph == kNoTerm && pattern.p != kNoTerm &&
      (pattern.s == kNoTerm) != (pattern.o == kNoTerm)) {
    const TermId s = pattern.s, p = pattern.p, o = pattern.o;
    return o == kNoTerm
               ? ForEachObject(s, p,
                               [&](TermId found, Use use) { return visit({s, p, found}, use); })
               : ForEachSubject(p, o,
                                [&](TermId found, Use use) { return visit({found, p, o}, use); });
  }
  return FindListed(graph, pattern, visit);
}

bool World::FindListed(TermId graph, const Triple& pattern, Visitor visit) const {
  bool restated = false;
  const auto in_event = [&](uint32_t at) {
    restated |= event_.is_stored(at);
    return visit(event_[at], UseAt(at));
  };
  const auto in_store = [&](const Triple& found) {
    return (restated && event_.Contains(found)) ||
           visit(found, graph == kNoTerm ? kUsesStored : kUsesNothing);
  };
  return (graph == vocab::kKnowledgeGraph || event_.Find(pattern, in_event)) &&
         (graph == vocab::kEventGraph || knowledge_.closure.Find(pattern, in_store));
}

bool World::IsMentioned(TermId graph, TermId term) const {
  const auto not_as_subject = [](const Triple& found, Use) { return !IsAssertion(found); };
  const auto not_as_object = [](const Triple& found, Use) {
    return !IsAssertion(found) || found.p == vocab::kType;
  };
  return !terms_[term].is_literal() &&
         !(FindListed(graph, {.s = term}, not_as_subject) &&
           FindListed(graph, {.o = term}, not_as_object) &&
           FindListed(graph, {term, vocab::kInternalType}, not_as_subject));
}

bool World::FindThings(TermId graph, TermId only, Visitor visit) const {
  const auto offer = [&](TermId term) {
    const bool known = IsMentioned(vocab::kKnowledgeGraph, term);
    const Triple triple = {term, vocab::kType, vocab::kThing};
    if (graph != vocab::kKnowledgeGraph && IsMentioned(vocab::kEventGraph, term)) {
      return visit(triple, known ? kUsesKnownType : kUsesNews);
    }
    return !known || graph == vocab::kEventGraph ||
           visit(triple, graph == kNoTerm ? kUsesStored : kUsesNothing);
  };
  if (only != kNoTerm) return offer(only);
  absl::flat_hash_set<TermId> seen;
  const auto offer_ends = [&](const Triple& found, Use) {
    return (!seen.insert(found.s).second || offer(found.s)) &&
           (!seen.insert(found.o).second || offer(found.o));
  };
  return FindListed(graph, {}, offer_ends) &&
         FindListed(graph, {.p = vocab::kInternalType}, offer_ends);
}

size_t World::Estimate(TermId graph, const Triple& pattern) const {
  if (IsStatedGraph(graph)) return knowledge_.stated.Estimate(graph, pattern);
  const Triple asked = AsksForThings(pattern) ? Triple{.s = pattern.s} : pattern;
  constexpr size_t kWorthCounting = 32;
  size_t count = 0;
  if (graph != vocab::kKnowledgeGraph &&
      !event_.Find(asked, [&](uint32_t) { return ++count < kWorthCounting; })) {
    count += event_.size() / 4;
  }
  return count + (graph == vocab::kEventGraph ? 0 : knowledge_.closure.Estimate(asked));
}

bool World::ForEachNamedGraph(absl::FunctionRef<bool(TermId)> visit) const {
  return knowledge_.stated.ForEachGraph(
      [&](TermId graph) { return !IsStatedGraph(graph) || visit(graph); });
}

bool World::ForEachNamedGraphWith(const Triple& pattern,
                                  absl::FunctionRef<bool(TermId)> visit) const {
  return knowledge_.stated.FindInAllGraphs(
      pattern, [&](const Quad& quad) { return !IsStatedGraph(quad.graph) || visit(quad.graph); });
}

bool World::HasNamedGraph(TermId graph) const {
  return !IsStatedGraph(graph) || knowledge_.stated.HasGraph(graph);
}

}  // namespace owlpost::rdf
