#pragma once

#include <vector>

#include "services/reasoner/core/event_groups.h"
#include "services/reasoner/core/reasoner.h"
#include "services/reasoner/core/rules/runner.h"

namespace owlpost::reasoner {

// One event and what follows from it, laid over a closure that does not change.
//
// The rules run first over the closure of the schema, and then over that of the knowledge, where
// the triples found so far need only the rules that join them to others. Rules see a group of equal
// individuals by its head, and their results are spelled out for the other members.
class Overlay {
 public:
  // As Expander::Expand(). The arguments must outlast the searches that follow.
  absl::Status Expand(const Snapshot& snapshot, const rdf::TermScope& terms,
                      absl::Span<const Triple> event, rdf::EventGraph& listed,
                      std::vector<Contradiction>& contradictions);

  const EventGroups& groups() const { return groups_; }

  // Whether the event may not merge `term` with another: it is a class or a property.
  bool IsVocabulary(TermId term) const;

  // As the world of a Runner.
  rdf::Term operator[](TermId id) const { return (*terms_)[id]; }
  bool IsLiteral(TermId id) const { return !IsPrivate(id) && (*terms_)[id].is_literal(); }

  bool Has(const Triple& triple) const {
    const bool secret = HasPrivate(triple);
    return (!secret && listed_->Contains(triple)) ||
           ((secret || mixed_) && hidden_.Contains(triple)) ||
           (MayBeStored(triple) && base_->Has(triple));
  }

  template <typename Visit>
  bool ForEachObject(TermId s, TermId p, const Visit& visit) const {
    const bool secret = IsPrivate(s | p);
    return (secret || Objects(*listed_, s, p, visit)) &&
           (!(secret || mixed_) ||
            Objects(hidden_, s, p, Facts::Unless(p == vocab::kType, visit))) &&
           (rdf::TermScope::IsLocal(s) || base_->ForEachObject(s, p, visit));
  }

  template <typename Visit>
  bool ForEachSubject(TermId p, TermId o, const Visit& visit) const {
    const bool secret = IsPrivate(p | o);
    return (secret || Subjects(*listed_, p, o, visit)) &&
           (!(secret || mixed_) || Subjects(hidden_, p, o, visit)) &&
           (rdf::TermScope::IsLocal(o) || base_->ForEachSubject(p, o, visit));
  }

  template <typename Visit>
  bool ForEachClass(TermId s, const Visit& visit) const {
    return Objects(*listed_, s, vocab::kType, visit) && Objects(hidden_, s, vocab::kType, visit) &&
           (rdf::TermScope::IsLocal(s) || base_->ForEachClass(s, visit));
  }

  template <typename Visit>
  bool ForEachEqualValue(TermId literal, const Visit& visit) const {
    const rdf::Term term = (*terms_)[literal];
    if (!HasOtherSpellings(term)) return true;
    const uint32_t hash = HashOfValue(term);
    const auto check = [&](TermId other) {
      return other == literal || !xsd::SameValue(term, (*terms_)[other]) || visit(other);
    };
    return Objects(values_, hash, vocab::kSameAs, check) && base_->ForEachLiteral(hash, check);
  }

  size_t EstimateSubjects(TermId p, TermId o) const;

  // As Facts::ForEachMention().
  bool ForEachMention(TermId term, rdf::TripleVisitor visit) const;

  // As the sink of a Runner.
  bool Derive(const Triple& triple);
  void Contradict(const Rule& rule, const Frame& frame);

 private:
  template <typename Visit>
  static bool Objects(const rdf::EventGraph& graph, TermId s, TermId p, const Visit& visit) {
    return graph.size() == 0 ||
           graph.WithSubject(s, p, [&](uint32_t at) { return visit(graph[at].o); });
  }

  template <typename Visit>
  static bool Subjects(const rdf::EventGraph& graph, TermId p, TermId o, const Visit& visit) {
    return graph.size() == 0 ||
           graph.WithObject(p, o, [&](uint32_t at) { return visit(graph[at].s); });
  }

  static bool MayBeStored(const Triple& triple) {
    return !rdf::TermScope::IsLocal(triple.s | triple.p | triple.o);
  }
  bool IsStored(const Triple& triple) const {
    return MayBeStored(triple) && base_->Has(base_->Canonical(triple));
  }
  bool IsOverLimit() const;

  void StartPhase(const Facts& base);
  void Assert(const Triple& triple);
  void MarkStored(rdf::EventGraph& graph, uint32_t end) const;
  void JoinWithFacts(const rdf::EventGraph& graph, uint32_t end);
  void Drain(uint32_t next_listed, uint32_t next_hidden);
  bool IsForTheRules(const Triple& triple);
  bool ApplyEquality(const Triple& triple);
  bool Merge(TermId a, TermId b);
  void SpellOut(const Triple& triple);
  void SpellOutForNewcomers(const Triple& triple, TermId head);
  void IndexValue(TermId term);

  const Program* program_ = nullptr;
  const Facts* knowledge_ = nullptr;
  const Facts* base_ = nullptr;  // Of this phase.
  const rdf::TermScope* terms_ = nullptr;
  rdf::EventGraph* listed_ = nullptr;
  std::vector<Contradiction>* contradictions_ = nullptr;
  size_t first_contradiction_ = 0;

  rdf::EventGraph hidden_;  // As those of Facts.
  bool mixed_ = false;
  rdf::EventGraph values_;  // (hash of its value, owl:sameAs, literal)
  EventGroups groups_;
  std::vector<Triple> moved_;  // Scratch for Merge(), like the next.
  std::vector<TermId> newcomers_;
  TermId resource_ = kNoTerm;  // A term that is known to be no literal.
  size_t derivations_ = 0;
};

}  // namespace owlpost::reasoner
