// Basic graph patterns and joins. The order is chosen anew for each row, from the true counts in
// the indexes, so that neither skewed data nor the order of the text can lead it astray.

#include <bit>
#include <limits>
#include <numeric>

#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

// A step that shares no variable with the row multiplies the work that is left.
constexpr size_t kDisconnectedPenalty = 16;

// The share of rows that a filter is taken to keep is one in this many.
constexpr size_t kFilterGain = 4;

const Pattern kNoTriples;

}  // namespace

// A join's steps are numbered: its triples, then its paths, then its other children.
class Execution::Joiner {
 public:
  Joiner(Execution& execution, const Pattern& pattern, const Place& place, const Demand& demand,
         Next next)
      : execution_(execution),
        place_(place),
        demand_(demand),
        next_(next),
        certain_(pattern.scope.certain),
        bgp_(*BgpOf(&pattern)),
        others_(absl::MakeConstSpan(pattern.children)
                    .subspan(&bgp_ == pattern.children.data() ? 1 : 0)),
        order_(execution.memory_.cells.Borrow()) {
    order_->resize(bgp_.triples.size() + bgp_.paths.size() + others_.size());
    std::iota(order_->begin(), order_->end(), 0);
  }

  // Goes on after `done` steps, with the filters in `tests` still to be tested.
  bool Continue(size_t done, uint64_t tests, rdf::Use use) {
    Cells& order = *order_;
    if (tests != 0) {
      const uint64_t ready = done == order.size() ? tests : ReadyTests(tests);
      if (!execution_.Hold(*demand_.filter, ready, place_)) return !execution_.budget_.exhausted();
      tests &= ~ready;
    }
    if (done == order.size()) return next_(use);
    for (uint64_t rest = tests; rest != 0; rest &= rest - 1) {
      const Expression& test = demand_.filter->expressions[std::countr_zero(rest)];
      rdf::TermId* pinned = execution_.Pin(test, certain_, place_);
      if (pinned == nullptr) continue;
      const bool complete = Continue(done, tests, use);
      *pinned = rdf::kNoTerm;
      return complete;
    }
    // The choice stays in front, so it is the first to be tried for the next row.
    if (done + 1 < order.size()) std::swap(order[done], order[Choose(done, tests)]);

    const uint32_t step = order[done];
    const auto go_on = [&](rdf::Use found) { return Continue(done + 1, tests, found); };
    if (IsTriple(step)) return Match(bgp_.triples[step], use, go_on);
    if (IsPath(step)) return execution_.MatchPath(PathAt(step), place_, use, go_on);
    const Pattern& child = ChildAt(step);
    return execution_.Solve(child, place_, {demand_.required & child.scope.possible}, use, go_on);
  }

 private:
  enum Standing { kDisconnected, kConnected, kMereCheck };

  static const Pattern* BgpOf(const Pattern* pattern) {
    if (pattern->kind == Pattern::kJoin) pattern = pattern->children.data();
    return pattern->kind == Pattern::kBgp ? pattern : &kNoTriples;
  }

  bool IsTriple(uint32_t step) const { return step < bgp_.triples.size(); }
  bool IsPath(uint32_t step) const { return step < bgp_.triples.size() + bgp_.paths.size(); }
  const PathPattern& PathAt(uint32_t step) const { return bgp_.paths[step - bgp_.triples.size()]; }
  const Pattern& ChildAt(uint32_t step) const {
    return others_[step - bgp_.triples.size() - bgp_.paths.size()];
  }
  bool IsBound(Variable variable) const { return place_.row[variable] != rdf::kNoTerm; }

  template <typename Visit>
  void ForEachVariable(uint32_t step, Visit visit) const {
    const auto offer = [&](auto... operands) {
      ((operands.is_variable() ? visit(operands.index) : void()), ...);
    };
    if (IsTriple(step)) {
      offer(bgp_.triples[step].s, bgp_.triples[step].p, bgp_.triples[step].o);
    } else if (IsPath(step)) {
      offer(PathAt(step).s, PathAt(step).o);
    } else {
      ChildAt(step).scope.possible.ForEach(visit);
    }
  }

