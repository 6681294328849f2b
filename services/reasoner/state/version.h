#pragma once

#include <cstdint>
#include <memory>

#include "common/rdf/jsonld/context_cache.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::reasoner {

// All that reading and expanding an event needs, at one revision of the knowledge.
struct Version {
  uint64_t revision() const { return snapshot->knowledge.revision; }

  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<rdf::jsonld::ContextCache> contexts;
};

// The revisions that a batch is matched at. They stay readable, in every shard, while it lives.
struct Pin {
  std::shared_ptr<const Version> knowledge;
  uint64_t subscription_revision = 0;
};

}  // namespace owlpost::reasoner
