#include "common/rdf/term_table.h"

#include <algorithm>

namespace owlpost::rdf {

TermId TermTable::Intern(Term term, uint32_t hash) {
  if (entries_.size() * 2 >= slots_.size()) Grow();
  TermId& slot = slots_[Probe(term, hash)];
  if (slot == kNoTerm) {
    const std::string_view copy = arena_.Copy(term.bytes());
    entries_.push_back({copy.data(), static_cast<uint32_t>(copy.size()), hash});
    slot = entries_.size();
  }
  return slot;
}

size_t TermTable::Probe(Term term, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    const TermId id = slots_[at];
    if (id == kNoTerm || (this->hash(id) == hash && (*this)[id] == term)) return at;
  }
}

void TermTable::Grow() {
  slots_.assign(std::max<size_t>(32, slots_.size() * 4), kNoTerm);
  const size_t mask = slots_.size() - 1;
  for (TermId id = 1; id <= entries_.size(); ++id) {
    size_t at = hash(id) & mask;
    while (slots_[at] != kNoTerm) at = (at + 1) & mask;
    slots_[at] = id;
  }
}

void TermTable::Clear() {
  // One huge batch must not make every later Clear() slow.
  if (slots_.size() > 32 * (entries_.size() + 16)) {
    slots_ = std::vector<TermId>();
    entries_ = std::vector<Entry>();
  }
  std::ranges::fill(slots_, kNoTerm);
  entries_.clear();
  arena_.Clear();
}

}  // namespace owlpost::rdf
