#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "common/knowledge/authors.h"
#include "common/rdf/graph/knowledge.h"

namespace owlpost::knowledge {

// Names the content of one revision, for resume tokens. A number alone would not: a store that was
// wiped or restored gives the same numbers to other transactions. So the store stamps each at
// random. Equal positions mean equal statements, authors, blank node labels and closure, through
// restarts too. Honour a token only if you know its revision by the same position.
struct Position {
  // Nothing if ToToken() did not make `token`.
  static std::optional<Position> FromToken(std::string_view token);
  std::string ToToken() const;

  friend bool operator==(const Position&, const Position&) = default;

  uint64_t revision = 0;
  uint64_t stamp = 0;
};

// The knowledge as one transaction left it. It never changes, and any thread may read it. While it
// lives, the memory that later revisions give up is not freed, so do not keep one as history.
struct Revision {
  uint64_t number() const { return knowledge.revision; }
  Position position() const { return {number(), stamp}; }

  rdf::Knowledge knowledge;
  Authors authors;
  uint64_t stamp = 0;

  // Of the transaction. Times never go back.
  absl::Time time = absl::UnixEpoch();
  rdf::TermId author = rdf::kNoTerm;  // As in Statement.
};

}  // namespace owlpost::knowledge
