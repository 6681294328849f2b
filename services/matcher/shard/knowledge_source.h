#pragma once

#include <cstdint>
#include <memory>

#include "common/rdf/graph/knowledge.h"

namespace owlpost::matcher {

// Where a shard gets the closure of the knowledge, in the ids of its process's Dictionary: from a
// reasoner in the same process, or from a replica. Implementations are thread-safe.
class KnowledgeSource {
 public:
  virtual ~KnowledgeSource() = default;

  // Has each revision from when a reasoner has made it until no batch can be pinned to it any more.
  // Returns null for any other.
  virtual std::shared_ptr<const rdf::Knowledge> At(uint64_t revision) const = 0;
};

}  // namespace owlpost::matcher
