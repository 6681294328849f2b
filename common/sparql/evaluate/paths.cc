// Property paths: https://www.w3.org/TR/sparql11-query/#PropertyPathPatterns

#include <algorithm>

#include "common/sparql/evaluate/cycles.h"
#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

bool IsNodeOf(const GraphReader& reader, rdf::TermId term) {
  const auto stop = [](const rdf::Triple&, rdf::Use) { return false; };
  return !reader.Find({.s = term}, stop) || !reader.Find({.o = term}, stop);
}

}  // namespace

bool ForEachFirstStep(const Path& path, bool forward,
                      absl::FunctionRef<void(const Path&, bool forward)> visit) {
  bool can_be_empty = path.kind == Path::kZeroOrOne || path.kind == Path::kZeroOrMore;
  switch (path.kind) {
    case Path::kLink:
    case Path::kNegatedSet:
      visit(path, forward);
      return false;
    case Path::kInverse:
      return ForEachFirstStep(path.parts[0], !forward, visit);
    case Path::kSequence:
      for (size_t n = 0, last = path.parts.size() - 1; n <= last; ++n) {
        if (!ForEachFirstStep(path.parts[forward ? n : last - n], forward, visit)) return false;
      }
      return true;
    default:
      for (const Path& part : path.parts) can_be_empty |= ForEachFirstStep(part, forward, visit);
      return can_be_empty;
  }
}

bool Execution::MatchPath(const PathPattern& pattern, const Place& place, rdf::Use use, Next next) {
  const rdf::TermId s = TermOf(pattern.s, place), o = TermOf(pattern.o, place);
  const auto is_open = [&](Operand end) {
    return end.is_variable() && !place.IsSubstituted(end.index);
  };
  // Between two variables, even an empty path joins only the nodes of the graph.
  if (is_open(pattern.s) && is_open(pattern.o) && (s != rdf::kNoTerm || o != rdf::kNoTerm) &&
      !IsNodeOf(ReaderOf(place.graph), s != rdf::kNoTerm ? s : o)) {
    return true;
  }

  rdf::TermId ignored[2];
  rdf::TermId& from = s == rdf::kNoTerm ? place.row[pattern.s.index] : ignored[0];
  rdf::TermId& to = o == rdf::kNoTerm ? place.row[pattern.o.index] : ignored[1];
  const auto bind = [&](rdf::TermId found_s, rdf::TermId found_o, rdf::Use found) {
    from = found_s;
    to = found_o;
    return next(found);
  };
  const bool complete = &from == &to ? ConnectToItself(pattern.path, place.graph, use, bind)
                                     : Connect(pattern.path, place.graph, s, o, use, bind);
  from = to = rdf::kNoTerm;
  return complete;
}

bool Execution::Connect(const Path& path, rdf::TermId graph, rdf::TermId s, rdf::TermId o,
                        rdf::Use use, PairVisitor visit) {
  switch (path.kind) {
    case Path::kLink:
    case Path::kNegatedSet:
      return ReaderOf(graph).FindSteps(
          path, s, o,
          [&](rdf::TermId a, rdf::TermId b, rdf::Use found) { return visit(a, b, use | found); });
    case Path::kInverse: {
      const rdf::TermId from = o, to = s;
      return Connect(
          path.parts[0], graph, from, to, use,
          [&](rdf::TermId a, rdf::TermId b, rdf::Use found) { return visit(b, a, found); });
    }
    case Path::kSequence:
      return ConnectSequence(path.parts, graph, s, o, use, visit);
    case Path::kAlternative:
      return std::ranges::all_of(
          path.parts, [&](const Path& part) { return Connect(part, graph, s, o, use, visit); });
    default:
      if (s != rdf::kNoTerm || o != rdf::kNoTerm) {
        return ConnectRepeated(path, graph, s, o, use, visit);
      }
      return ForEachStart(path, graph, [&](rdf::TermId start) {
        return ConnectRepeated(path, graph, start, o, use, visit);
      });
  }
}

bool Execution::ConnectSequence(absl::Span<const Path> parts, rdf::TermId graph, rdf::TermId s,
                                rdf::TermId o, rdf::Use use, PairVisitor visit) {
  if (parts.size() == 1) return Connect(parts[0], graph, s, o, use, visit);
  if (s == rdf::kNoTerm && o != rdf::kNoTerm) {
    return Connect(parts.back(), graph, s, o, use, [&](rdf::TermId via, rdf::TermId, rdf::Use u) {
      return ConnectSequence(
          parts.first(parts.size() - 1), graph, s, via, u,
          [&](rdf::TermId from, rdf::TermId, rdf::Use found) { return visit(from, o, found); });
    });
  }
  return Connect(
      parts[0], graph, s, rdf::kNoTerm, use, [&](rdf::TermId from, rdf::TermId via, rdf::Use u) {
        return ConnectSequence(
            parts.subspan(1), graph, via, o, u,
            [&](rdf::TermId, rdf::TermId to, rdf::Use found) { return visit(from, to, found); });
      });
}

