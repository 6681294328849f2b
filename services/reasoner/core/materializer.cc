#include "services/reasoner/core/materializer.h"

#include <algorithm>

#include "services/reasoner/core/contradictions.h"
#include "services/reasoner/core/doubt.h"

namespace owlpost::reasoner {

Materializer::Materializer(std::shared_ptr<const Program> program, absl::Span<const Triple> axioms,
                           const rdf::QuadSet& stated)
    : program_(std::move(program)),
      stated_(stated),
      store_(program_->ontology().dictionary),
      runner_(*program_, store_) {
  // All go in before any rule runs, so that a rule that derives one of them derives nothing new.
  for (const Triple& axiom : axioms) store_.Insert(axiom);
  for (const Triple& axiom : axioms) {
    if (store_.Canonical(axiom) != axiom) continue;  // A merge has fired it under its new names.
    if (const Triple asserted = program_->AsAsserted(axiom, store_); asserted != axiom) {
      pending_.push_back(asserted);
    }
    Fire(axiom);
    Drain();
  }
  for (const Triple& seed : program_->seeds()) {
    store_.IndexValue(seed.s);
    pending_.push_back(seed);
  }
  Drain();
  schema_ =
      std::make_shared<const CompiledSchema>(CompiledSchema{program_, store_.LastingSnapshot()});
  store_.closure.aliases.Find({}, [&](const Triple& alias) {
    if (alias.s != alias.o) renamed_.Insert(alias);
    return true;
  });
}

void Materializer::Add(const Triple& stated) {
  pending_.push_back(program_->AsAsserted(stated, store_));
  Drain();
}

bool Materializer::Derive(const Triple& triple) {
  if (IsLogicalAxiom(triple) && !HasPrivate(triple) && !store_.IsLiteral(triple.s) &&
      !store_.Has(store_.Canonical(triple))) [[unlikely]] {
    derived_axioms_.push_back(triple);
  }
  pending_.push_back(triple);
  return true;
}

void Materializer::Contradict(const Rule& rule, const Frame& frame) {
  if (!reports_) return;
  NoteContradiction(
      *program_, rule, frame, [&](TermId id) { return store_[id]; }, 0, contradictions_);
}

// A triple enters the store as it fires, so each use of a rule is found once, by its last premise.
void Materializer::Drain() {
  while (!pending_.empty()) {
    const Triple written = pending_.back();
    pending_.pop_back();
    const Triple triple = store_.Canonical(written);
    const bool equality = triple.p == vocab::kSameAs && program_->has_equality() &&
                          !HasPrivate(triple) && !store_.IsLiteral(triple.s) &&
                          !store_.IsLiteral(triple.o);
    if (written.p == vocab::kSameAs && written.s == written.o) continue;
    if ((equality || triple != written) && IsGivenAsWritten(written)) renamed_.Insert(written);
    if (equality) {
      if (triple.s != triple.o) Merge(triple.s, triple.o);
    } else if (store_.Insert(triple)) {
      Fire(triple);
    }
  }
}

void Materializer::Fire(const Triple& triple) {
  if (program_->IsSearchedByValue(triple.p)) store_.IndexValue(triple.o);
  if (!store_.closure.aliases.empty()) Rename(triple);
  runner_.Fire(triple, *this);
}

void Materializer::Rename(const Triple& triple) {
  store_.ForEachRenaming(program_->AsStated(triple), [&](const Triple& renamed) {
    if (store_[renamed.p].is_iri()) Derive(program_->AsAsserted(renamed, store_));
  });
}

std::vector<TermId> Materializer::MembersOf(TermId representative) const {
  std::vector<TermId> members;
  store_.ForEachMember(representative, [&](TermId member) {
    members.push_back(member);
    return true;
  });
  return members;
}

void Materializer::Merge(TermId a, TermId b) {
  const rdf::Graph& triples = store_.closure.triples;
  const auto weight = [&](TermId term) {
    return store_.closure.aliases.Estimate({.o = term}) + triples.Estimate({.s = term}) +
           triples.Estimate({.o = term});
  };
  const auto [kept, lost] = weight(a) >= weight(b) ? std::pair(a, b) : std::pair(b, a);
  merged_vocabulary_ |= program_->IsVocabulary(a) || program_->IsVocabulary(b);

  const size_t first_moved = pending_.size();
  store_.ForEachMention(lost, [&](const Triple& triple) {
    pending_.push_back(triple);
    return true;
  });
  for (size_t at = first_moved; at < pending_.size(); ++at) store_.Erase(pending_[at]);
  for (const TermId member : MembersOf(lost)) store_.SetRepresentative(member, kept);
  if (const Triple group = {kept, vocab::kSameAs, kept}; store_.Insert(group)) {
    store_.SetRepresentative(kept, kept);
    Fire(group);
  }
  for (const TermId name : {kept, lost}) {
    ForEachUseAsVocabulary(store_, name, [&](const Triple& triple) { Rename(triple); });
  }
}

bool Materializer::IsGivenAsWritten(const Triple& triple) const {
  if (schema_ == nullptr) return false;
  const Triple stated = program_->AsStated(triple);
  return (!HasPrivate(stated) && stated_.InAnyGraph(stated)) ||
         schema_->facts.Has(schema_->facts.Canonical(triple));
}

bool Materializer::IsGiven(const Triple& triple) const {
  if (IsGivenAsWritten(triple)) return true;
  const rdf::Graph& renamed = renamed_.view();
  const rdf::Graph& aliases = store_.closure.aliases;
  const bool merged_s = store_.IsMerged(triple.s);
  const bool merged_o = !IsMembership(triple.p) && store_.IsMerged(triple.o);
  if (!merged_s && !merged_o) return false;
  const auto differs = [&](const Triple& written) { return store_.Canonical(written) != triple; };
  const size_t by_s =
      merged_s ? aliases.Estimate({.o = triple.s}) : renamed.Estimate({triple.s, triple.p});
  const size_t by_o = merged_o ? aliases.Estimate({.o = triple.o})
                               : renamed.Estimate({.p = triple.p, .o = triple.o});
  if (by_s <= by_o) {
    return !store_.ForEachMember(triple.s,
                                 [&](TermId s) { return renamed.Find({s, triple.p}, differs); });
  }
  const auto with_object = [&](TermId o) { return renamed.Find({.p = triple.p, .o = o}, differs); };
  return !(merged_o ? store_.ForEachMember(triple.o, with_object) : with_object(triple.o));
}

bool Materializer::Follows(const Triple& triple) const {
  bool renamed = false;
  store_.ForEachRenaming(program_->AsStated(triple), [&](const Triple& other) {
    renamed = renamed || store_.Has(program_->AsAsserted(other, store_)) || store_.Has(other);
  });
  return renamed || IsGiven(triple) ||
         !ForEachSupport(store_, runner_, triple, [](absl::Span<const Triple>) { return false; });
}

void Materializer::Remove(absl::Span<const Triple> unstated) {
  std::vector<Triple> suspects;
  for (const Triple& triple : unstated) {
    const Triple asserted = program_->AsAsserted(triple, store_);
    if (triple.p == vocab::kSameAs && triple.s == triple.o) continue;
    if (IsGivenAsWritten(asserted)) continue;
    renamed_.Erase(asserted);
    renamed_.Erase(triple);
    suspects.push_back(asserted);
  }
  const Doubts doubts = FindDoubts(*this, suspects);
  for (const Triple& triple : doubts.triples) store_.Erase(triple);

  // Rules name no individual, so all about a former member follows forwards from what is given.
  const auto restore = [&](const Triple& triple) {
    pending_.push_back(triple);
    return true;
  };
  for (const TermId representative : doubts.groups) {
    for (const TermId member : MembersOf(representative)) {
      store_.SetRepresentative(member, kNoTerm);
      renamed_.view().Find({.s = member}, restore);
      renamed_.view().Find({.o = member}, restore);
    }
  }
  for (const Triple& triple : doubts.triples) {
    if (Follows(triple)) restore(triple);
  }
  reports_ = false;
  Drain();
  reports_ = true;
}

}  // namespace owlpost::reasoner
