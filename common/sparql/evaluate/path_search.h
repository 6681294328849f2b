#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/sparql/evaluate/graph_reader.h"
#include "common/sparql/evaluate/row_set.h"

namespace owlpost::sparql {

// Finds each term that a path with *, + or ? leads to from one start, with its best use.
//
// It is a breadth-first search over pairs of a term and a state of the path's automaton, so the
// cost is linear in the graph however the path nests, and it can be paused and taken up again.
class PathSearch {
 public:
  struct Origin {
    bool operator==(const Origin&) const = default;

    rdf::TermId graph = rdf::kNoTerm;
    rdf::TermId start = rdf::kNoTerm;
    rdf::Use use = rdf::kUsesNothing;
  };

  // Forgets any search. `path` must outlive the next ones.
  void Compile(const Path& path, bool forward);

  // Keeps what it has found if `origin` is that of the search under way.
  void Start(const Origin& origin);

  bool done() const { return head_ == queue_.size(); }

  // Follows the triples of one more term. Returns false if the budget ran out.
  bool Advance(const GraphReader& reader);

  // About how many triples the next Advance() would look at.
  size_t EstimateAdvance(const GraphReader& reader) const;

  // The use with which the path ends at `term`, once further search could not better it.
  std::optional<rdf::Use> SettledUseOf(rdf::TermId term) const;

  // Searches no further than it must to visit each end. Returns false if it was stopped.
  bool ForEachEnd(const GraphReader& reader, absl::FunctionRef<bool(rdf::TermId, rdf::Use)> visit);

 private:
  struct Move {
    uint32_t from, to;
    const Path* step;  // Null for a move that takes no triple.
    bool forward;
  };

  void AddMoves(const Path& path, bool forward, uint32_t from, uint32_t to);
  void Reach(rdf::TermId term, uint32_t state, rdf::Use use);
  bool IsSettled(size_t pair) const { return done() || HasNews(uses_[pair]); }

  std::vector<Move> moves_;
  uint32_t states_ = 0;  // The first is the start.
  uint32_t accepting_ = 0;

  Origin origin_;
  RowSet reached_;              // (term, state)
  std::vector<rdf::Use> uses_;  // For each pair reached.
  std::vector<uint32_t> queue_;
  size_t head_ = 0;
};

}  // namespace owlpost::sparql
