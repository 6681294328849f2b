// Estimates for ordering joins. A wrong one costs time, and never changes a result.

#include <algorithm>

#include "common/sparql/evaluate/execution.h"

namespace owlpost::sparql {
namespace {

// Far from overflowing, even when summed over a UNION and weighted.
constexpr size_t kVeryMany = size_t{1} << 36;

// How many times as many terms a path is taken to reach as its first step does.
constexpr size_t kPathSpread = 8;

bool BindsAny(const Place& place, const VariableSet& variables) {
  return !variables.All([&](Variable variable) { return place.row[variable] == rdf::kNoTerm; });
}

}  // namespace

size_t Execution::Estimate(const TriplePattern& triple, const Place& place) const {
  budget_.Spend();
  return dataset_.Estimate(
      place.graph, {TermOf(triple.s, place), TermOf(triple.p, place), TermOf(triple.o, place)});
}

size_t Execution::Estimate(const PathPattern& pattern, const Place& place) const {
  const rdf::TermId s = TermOf(pattern.s, place), o = TermOf(pattern.o, place);
  if (s != rdf::kNoTerm && o != rdf::kNoTerm) return 2;
  const rdf::TermId start = s != rdf::kNoTerm ? s : o;
  size_t first_steps = 0;
  const bool can_be_empty =
      ForEachFirstStep(pattern.path, o == rdf::kNoTerm, [&](const Path& step, bool forward) {
        budget_.Spend();
        first_steps += ReaderOf(place.graph).EstimateStepsFrom(step, start, forward);
      });
  if (can_be_empty && start == rdf::kNoTerm) return kVeryMany;
  const bool repeats =
      pattern.path.kind == Path::kZeroOrMore || pattern.path.kind == Path::kOneOrMore;
  return first_steps * (repeats ? kPathSpread : 1) + (can_be_empty ? 1 : 0);
}

size_t Execution::Estimate(const Select& select, const Place& place) const {
  if (select.grouped && select.group_by.empty()) return 1;
  return std::min<uint64_t>(Estimate(select.where, place), select.limit.value_or(kVeryMany));
}

size_t Execution::Estimate(const Pattern& pattern, const Place& place) const {
  size_t rows = kVeryMany;
  const auto take_least = [&](const auto& parts) {
    for (size_t n = 0; n < parts.size() && rows > 1; ++n) {
      rows = std::min(rows, Estimate(parts[n], place));
    }
  };
  switch (pattern.kind) {
    case Pattern::kBgp:
      if (pattern.triples.empty() && pattern.paths.empty()) return 1;
      take_least(pattern.triples);
      take_least(pattern.paths);
      return rows;
    case Pattern::kJoin:
      take_least(pattern.children);
      return rows;
    case Pattern::kUnion:
      rows = 0;
      for (const Pattern& branch : pattern.children) rows += Estimate(branch, place);
      return std::min(rows, kVeryMany);
    case Pattern::kValues:
      return BindsAny(place, pattern.scope.possible) ? 1 : pattern.row_count;
    case Pattern::kSubquery:
      return Estimate(pattern.select[0], place);
    case Pattern::kGraph: {
      // Stored graphs are mostly within the default graph, which stands in for an unknown one.
      const rdf::TermId graph = TermOf(pattern.graph, place);
      const size_t inside = Estimate(pattern.children[0], {place.row, graph, place.outer});
      return graph == rdf::kNoTerm ? inside + 2 : inside;
    }
    default:
      return Estimate(pattern.children[0], place);
  }
}

}  // namespace owlpost::sparql
