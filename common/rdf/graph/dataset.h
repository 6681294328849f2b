#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "common/rdf/triple.h"

namespace owlpost::rdf {

// The kinds of triple that a solution rests on, as bits. See docs/matching.md.
using Use = uint8_t;
inline constexpr Use kUsesNothing = 0;
inline constexpr Use kUsesNews = 1;
inline constexpr Use kUsesKnownType = 2;  // In the expanded event, but not news.
inline constexpr Use kUsesStored = 4;     // Not in the expanded event.

// Whether a solution with this use makes a subscription fire.
inline bool Fires(Use use) { return (use & kUsesNews) != 0 || use == kUsesKnownType; }

// What a query reads: a default graph, whose name is kNoTerm, and named graphs.
// Searches call `visit` until it returns false, and return false if they were stopped.
class Dataset {
 public:
  using Visitor = absl::FunctionRef<bool(const Triple&, Use)>;

  virtual ~Dataset() = default;

  // Visits each matching triple once. kNoTerm in `pattern` matches any term. `visit` may search
  // too.
  virtual bool Find(TermId graph, const Triple& pattern, Visitor visit) const = 0;

  // About how many triples Find() would visit.
  virtual size_t Estimate(TermId graph, const Triple& pattern) const = 0;

  // The graphs that `GRAPH ?g` ranges over.
  virtual bool ForEachNamedGraph(absl::FunctionRef<bool(TermId)> visit) const = 0;

  // At least those of them that have a triple matching `pattern`, whose subject is a term. It may
  // visit one twice.
  virtual bool ForEachNamedGraphWith(const Triple& /*pattern*/,
                                     absl::FunctionRef<bool(TermId)> visit) const {
    return ForEachNamedGraph(visit);
  }

  // Whether `GRAPH <graph>` names a graph.
  virtual bool HasNamedGraph(TermId graph) const = 0;
};

}  // namespace owlpost::rdf
