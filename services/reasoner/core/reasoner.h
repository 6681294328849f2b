#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "common/rdf/graph/event_graph.h"
#include "common/rdf/graph/knowledge.h"
#include "common/rdf/term_scope.h"

namespace owlpost::reasoner {

enum class Mode { kNone, kRdfs, kOwl };

struct Contradiction {
  std::string rule;     // Its W3C name, such as "cax-dw".
  std::string message;  // Names the terms involved.
};

// Axioms of one kind that the reasoner does not use in full.
struct UnusedAxioms {
  std::string kind;
  size_t count = 0;
  std::string example;
};

// What whoever changed the knowledge should be told.
struct Report {
  size_t stated = 0;  // Quads, after the change.
  size_t closure = 0;
  bool schema_changed = false;
  std::vector<UnusedAxioms> unused;
  std::vector<std::string> missing_imports;
  std::vector<Contradiction> contradictions;  // Those that this change brought, up to a limit.
};

// How one revision's rdf::Closure differs from the one before, graph by graph. No triple is both
// removed and added.
struct ClosureChange {
  struct Difference {
    std::vector<rdf::Triple> removed;
    std::vector<rdf::Triple> added;
  };
  Difference triples;
  Difference aliases;
};

// The most triples that an expanded event may have, the reasoner's private ones included.
inline constexpr size_t kMostExpandedTriples = 1'000'000;

// The most contradictions that are reported for one event or one change.
inline constexpr size_t kMostContradictions = 100;

struct CompiledSchema;
struct Facts;

// All that expanding an event needs, at one revision. It never changes, and any thread may use it.
struct Snapshot {
  rdf::Knowledge knowledge;
  std::shared_ptr<const CompiledSchema> schema;
  std::shared_ptr<const Facts> facts;  // The closure, with the reasoner's private triples.
};

// Keeps the closure of the knowledge current.
class Reasoner {
 public:
  // Starts empty, at revision 0. `dictionary` must outlive it and its snapshots.
  Reasoner(rdf::Dictionary& dictionary, Mode mode);
  ~Reasoner();

  // Makes `revision` by applying `change`, whose ids are the dictionary's. One thread at a time may
  // call it. Earlier snapshots stay usable during and after the call.
  //
  // A change to facts costs in step with its consequences. A change to the schema makes the closure
  // anew, and reports all its contradictions again. `net`, if given, is set to the closure's
  // change.
  Report Apply(const rdf::Change& change, uint64_t revision, ClosureChange* net = nullptr);

  // The last revision made. Thread-safe, and never waits for Apply().
  std::shared_ptr<const Snapshot> snapshot() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Brings into the cache what is stored about the terms of a batch of events. That is much quicker
// for all at once than event by event, and keeps expansion fast where the facts outgrow the cache.
void PrefetchFacts(const Snapshot& snapshot, absl::Span<const rdf::TermId> terms);

// Expands events. It keeps scratch memory from call to call, so keep one for each thread.
class Expander {
 public:
  Expander();
  ~Expander();

  // Replaces `expanded` with the expanded event X of docs/matching.md, with the triples that the
  // closure holds too marked as stored. A stated type that X does not list, such as owl:Thing, has
  // the predicate vocab::kInternalType. Appends to `contradictions` those that the event brings.
  //
  // `event` is in the ids of `terms`. Fails with RESOURCE_EXHAUSTED if X is over the limit.
  absl::Status Expand(const Snapshot& snapshot, const rdf::TermScope& terms,
                      absl::Span<const rdf::Triple> event, rdf::EventGraph& expanded,
                      std::vector<Contradiction>& contradictions);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::reasoner
