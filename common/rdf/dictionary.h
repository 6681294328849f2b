#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include "common/base/arena.h"
#include "common/rdf/term.h"
#include "common/rdf/triple.h"

namespace owlpost::rdf {

// Numbers the long-lived terms of a process: those of the knowledge and of the subscriptions.
// It starts with the terms of vocabulary.h. The terms of events go in a TermScope instead.
//
// Thread-safe. Readers take no lock, and a Term that it returns lives as long as it does.
class Dictionary {
 public:
  Dictionary();
  ~Dictionary();

  TermId Intern(Term term) { return Intern(term, Hash(term)); }
  TermId Intern(Term term, uint32_t hash);

  // Returns kNoTerm if `term` is absent.
  TermId Find(Term term) const { return Find(term, Hash(term)); }
  TermId Find(Term term, uint32_t hash) const;

  // Starts to load what a Find() for this hash will read first.
  void Prefetch(uint32_t hash) const;

  Term operator[](TermId id) const {
    const char* record = pages_[id >> kPageBits][id & (kPageSize - 1)];
    uint32_t size = 0;
    std::memcpy(&size, record, sizeof size);
    return Term::FromBytes({record + sizeof size, size});
  }

  // The id that the next new term will get.
  TermId end() const { return end_.load(std::memory_order_acquire); }

 private:
  static constexpr int kPageBits = 17;
  static constexpr size_t kPageSize = size_t{1} << kPageBits;
  struct Index;

  void Grow();

  std::atomic<const Index*> index_;
  std::atomic<TermId> end_ = 1;
  std::array<std::unique_ptr<const char*[]>, (size_t{1} << 31) / kPageSize> pages_;

  std::mutex writing_;
  Arena arena_;
  std::vector<std::unique_ptr<Index>> indexes_;  // A reader may still be in an outgrown one.
};

}  // namespace owlpost::rdf
