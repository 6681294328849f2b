#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/base/arena.h"
#include "common/rdf/term.h"
#include "common/rdf/triple.h"

namespace owlpost::rdf {

// A set of terms, numbered from 1 in order of arrival: the terms of one batch or document.
// A Term that it returns stays valid until Clear(), even if the table is moved.
//
// Const methods may run concurrently; the rest need exclusive access.
class TermTable {
 public:
  TermId Intern(Term term) { return Intern(term, Hash(term)); }
  TermId Intern(Term term, uint32_t hash);

  // Returns kNoTerm if `term` is absent.
  TermId Find(Term term) const {
    return slots_.empty() ? kNoTerm : slots_[Probe(term, Hash(term))];
  }

  Term operator[](TermId id) const {
    const Entry& entry = entries_[id - 1];
    return Term::FromBytes({entry.data, entry.size});
  }
  uint32_t hash(TermId id) const { return entries_[id - 1].hash; }

  // Also the highest id.
  size_t size() const { return entries_.size(); }

  // Forgets the terms, and keeps a modest amount of memory for the next ones.
  void Clear();

 private:
  struct Entry {
    const char* data;
    uint32_t size;
    uint32_t hash;
  };

  // The slot that holds `term`, or the empty one where it belongs.
  size_t Probe(Term term, uint32_t hash) const;
  void Grow();

  Arena arena_;
  std::vector<Entry> entries_;
  std::vector<TermId> slots_;
};

}  // namespace owlpost::rdf
