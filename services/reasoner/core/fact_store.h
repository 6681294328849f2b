#pragma once

#include <vector>

#include "services/reasoner/core/facts.h"

namespace owlpost::reasoner {

// The Facts that one thread is changing, as a Runner's world. No search may outlast a change.
class FactStore : public Facts {
 public:
  explicit FactStore(const rdf::Dictionary& dictionary) : dictionary_(dictionary) {}
  ~FactStore() { values.Clear(values_memory_); }

  rdf::Term operator[](TermId id) const { return dictionary_[id]; }
  bool IsLiteral(TermId id) const { return !IsPrivate(id) && dictionary_[id].is_literal(); }

  template <typename Visit>
  bool ForEachEqualValue(TermId literal, const Visit& visit) const {
    const rdf::Term term = dictionary_[literal];
    return !HasOtherSpellings(term) || ForEachLiteral(HashOfValue(term), [&](TermId other) {
      return other == literal || !xsd::SameValue(term, dictionary_[other]) || visit(other);
    });
  }

  // Returns false if the triple was there already.
  bool Insert(const Triple& triple);
  void Erase(const Triple& triple);
  void IndexValue(TermId term);

  // kNoTerm as the representative takes `member` out of its group.
  void SetRepresentative(TermId member, TermId representative);

  Facts Snapshot();
  Facts LastingSnapshot();

  // While these are set, they get each triple of the closure that is inserted or erased.
  std::vector<Triple>* touched_triples = nullptr;
  std::vector<Triple>* touched_aliases = nullptr;

 private:
  const rdf::Dictionary& dictionary_;
  rdf::MutableGraph triples_, aliases_, hidden_;
  rdf::VersionedMemory values_memory_;
};

}  // namespace owlpost::reasoner
