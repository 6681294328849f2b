#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "common/rdf/term_table.h"
#include "common/rdf/triple.h"

namespace owlpost::rdf {

// Some events, in order, with the table that their triples' ids refer to. An event may state a
// triple twice. Events may share a blank node's label, but never the node: each is matched alone.
struct EventBatch {
  struct Event {
    std::string id;
    uint32_t begin = 0;  // Its range in `triples`.
    uint32_t end = 0;
  };

  absl::Span<const Triple> TriplesOf(const Event& event) const {
    return {triples.data() + event.begin, event.end - event.begin};
  }

  TermTable terms;
  std::vector<Triple> triples;
  std::vector<Event> events;
};

// A part of a document or of a change, with the table that its ids refer to.
struct QuadBatch {
  TermTable terms;
  std::vector<Quad> quads;
};

}  // namespace owlpost::rdf
