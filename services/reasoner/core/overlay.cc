#include "services/reasoner/core/overlay.h"

#include "common/base/strings.h"
#include "services/reasoner/core/contradictions.h"

namespace owlpost::reasoner {
namespace {

// Bounds the time, where a few triples are derived in very many ways.
constexpr size_t kMostDerivations = 50 * kMostExpandedTriples;

bool HoldsNoMore(const Facts& knowledge, const Facts& schema) {
  return knowledge.closure.triples.size() == schema.closure.triples.size() &&
         knowledge.hidden.size() == schema.hidden.size() && knowledge.closure.aliases.empty();
}

}  // namespace

absl::Status Overlay::Expand(const Snapshot& snapshot, const rdf::TermScope& terms,
                             absl::Span<const Triple> event, rdf::EventGraph& listed,
                             std::vector<Contradiction>& contradictions) {
  program_ = snapshot.schema->program.get();
  knowledge_ = snapshot.facts.get();
  terms_ = &terms;
  listed_ = &listed;
  contradictions_ = &contradictions;
  first_contradiction_ = contradictions.size();
  listed.Clear();
  if (hidden_.size() != 0) hidden_.Clear();
  if (values_.size() != 0) values_.Clear();
  mixed_ = false;
  resource_ = kNoTerm;
  derivations_ = 0;

  StartPhase(snapshot.schema->facts);
  for (const Triple& triple : event) Assert(triple);
  const uint32_t stated = listed.size();
  Drain(0, 0);
  if (HoldsNoMore(*knowledge_, *base_)) {
    if (!knowledge_->closure.triples.empty()) MarkStored(listed, stated);
  } else {
    StartPhase(*knowledge_);
    const uint32_t old_listed = listed.size(), old_hidden = hidden_.size();
    MarkStored(listed, old_listed);
    MarkStored(hidden_, old_hidden);
    JoinWithFacts(listed, old_listed);
    JoinWithFacts(hidden_, old_hidden);
    Drain(old_listed, old_hidden);
  }
  if (!IsOverLimit()) return absl::OkStatus();
  listed.Clear();
  return absl::ResourceExhaustedError(Cat(
      "the event implies over ", kMostExpandedTriples, " triples, or takes over ", kMostDerivations,
      " steps to expand; publish it in smaller parts, or load it as knowledge"));
}

void Overlay::StartPhase(const Facts& base) {
  base_ = &base;
  groups_.Reset(base);
}

inline bool Overlay::IsOverLimit() const {
  return listed_->size() + hidden_.size() > kMostExpandedTriples || derivations_ > kMostDerivations;
}

inline void Overlay::Assert(const Triple& triple) {
  if (triple.p == vocab::kSameAs && triple.s == triple.o) return;
  const Triple asserted = program_->AsAsserted(triple, *this);
  if (IsPrivate(asserted.p)) {
    listed_->Add(triple);
    hidden_.Add(asserted);
  } else {
    listed_->Add(asserted);
  }
}

void Overlay::MarkStored(rdf::EventGraph& graph, uint32_t end) const {
  for (uint32_t at = 0; at < end; ++at) {
    if (IsStored(graph[at])) graph.MarkStored(at);
  }
}

void Overlay::JoinWithFacts(const rdf::EventGraph& graph, uint32_t end) {
  const Runner runner(*program_, *this);
  for (uint32_t at = 0; at < end && !IsOverLimit(); ++at) {
    const Triple triple = graph[at];
    if (!graph.is_stored(at) && IsForTheRules(triple)) runner.FireJoins(triple, *this);
  }
}

void Overlay::Drain(uint32_t next_listed, uint32_t next_hidden) {
  const Runner runner(*program_, *this);
  while ((next_listed < listed_->size() || next_hidden < hidden_.size()) && !IsOverLimit()) {
    const Triple triple =
        next_listed < listed_->size() ? (*listed_)[next_listed++] : hidden_[next_hidden++];
    if (program_->IsSearchedByValue(triple.p)) [[unlikely]]
      IndexValue(triple.o);
    if (IsForTheRules(triple)) runner.Fire(triple, *this);
  }
}

bool Overlay::Derive(const Triple& triple) {
  ++derivations_;
  if ((triple.p == vocab::kSameAs && triple.s == triple.o) || IsStored(triple)) return true;
  if (HasPrivate(triple) || (triple.s != resource_ && (*terms_)[triple.s].is_literal())) {
    mixed_ |= LooksPublic(triple);
    hidden_.Add(triple);
  } else {
    resource_ = triple.s;
    listed_->Add(triple);
  }
  return !IsOverLimit();
}

void Overlay::Contradict(const Rule& rule, const Frame& frame) {
  NoteContradiction(
      *program_, rule, frame, [&](TermId id) { return (*terms_)[id]; }, first_contradiction_,
      *contradictions_);
}

void Overlay::IndexValue(TermId term) {
  if (IsPrivate(term) || !HasOtherSpellings((*terms_)[term])) return;
  values_.Add({HashOfValue((*terms_)[term]), vocab::kSameAs, term});
}

inline bool Overlay::IsForTheRules(const Triple& triple) {
  return (triple.p != vocab::kSameAs && !groups_.any()) || ApplyEquality(triple);
}

// eq-sym, eq-trans, eq-rep-s, eq-rep-p and eq-rep-o. Returns whether `triple` is over heads.
bool Overlay::ApplyEquality(const Triple& triple) {
  if (triple.p == vocab::kSameAs && program_->has_equality() && Merge(triple.s, triple.o))
    return false;
  if (IsSchemaTriple(triple)) return true;
  if (const Triple canonical = groups_.Canonical(triple); canonical != triple) {
    Derive(canonical);
    return false;
  }
  SpellOut(triple);
  base_->ForEachRenaming(program_->AsStated(triple), [&](const Triple& renamed) {
    if ((*terms_)[renamed.p].is_iri()) Derive(program_->AsAsserted(renamed, *this));
  });
  return true;
}

void Overlay::SpellOut(const Triple& triple) {
  const bool fixed_object = IsMembership(triple.p) || groups_.IsAlone(triple.o);
  if (HasPrivate(triple) || (fixed_object && groups_.IsAlone(triple.s))) return;
  groups_.ForEachMember(triple.s, [&](TermId s) {
    const auto derive = [&](TermId o) { return Derive({s, triple.p, o}); };
    return fixed_object ? derive(triple.o) : groups_.ForEachMember(triple.o, derive);
  });
}

// The older members have the triple already, or will when its turn comes.
void Overlay::SpellOutForNewcomers(const Triple& triple, TermId head) {
  if (HasPrivate(triple)) return;
  for (const TermId newcomer : newcomers_) {
    const auto from_newcomer = [&](TermId o) { return Derive({newcomer, triple.p, o}); };
    const auto to_newcomer = [&](TermId s) { return Derive({s, triple.p, newcomer}); };
    if (IsOverLimit()) return;
    if (IsMembership(triple.p)) {
      from_newcomer(triple.o);
      continue;
    }
    if (triple.s == head) groups_.ForEachMember(triple.o, from_newcomer);
    if (triple.o == head) groups_.ForEachMember(triple.s, to_newcomer);
  }
}

bool Overlay::IsVocabulary(TermId term) const {
  const auto none = [](uint32_t) { return false; };
  if (!listed_->WithObject(vocab::kType, term, none) || !listed_->Find({.p = term}, none))
    return true;
  if (rdf::TermScope::IsLocal(term)) return false;
  const rdf::Closure& stored = knowledge_->closure;
  const TermId representative = stored.Representative(term);
  return program_->IsVocabulary(term) || program_->IsVocabulary(representative) ||
         stored.HasPredicate(term) || stored.triples.Estimate({.p = vocab::kType, .o = term}) != 0;
}

// Returns false if the two are not individuals.
bool Overlay::Merge(TermId a, TermId b) {
  if (IsPrivate(a | b) || IsLiteral(a) || IsLiteral(b)) return false;
  TermId kept = groups_.HeadOf(a), lost = groups_.HeadOf(b);
  if (kept == lost || IsVocabulary(a) || IsVocabulary(b)) return true;
  // The triples of the lost head go through the rules again, so it should be the one with fewer.
  if (rdf::TermScope::IsLocal(kept) != rdf::TermScope::IsLocal(lost) ? rdf::TermScope::IsLocal(kept)
                                                                     : groups_.IsAlone(kept)) {
    std::swap(kept, lost);
  }
  moved_.clear();
  for (const TermId head : {kept, lost}) {
    ForEachMention(head, [&](const Triple& triple) {
      const bool pair =
          triple.p == vocab::kSameAs && groups_.HeadOf(triple.s) == groups_.HeadOf(triple.o);
      if (!pair && !IsSchemaTriple(triple) && groups_.Canonical(triple) == triple)
        moved_.push_back(triple);
      return ++derivations_ <= kMostDerivations;
    });
  }
  newcomers_.clear();
  groups_.ForEachMember(lost, [&](TermId newcomer) {
    newcomers_.push_back(newcomer);
    return groups_.ForEachMember(kept, [&](TermId old) {
      return Derive({old, vocab::kSameAs, newcomer}) && Derive({newcomer, vocab::kSameAs, old});
    });
  });
  groups_.Join(kept, lost);
  for (const Triple& triple : moved_) {
    if (const Triple canonical = groups_.Canonical(triple); canonical != triple) {
      Derive(canonical);
    } else if (triple.p != vocab::kSameAs || IsLiteral(triple.o)) {
      SpellOutForNewcomers(triple, kept);
    }
  }
  Runner(*program_, *this).Fire({kept, vocab::kSameAs, kept}, *this);
  return true;
}

size_t Overlay::EstimateSubjects(TermId p, TermId o) const {
  constexpr size_t kWorthCounting = 16;
  size_t count = 0;
  listed_->WithObject(p, o, [&](uint32_t) { return ++count < kWorthCounting; });
  return count + base_->EstimateSubjects(p, o);
}

bool Overlay::ForEachMention(TermId term, rdf::TripleVisitor visit) const {
  for (const rdf::EventGraph* graph : {static_cast<const rdf::EventGraph*>(listed_), &hidden_}) {
    const auto any = [&](uint32_t at) { return visit((*graph)[at]); };
    const auto as_object = [&](uint32_t at) { return IsMembership((*graph)[at].p) || any(at); };
    if (!graph->Find({.s = term}, any) || !graph->WithSubject(term, vocab::kInternalType, any) ||
        !graph->Find({.o = term}, as_object)) {
      return false;
    }
  }
  return rdf::TermScope::IsLocal(term) || base_->ForEachMention(term, visit);
}

void PrefetchFacts(const Snapshot& snapshot, absl::Span<const TermId> terms) {
  // No search depends on another, so the processor waits for many of them at once.
  const rdf::Graph& triples = snapshot.knowledge.closure.triples;
  for (const TermId term : terms) {
    [[maybe_unused]] const volatile bool found = triples.Contains({term, vocab::kType, kNoTerm});
  }
}

struct Expander::State : Overlay {};

Expander::Expander() : state_(std::make_unique<State>()) {}
Expander::~Expander() = default;

absl::Status Expander::Expand(const Snapshot& snapshot, const rdf::TermScope& terms,
                              absl::Span<const rdf::Triple> event, rdf::EventGraph& expanded,
                              std::vector<Contradiction>& contradictions) {
  return state_->Expand(snapshot, terms, event, expanded, contradictions);
}

}  // namespace owlpost::reasoner