// A path with *, + or ?, and at least one end.
bool Execution::ConnectRepeated(const Path& path, rdf::TermId graph, rdf::TermId s, rdf::TermId o,
                                rdf::Use use, PairVisitor visit) {
  const auto [searches, is_new] = memory_.searches.For(&path);
  PathSearch &backward = searches[0], &forward = searches[1];
  if (is_new) {
    backward.Compile(path, false);
    forward.Compile(path, true);
  }
  const rdf::Use start = use & rdf::kUsesNews;
  if (s != rdf::kNoTerm) forward.Start({graph, s, start});
  if (o != rdf::kNoTerm) backward.Start({graph, o, start});
  const GraphReader reader = ReaderOf(graph);
  if (o == rdf::kNoTerm) {
    return forward.ForEachEnd(
        reader, [&](rdf::TermId end, rdf::Use found) { return visit(s, end, use | found); });
  }
  if (s == rdf::kNoTerm) {
    return backward.ForEachEnd(
        reader, [&](rdf::TermId end, rdf::Use found) { return visit(end, o, use | found); });
  }

  // The two searches take turns, so the cost is about twice that of the cheaper one. A search whose
  // end is the same for the next row goes on from where it stopped.
  for (size_t forward_work = 0, backward_work = 0;;) {
    std::optional<rdf::Use> found = forward.SettledUseOf(o);
    if (!found) found = backward.SettledUseOf(s);
    if (found) return budget_.Spend() && visit(s, o, use | *found);
    if (forward.done() || backward.done()) return budget_.Spend();
    const size_t if_forward = forward_work + forward.EstimateAdvance(reader);
    const size_t if_backward = backward_work + backward.EstimateAdvance(reader);
    const bool go_forward = if_forward <= if_backward;
    (go_forward ? forward_work : backward_work) = std::min(if_forward, if_backward);
    if (!(go_forward ? forward : backward).Advance(reader)) return false;
  }
}

// Finds the nodes that the path leads back to.
bool Execution::ConnectToItself(const Path& path, rdf::TermId graph, rdf::Use use,
                                PairVisitor visit) {
  const auto search = [&](rdf::TermId node) {
    return Connect(path, graph, node, node, use, visit);
  };
  if (path.kind != Path::kOneOrMore) return ForEachStart(path, graph, search);

  // A search from every node would be quadratic on a long chain.
  const auto nodes = memory_.sets.Borrow();
  nodes->Reset(1);
  std::vector<std::pair<uint32_t, uint32_t>> arcs;
  Holding holding(budget_);
  const auto add_arc = [&](rdf::TermId s, rdf::TermId o, rdf::Use) {
    const uint32_t from = nodes->Insert(&s).first;
    arcs.emplace_back(from, nodes->Insert(&o).first);
    return holding.GrowTo(arcs.size() * BytesOfRow(2));
  };
  if (!Connect(path.parts[0], graph, rdf::kNoTerm, rdf::kNoTerm, kUntracked, add_arc)) return false;
  const std::vector<bool> on_cycle = NodesOnCycles(nodes->size(), std::move(arcs));
  for (size_t n = 0; n < nodes->size(); ++n) {
    const rdf::TermId node = *(*nodes)[n];
    if (on_cycle[n] && !(HasNews(use) ? visit(node, node, use) : search(node))) return false;
  }
  return true;
}

// Visits once each node from which the path may lead somewhere.
bool Execution::ForEachStart(const Path& path, rdf::TermId graph,
                             absl::FunctionRef<bool(rdf::TermId)> visit) {
  const auto seen = memory_.sets.Borrow();
  seen->Reset(1);
  const auto offer = [&](rdf::TermId node) { return !seen->Insert(&node).second || visit(node); };
  const GraphReader reader = ReaderOf(graph);
  if (ForEachFirstStep(path, true, [](const Path&, bool) {})) {
    return reader.Find({}, [&](const rdf::Triple& triple, rdf::Use) {
      return offer(triple.s) && offer(triple.o);
    });
  }
  bool go_on = true;
  ForEachFirstStep(path, true, [&](const Path& step, bool forward) {
    go_on = go_on && reader.FindStepsFrom(
                         step, rdf::kNoTerm, forward,
                         [&](rdf::TermId near, rdf::TermId, rdf::Use) { return offer(near); });
  });
  return go_on;
}

}  // namespace owlpost::sparql
