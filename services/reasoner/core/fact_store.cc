#include "services/reasoner/core/fact_store.h"

namespace owlpost::reasoner {

bool FactStore::Insert(const Triple& triple) {
  if (HasPrivate(triple) || IsLiteral(triple.s)) {
    if (!hidden_.Insert(triple)) return false;
    hidden = hidden_.view();
    mixed |= LooksPublic(triple);
    return true;
  }
  if (!triples_.Insert(triple)) return false;
  closure.triples = triples_.view();
  if (touched_triples != nullptr) touched_triples->push_back(triple);
  return true;
}

void FactStore::Erase(const Triple& triple) {
  if (!HasPrivate(triple) && triples_.Erase(triple)) {
    closure.triples = triples_.view();
    if (touched_triples != nullptr) touched_triples->push_back(triple);
  } else if (hidden_.Erase(triple)) {
    hidden = hidden_.view();
  }
}

void FactStore::IndexValue(TermId term) {
  if (IsPrivate(term) || !HasOtherSpellings(dictionary_[term])) return;
  values.Insert(rdf::MakeEdge(HashOfValue(dictionary_[term]), term), values_memory_);
}

void FactStore::SetRepresentative(TermId member, TermId representative) {
  const Triple before = {member, vocab::kSameAs, closure.Representative(member)};
  const Triple after = {member, vocab::kSameAs, representative};
  aliases_.Erase(before);
  if (representative != kNoTerm) aliases_.Insert(after);
  closure.aliases = aliases_.view();
  if (touched_aliases == nullptr) return;
  touched_aliases->push_back(before);
  if (representative != kNoTerm) touched_aliases->push_back(after);
}

Facts FactStore::Snapshot() {
  return {{triples_.Snapshot(), aliases_.Snapshot()},
          hidden_.Snapshot(),
          mixed,
          values,
          values_memory_.Pin()};
}

Facts FactStore::LastingSnapshot() {
  return {{triples_.LastingSnapshot(), aliases_.LastingSnapshot()},
          hidden_.LastingSnapshot(),
          mixed,
          values,
          values_memory_.Keep()};
}

}  // namespace owlpost::reasoner
