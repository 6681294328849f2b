#pragma once

#include "common/rdf/graph/dataset.h"
#include "common/rdf/graph/event_graph.h"
#include "common/rdf/graph/knowledge.h"
#include "common/rdf/term_scope.h"

namespace owlpost::rdf {

// An expanded event laid over the knowledge. Its default graph is the world W of docs/matching.md;
// its named graphs are the stated ones, vocab::kEventGraph and vocab::kKnowledgeGraph.
// With an empty event, it is the dataset of a one-off query.
//
// It only refers to its arguments, which must outlive it.
class World final : public Dataset {
 public:
  World(const Knowledge& knowledge, const EventGraph& event, const TermScope& terms)
      : knowledge_(knowledge), event_(event), terms_(terms) {}

  const Knowledge& knowledge() const { return knowledge_; }
  const EventGraph& event() const { return event_; }

  // Of the event's triple at this position.
  Use UseAt(uint32_t at) const {
    return event_.is_stored(at) && event_[at].p == vocab::kType ? kUsesKnownType : kUsesNews;
  }

  // The next three are fast paths into the default graph. Unlike Find(), they know nothing of
  // owl:Thing. UseOf() gives kUsesNothing for a triple that is absent; visitors take (TermId, Use).
  Use UseOf(const Triple& triple) const {
    if (const uint32_t at = event_.PositionOf(triple); at != EventGraph::kAbsent) return UseAt(at);
    return knowledge_.closure.Contains(triple) ? kUsesStored : kUsesNothing;
  }

  template <typename Visit>
  bool ForEachObject(TermId s, TermId p, Visit&& visit) const {
    bool restated = false;
    const auto in_event = [&](uint32_t at) {
      restated |= event_.is_stored(at);
      return visit(event_[at].o, UseAt(at));
    };
    const auto in_store = [&](TermId o) {
      return (restated && event_.Contains({s, p, o})) || visit(o, kUsesStored);
    };
    return event_.WithSubject(s, p, in_event) &&
           (TermScope::IsLocal(s) || knowledge_.closure.ForEachObject(s, p, in_store));
  }

  template <typename Visit>
  bool ForEachSubject(TermId p, TermId o, Visit&& visit) const {
    bool restated = false;
    const auto in_event = [&](uint32_t at) {
      restated |= event_.is_stored(at);
      return visit(event_[at].s, UseAt(at));
    };
    const auto in_store = [&](TermId s) {
      return (restated && event_.Contains({s, p, o})) || visit(s, kUsesStored);
    };
    return event_.WithObject(p, o, in_event) &&
           (TermScope::IsLocal(o) || knowledge_.closure.ForEachSubject(p, o, in_store));
  }

  bool Find(TermId graph, const Triple& pattern, Visitor visit) const override;
  size_t Estimate(TermId graph, const Triple& pattern) const override;
  bool ForEachNamedGraph(absl::FunctionRef<bool(TermId)> visit) const override;
  bool ForEachNamedGraphWith(const Triple& pattern,
                             absl::FunctionRef<bool(TermId)> visit) const override;
  bool HasNamedGraph(TermId graph) const override;

 private:
  bool FindListed(TermId graph, const Triple& pattern, Visitor visit) const;

  // Answers `?x a owl:Thing`, which holds of every subject and object of an assertion.
  bool FindThings(TermId graph, TermId only, Visitor visit) const;
  bool IsMentioned(TermId graph, TermId term) const;

  const Knowledge& knowledge_;
  const EventGraph& event_;
  const TermScope& terms_;
};

}  // namespace owlpost::rdf
