#pragma once

#include <vector>

#include "common/rdf/dictionary.h"
#include "common/rdf/term_table.h"

namespace owlpost::rdf {

// Blank node labels start with a letter that says whose they are, so that they never collide.
inline constexpr char kStoredBlankPrefix = 'k';    // Given when the knowledge is loaded.
inline constexpr char kEventBlankPrefix = 'e';     // Given by TermScope::AddEventTerms().
inline constexpr char kComputedBlankPrefix = 'q';  // Given by BNODE() and CONSTRUCT.

// The dictionary, plus throw-away terms: those of one batch of events, or those a query computes.
// Within a scope, equal ids mean the same term and different ids mean different terms.
//
// A scope sees the dictionary as it was at the last Reset(). So pin the knowledge and the
// subscriptions first, and reset the scope afterwards. Not thread-safe.
class TermScope {
 public:
  explicit TermScope(const Dictionary& dictionary) : dictionary_(&dictionary) { Reset(); }

  // Whether `id` is a throw-away term, which no stored triple or subscription can mention.
  static bool IsLocal(TermId id) { return (id & kLocalBit) != 0; }

  // Forgets the throw-away terms.
  void Reset() {
    local_.Clear();
    visible_end_ = dictionary_->end();
  }

  TermId Intern(Term term) { return Intern(term, Hash(term)); }

  // Interns all of `table`, and sets ids[n] to the id of its term n; ids[kNoTerm] is kNoTerm.
  void AddTerms(const TermTable& table, std::vector<TermId>& ids) { Add(table, false, ids); }

  // The same for a publisher's terms, whose blank nodes are kept apart from the stored ones.
  void AddEventTerms(const TermTable& table, std::vector<TermId>& ids) { Add(table, true, ids); }

  // The term stays valid until Reset().
  Term operator[](TermId id) const {
    return IsLocal(id) ? local_[id & ~kLocalBit] : (*dictionary_)[id];
  }

  const Dictionary& dictionary() const { return *dictionary_; }

 private:
  static constexpr TermId kLocalBit = TermId{1} << 31;

  TermId Intern(Term term, uint32_t hash) {
    const TermId id = dictionary_->Find(term, hash);
    return id != kNoTerm && id < visible_end_ ? id : local_.Intern(term, hash) | kLocalBit;
  }
  void Add(const TermTable& table, bool relabel, std::vector<TermId>& ids);

  const Dictionary* dictionary_;
  TermId visible_end_ = 0;
  TermTable local_;
};

// `triple` with each id replaced by ids[id].
inline Triple Renumber(const Triple& triple, const std::vector<TermId>& ids) {
  return {ids[triple.s], ids[triple.p], ids[triple.o]};
}

}  // namespace owlpost::rdf
