#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/jsonld/context.h"
#include "common/rdf/term.h"

namespace owlpost::rdf::jsonld {

// What a JSON key means in one context.
struct Key {
  uint64_t context_serial = 0;
  std::string name;
  const TermDefinition* term = nullptr;  // Never null: an undefined key has an empty definition.
  Keyword keyword = Keyword::kNotKeyword;
  bool is_property = false;
  OwnedTerm predicate;  // Empty if RDF cannot state the property.
  uint32_t predicate_hash = 0;
  std::string warning;                // Why it is dropped, unless the context asks for that.
  mutable const Key* next = nullptr;  // The key that followed it last time.
};

// Works out each key once. A Key is valid until Trim(), and only while its context lives.
class KeyTable {
 public:
  const Key& Find(const Context& context, std::string_view name);

  // The same, and faster where documents repeat the order of their keys.
  const Key& FindAfter(const Key* previous, const Context& context, std::string_view name) {
    const Key*& guess = previous == nullptr ? first_ : previous->next;
    if (guess == nullptr || guess->context_serial != context.serial || guess->name != name) {
      guess = &Find(context, name);
    }
    return *guess;
  }

  // Roughly the memory that it holds.
  size_t bytes() const { return bytes_; }

  // Forgets everything if it has grown large.
  void Trim();

 private:
  std::deque<Key> keys_;
  absl::flat_hash_map<std::pair<uint64_t, std::string_view>, const Key*> index_;
  const Key* first_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace owlpost::rdf::jsonld
