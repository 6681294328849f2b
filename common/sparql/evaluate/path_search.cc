#include "common/sparql/evaluate/path_search.h"

namespace owlpost::sparql {

void PathSearch::Compile(const Path& path, bool forward) {
  moves_.clear();
  origin_ = {};
  // The outermost operator is spelled out, which spares the usual paths every empty move.
  accepting_ = path.kind == Path::kZeroOrMore ? 0 : 1;
  states_ = accepting_ + 1;
  AddMoves(path.kind == Path::kZeroOrOne ? path : path.parts[0], forward, 0, accepting_);
  if (path.kind == Path::kOneOrMore) AddMoves(path.parts[0], forward, accepting_, accepting_);
}

// It adds no move into `from` or out of `to`, so alternatives can share them.
void PathSearch::AddMoves(const Path& path, bool forward, uint32_t from, uint32_t to) {
  const auto skip = [&](uint32_t a, uint32_t b) { moves_.push_back({a, b, nullptr, forward}); };
  switch (path.kind) {
    case Path::kLink:
    case Path::kNegatedSet:
      return moves_.push_back({from, to, &path, forward});
    case Path::kInverse:
      return AddMoves(path.parts[0], !forward, from, to);
    case Path::kSequence:
      for (size_t n = 0, last = path.parts.size() - 1; n <= last; ++n) {
        const uint32_t next = n == last ? to : states_++;
        AddMoves(path.parts[forward ? n : last - n], forward, std::exchange(from, next), next);
      }
      return;
    case Path::kZeroOrOne:
      skip(from, to);
      [[fallthrough]];
    case Path::kAlternative:
      for (const Path& part : path.parts) AddMoves(part, forward, from, to);
      return;
    case Path::kZeroOrMore:
    case Path::kOneOrMore: {
      const uint32_t before = states_++;
      const uint32_t after = path.kind == Path::kZeroOrMore ? before : states_++;
      skip(from, before);
      AddMoves(path.parts[0], forward, before, after);
      if (after != before) skip(after, before);
      return skip(after, to);
    }
  }
}

void PathSearch::Start(const Origin& origin) {
  if (origin == origin_) return;
  origin_ = origin;
  reached_.Reset(2);
  uses_.clear();
  queue_.clear();
  head_ = 0;
  Reach(origin.start, 0, origin.use);
}

// A pair is queued again when its use improves, which it can do only three times.
void PathSearch::Reach(rdf::TermId term, uint32_t state, rdf::Use use) {
  const rdf::TermId cells[] = {term, state};
  const auto [pair, added] = reached_.Insert(cells);
  if (added) {
    uses_.push_back(use);
  } else if (BetterUse(uses_[pair], use) != uses_[pair]) {
    uses_[pair] = use;
  } else {
    return;
  }
  queue_.push_back(pair);
}

bool PathSearch::Advance(const GraphReader& reader) {
  const uint32_t pair = queue_[head_++];
  const rdf::TermId term = reached_[pair][0];
  const uint32_t state = reached_[pair][1];
  const rdf::Use use = uses_[pair];
  for (const Move& move : moves_) {
    if (move.from != state) continue;
    const auto arrive = [&](rdf::TermId, rdf::TermId far, rdf::Use found) {
      Reach(far, move.to, use | found);
      return true;
    };
    if (move.step == nullptr) {
      Reach(term, move.to, use);
    } else if (!reader.FindStepsFrom(*move.step, term, move.forward, arrive)) {
      return false;
    }
  }
  return reader.budget->Spend(1 + std::ssize(moves_) / 32);
}

size_t PathSearch::EstimateAdvance(const GraphReader& reader) const {
  const rdf::TermId* pair = reached_[queue_[head_]];
  size_t triples = 1;
  for (const Move& move : moves_) {
    if (move.from != pair[1] || move.step == nullptr) continue;
    triples += reader.EstimateStepsFrom(*move.step, pair[0], move.forward);
  }
  return triples;
}

std::optional<rdf::Use> PathSearch::SettledUseOf(rdf::TermId term) const {
  const rdf::TermId cells[] = {term, accepting_};
  const uint32_t pair = reached_.Find(cells);
  if (pair == RowSet::kAbsent || !IsSettled(pair)) return std::nullopt;
  return uses_[pair];
}

bool PathSearch::ForEachEnd(const GraphReader& reader,
                            absl::FunctionRef<bool(rdf::TermId, rdf::Use)> visit) {
  for (size_t pair = 0;; ++pair) {
    while (!done() && (pair == reached_.size() || !IsSettled(pair))) {
      if (!Advance(reader)) return false;
    }
    if (pair == reached_.size()) return true;
    if (!reader.budget->Spend()) return false;
    if (reached_[pair][1] == accepting_ && !visit(reached_[pair][0], uses_[pair])) return false;
  }
}

}  // namespace owlpost::sparql
