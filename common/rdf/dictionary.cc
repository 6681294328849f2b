#include "common/rdf/dictionary.h"

#include "common/base/status.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::rdf {

// Open addressing. A slot holds a term's hash above its id, or zero.
struct Dictionary::Index {
  explicit Index(size_t size) : mask(size - 1), slots(size) {}

  void Insert(uint64_t slot) {
    size_t at = (slot >> 32) & mask;
    while (slots[at].load(std::memory_order_relaxed) != 0) at = (at + 1) & mask;
    slots[at].store(slot, std::memory_order_release);
  }

  size_t mask;
  std::vector<std::atomic<uint64_t>> slots;
};

Dictionary::Dictionary() {
  index_ = indexes_.emplace_back(std::make_unique<Index>(1024)).get();
  Intern(OwnedTerm::Blank("internal type"));
#define OWLPOST_TERM(constant, space, local) Intern(OwnedTerm::Iri(Cat(space, local)));
#include "common/rdf/vocabulary.inc"
#undef OWLPOST_TERM
  CHECK_INVARIANT(end() == vocab::kEnd);
}

Dictionary::~Dictionary() = default;

TermId Dictionary::Find(Term term, uint32_t hash) const {
  const Index& index = *index_.load(std::memory_order_acquire);
  for (size_t at = hash & index.mask;; at = (at + 1) & index.mask) {
    const uint64_t slot = index.slots[at].load(std::memory_order_acquire);
    const auto id = static_cast<TermId>(slot);
    if (id == kNoTerm || (slot >> 32 == hash && (*this)[id] == term)) return id;
  }
}

void Dictionary::Prefetch(uint32_t hash) const {
  const Index& index = *index_.load(std::memory_order_acquire);
  __builtin_prefetch(&index.slots[hash & index.mask]);
}

TermId Dictionary::Intern(Term term, uint32_t hash) {
  // Under the lock even to find a term, so that no caller holds an id that end() does not cover.
  const std::scoped_lock lock(writing_);
  if (const TermId found = Find(term, hash)) return found;

  const TermId id = end_.load(std::memory_order_relaxed);
  CHECK_INVARIANT(id >> kPageBits < pages_.size());
  const uint32_t size = term.bytes().size();
  char* record = arena_.Allocate(sizeof size + size);
  std::memcpy(record, &size, sizeof size);
  term.bytes().copy(record + sizeof size, size);
  auto& page = pages_[id >> kPageBits];
  if (page == nullptr) page = std::make_unique_for_overwrite<const char*[]>(kPageSize);
  page[id & (kPageSize - 1)] = record;

  if (size_t{id} * 8 > indexes_.back()->mask * 5) Grow();
  indexes_.back()->Insert(uint64_t{hash} << 32 | id);
  end_.store(id + 1, std::memory_order_release);
  return id;
}

void Dictionary::Grow() {
  auto larger = std::make_unique<Index>(indexes_.back()->slots.size() * 2);
  for (const auto& slot : indexes_.back()->slots) {
    if (const uint64_t value = slot.load(std::memory_order_relaxed)) larger->Insert(value);
  }
  index_.store(indexes_.emplace_back(std::move(larger)).get(), std::memory_order_release);
}

}  // namespace owlpost::rdf
