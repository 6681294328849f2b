#include "services/explainer/core/route.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace owlpost::explainer {
namespace {

using rdf::kNoTerm;
using rdf::TermId;
using sparql::Path;

// The evaluator says only where a path leads. This keeps the way there.
class RouteFinder {
 public:
  RouteFinder(Inquiry& inquiry, TermId graph) : inquiry_(inquiry), graph_(graph) {}

  // From `start` to `end`, or against the path if it is not `forward`.
  std::optional<std::vector<Sighting>> Run(const Path& path, TermId start, TermId end,
                                           bool forward) {
    std::optional<Tip> best;
    for (const Tip& tip : Follow(path, {{start}}, forward)) {
      if (tip.term == end && (!best || tip.news > best->news)) best = tip;
    }
    if (!best) return std::nullopt;
    std::vector<Sighting> route;
    for (int hop = best->hop; hop >= 0; hop = hops_[hop].before) route.push_back(hops_[hop].arc);
    if (forward) std::ranges::reverse(route);
    return route;
  }

 private:
  struct Hop {
    Sighting arc;
    int before;
  };

  // The end of a route so far.
  struct Tip {
    TermId term;
    bool news = false;
    int hop = -1;
  };

  // Keeps the first route to each term, with news and without.
  struct Tips {
    bool Add(const Tip& tip) {
      const bool fresh = seen.insert({tip.term, tip.news}).second;
      if (fresh) all.push_back(tip);
      return fresh;
    }

    std::vector<Tip> all;
    absl::flat_hash_set<std::pair<TermId, bool>> seen;
  };

  std::vector<Tip> Follow(const Path& path, std::vector<Tip> from, bool forward) {
    if (path.kind == Path::kInverse) return Follow(path.parts[0], std::move(from), !forward);
    if (path.kind == Path::kSequence) {
      for (size_t n = 0; n < path.parts.size(); ++n) {
        from =
            Follow(path.parts[forward ? n : path.parts.size() - 1 - n], std::move(from), forward);
      }
      return from;
    }
    Tips to;
    if (path.kind == Path::kLink || path.kind == Path::kNegatedSet) {
      for (const Tip& tip : from) Cross(path, tip, forward, to);
      return std::move(to.all);
    }
    if (path.kind == Path::kZeroOrOne || path.kind == Path::kZeroOrMore) {
      for (const Tip& tip : from) to.Add(tip);
    }
    const bool repeats = path.kind == Path::kZeroOrMore || path.kind == Path::kOneOrMore;
    while (!from.empty() && steps_left_ >= 0) {
      std::vector<Tip> fresh;
      for (const Path& part : path.parts) {
        for (const Tip& tip : Follow(part, from, forward)) {
          if (to.Add(tip) && repeats) fresh.push_back(tip);
        }
      }
      from = std::move(fresh);
    }
    return std::move(to.all);
  }

  void Cross(const Path& path, const Tip& tip, bool forward, Tips& to) {
    if (--steps_left_ < 0) return;
    const auto predicate = [&](const Path& link) {
      return inquiry_.prober.TermOf(sparql::Operand::Const(link.predicate), {});
    };
    const bool negated = path.kind == Path::kNegatedSet;
    const rdf::Triple pattern = {forward ? tip.term : kNoTerm, negated ? kNoTerm : predicate(path),
                                 forward ? kNoTerm : tip.term};
    inquiry_.world.Find(graph_, pattern, [&](const rdf::Triple& arc, rdf::Use use) {
      const Tip next = {forward ? arc.o : arc.s, tip.news || (use & rdf::kUsesNews) != 0,
                        static_cast<int>(hops_.size())};
      if (std::ranges::count(path.parts, arc.p, predicate) == 0 && to.Add(next)) {
        hops_.push_back({{arc, graph_, use}, tip.hop});
      }
      return --steps_left_ >= 0 && inquiry_.prober.Spend();
    });
  }

  Inquiry& inquiry_;
  const TermId graph_;
  std::vector<Hop> hops_;
  int64_t steps_left_ = 100'000;
};

}  // namespace

std::vector<Sighting> FindRoute(Inquiry& inquiry, const Path& path, TermId graph, TermId from,
                                TermId to) {
  // A tree is small from its leaves, and vast from its root.
  for (const bool forward : {true, false}) {
    auto route =
        RouteFinder(inquiry, graph).Run(path, forward ? from : to, forward ? to : from, forward);
    if (route) return *std::move(route);
  }
  return {};
}

}  // namespace owlpost::explainer