  uint64_t ReadyTests(uint64_t tests) const {
    uint64_t ready = 0;
    for (; tests != 0; tests &= tests - 1) {
      const int test = std::countr_zero(tests);
      if (demand_.filter->scope.awaited[test].All([&](Variable v) { return IsBound(v); })) {
        ready |= uint64_t{1} << test;
      }
    }
    return ready;
  }

  bool FeedsATest(uint32_t step, uint64_t tests) const {
    bool feeds = false;
    for (; tests != 0; tests &= tests - 1) {
      const VariableSet& awaited = demand_.filter->scope.awaited[std::countr_zero(tests)];
      ForEachVariable(step, [&](Variable v) { feeds |= !IsBound(v) && awaited.Has(v); });
    }
    return feeds;
  }

  Standing StandingOf(uint32_t step) const {
    bool some_bound = false, some_free = false;
    ForEachVariable(step, [&](Variable v) { (IsBound(v) ? some_bound : some_free) = true; });
    if (!some_free && IsTriple(step)) return kMereCheck;
    return some_bound ? kConnected : kDisconnected;
  }

  size_t CostOf(uint32_t step, uint64_t tests) const {
    const size_t rows = IsTriple(step) ? execution_.Estimate(bgp_.triples[step], place_)
                        : IsPath(step) ? execution_.Estimate(PathAt(step), place_)
                                       : execution_.Estimate(ChildAt(step), place_);
    return rows > kFilterGain && FeedsATest(step, tests) ? rows / kFilterGain + 1 : rows;
  }

  // The position in the order of the step to take next.
  size_t Choose(size_t done, uint64_t tests) const {
    const Cells& order = *order_;
    execution_.budget_.Spend(static_cast<int64_t>(order.size() - done) / 8);
    for (size_t at = done; at < order.size(); ++at) {
      if (IsTriple(order[at]) && StandingOf(order[at]) == kMereCheck) return at;
    }
    size_t best = done, least = std::numeric_limits<size_t>::max();
    for (const Standing standing : {kConnected, kDisconnected}) {
      const size_t weight = standing == kConnected ? 1 : kDisconnectedPenalty;
      for (size_t at = done; at < order.size() && least > weight; ++at) {
        if (StandingOf(order[at]) != standing) continue;
        const size_t cost = CostOf(order[at], tests) * weight;
        if (cost >= least) continue;
        least = cost;
        best = at;
      }
    }
    return best;
  }

  template <typename GoOn>
  bool Match(const TriplePattern& triple, rdf::Use use, const GoOn& go_on) const {
    const rdf::Triple pattern = {execution_.TermOf(triple.s, place_),
                                 execution_.TermOf(triple.p, place_),
                                 execution_.TermOf(triple.o, place_)};
    rdf::TermId ignored[3];
    rdf::TermId& s = pattern.s == rdf::kNoTerm ? place_.row[triple.s.index] : ignored[0];
    rdf::TermId& p = pattern.p == rdf::kNoTerm ? place_.row[triple.p.index] : ignored[1];
    rdf::TermId& o = pattern.o == rdf::kNoTerm ? place_.row[triple.o.index] : ignored[2];
    const auto bind = [&](const rdf::Triple& found, rdf::Use found_use) {
      s = found.s;
      p = found.p;
      o = found.o;
      // A variable that occurs twice has been overwritten, unless the terms agree.
      return s != found.s || p != found.p || go_on(use | found_use);
    };
    const bool complete =
        execution_.ReaderOf(place_.graph)
            .Find(pattern, bind, triple.p.is_constant() && triple.o.is_constant());
    s = p = o = rdf::kNoTerm;
    return complete;
  }

  Execution& execution_;
  const Place& place_;
  const Demand& demand_;
  const Next next_;
  const VariableSet& certain_;
  const Pattern& bgp_;
  const absl::Span<const Pattern> others_;
  const ScratchStack<Cells>::Lease order_;
};

bool Execution::Join(const Pattern& pattern, const Place& place, const Demand& demand, rdf::Use use,
                     Next next) {
  return Joiner(*this, pattern, place, demand, next).Continue(0, demand.tests, use);
}

}  // namespace owlpost::sparql
