#include "services/explainer/core/furthest.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "services/explainer/core/witnesses.h"

namespace owlpost::explainer {
namespace {

using Part = Outline::Part;
using State = Furthest::State;
using sparql::VariableSet;

bool Overlap(const VariableSet& a, const VariableSet& b) { return !(a & b).empty(); }

class Advancer {
 public:
  // The parts that `states` says have failed are not tried.
  Advancer(Inquiry& inquiry, const Outline& outline, const Start& start, std::vector<State> states)
      : inquiry_(inquiry),
        outline_(outline),
        parts_(outline.parts()),
        result_{start, std::move(states), {start.row}},
        kept_(parts_.size()) {
    for (const State state : result_.states) tried_.push_back(state != State::kNotReached);
    for (sparql::Variable variable = 0; variable < start.row.size(); ++variable) {
      if (start.row[variable] != rdf::kNoTerm) bound_.Add(variable);
    }
  }

  Furthest Run(std::optional<size_t> first) && {
    for (std::optional<size_t> next = first ? first : Next(); next; next = Next()) Try(*next);
    return std::move(result_);
  }

 private:
  void Try(size_t part) {
    tried_[part] = kept_[part] = true;
    Solutions solutions = SolveFrom(inquiry_, result_.start, outline_.Keep(kept_));
    kept_[part] = !solutions.empty();
    if (solutions.empty()) {
      if (!solutions.cut) result_.states[part] = State::kFails;
      return;
    }
    result_.states[part] = State::kHolds;
    result_.rows = std::move(solutions.rows);
    bound_ |= parts_[part].binds;
  }

  // Arcs go before filters, so that a filter is blamed only on rows that have the right shape.
  std::optional<size_t> Next() const {
    if (!inquiry_.prober.Spend(std::ssize(parts_))) return std::nullopt;
    const auto is_near = [&](const Part& part) {
      return part.binds.empty() || Overlap(part.binds, bound_);
    };
    if (auto next = First([&](const Part& part) { return part.is_arc() && is_near(part); }))
      return next;
    if (auto next = First([&](const Part& part) {
          return part.stands_alone() ? is_near(part) : IsReady(part);
        })) {
      return next;
    }
    const VariableSet beyond = BeyondFailures();
    return First(
        [&](const Part& part) { return part.stands_alone() && !Overlap(part.binds, beyond); });
  }

  std::optional<size_t> First(absl::FunctionRef<bool(const Part&)> test) const {
    for (size_t n = 0; n < parts_.size(); ++n) {
      if (!tried_[n] && test(parts_[n])) return n;
    }
    return std::nullopt;
  }

  bool IsReady(const Part& part) const {
    if (!part.reads.IsSubsetOf(bound_)) return false;
    VariableSet inputs;
    for (size_t n = part.first_input; &parts_[n] != &part; ++n) {
      if (kept_[n]) inputs |= parts_[n].binds;
    }
    return part.reads.IsSubsetOf(inputs);
  }

  // The variables that only the parts that were set aside lead to.
  VariableSet BeyondFailures() const {
    VariableSet beyond;
    for (bool grew = true;
         std::exchange(grew, false) && inquiry_.prober.Spend(std::ssize(parts_));) {
      for (size_t n = 0; n < parts_.size(); ++n) {
        const VariableSet fresh = parts_[n].binds - bound_ - beyond;
        if (kept_[n] || fresh.empty() || (!tried_[n] && !Overlap(parts_[n].binds, beyond)))
          continue;
        beyond |= fresh;
        grew = true;
      }
    }
    return beyond;
  }

  Inquiry& inquiry_;
  const Outline& outline_;
  const std::vector<Part>& parts_;
  Furthest result_;
  std::vector<bool> kept_, tried_;
  VariableSet bound_;
};

// Marks the arcs that nothing matches, whatever the others bind.
std::vector<State> FindHopeless(Inquiry& inquiry, const Outline& outline) {
  std::vector<State> states(outline.parts().size(), State::kNotReached);
  for (size_t n = 0; n < states.size(); ++n) {
    if (outline.parts()[n].kind != Part::kTriple) continue;
    const Solutions any = inquiry.prober.Solve(outline.KeepOnly(n), inquiry.prober.EmptyRow(), 1);
    if (any.empty() && !any.cut) states[n] = State::kFails;
  }
  return states;
}

// Whether some triple pattern within it matches news, taken alone.
bool MeetsNews(Inquiry& inquiry, const sparql::Pattern& pattern) {
  const Row none = inquiry.prober.EmptyRow();
  const auto is_news = [](const Sighting& found) { return found.use == rdf::kUsesNews; };
  const auto arc = [&](const sparql::TriplePattern& triple) {
    return std::ranges::any_of(
        inquiry.Find(rdf::vocab::kEventGraph, inquiry.prober.Fill(triple, none), 64), is_news);
  };
  const auto within = [&](const sparql::Pattern& inner) { return MeetsNews(inquiry, inner); };
  return std::ranges::any_of(pattern.triples, arc) ||
         std::ranges::any_of(pattern.children, within) ||
         std::ranges::any_of(pattern.select, within, &sparql::Select::where);
}

// A solution of one arc that has a term of the event in it.
std::optional<Row> FindFoothold(Inquiry& inquiry, const Outline& outline) {
  constexpr size_t kMostTriples = 32;
  for (size_t n = 0; n < outline.parts().size() && !inquiry.prober.was_cut(); ++n) {
    const Part& part = outline.parts()[n];
    if (!part.is_arc()) continue;
    const sparql::Pattern alone = outline.KeepOnly(n);
    std::optional<Row> found;
    for (const rdf::Triple& triple : absl::MakeSpan(inquiry.event).subspan(0, kMostTriples)) {
      const bool keep_looking = part.binds.All([&](sparql::Variable variable) {
        for (const rdf::TermId term : {triple.s, triple.o}) {
          if (inquiry.terms[term].is_literal()) continue;
          found = inquiry.prober.EmptyRow();
          (*found)[variable] = term;
          if (!inquiry.prober.Solve(alone, *found, 1).empty()) return false;
        }
        return true;
      });
      if (!keep_looking) return found;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<bool> Furthest::Kept() const {
  std::vector<bool> kept(states.size());
  for (size_t n = 0; n < states.size(); ++n) kept[n] = Holds(n);
  return kept;
}

Solutions SolveFrom(Inquiry& inquiry, const Start& start, sparql::Pattern pattern) {
  constexpr size_t kFew = 8;
  Prober& prober = inquiry.prober;
  if (start.needs_news) return prober.Firing(std::move(pattern), kFew);
  Solutions solutions = start.within ? prober.SolveWithin(std::move(pattern), start.row, kFew)
                                     : prober.Solve(std::move(pattern), start.row, kFew);
  for (Row& row : solutions.rows) row = Merged(std::move(row), start.row);
  return solutions;
}

Furthest Advance(Inquiry& inquiry, const Outline& outline, const Start& start) {
  return Advancer(inquiry, outline, start, FindHopeless(inquiry, outline)).Run({});
}

Furthest AdvanceFromEvent(Inquiry& inquiry, const Outline& outline) {
  constexpr int kMostStarts = 8;
  const std::vector<Part>& parts = outline.parts();
  std::vector<State> states = FindHopeless(inquiry, outline);
  const Start from_news = {.row = inquiry.prober.EmptyRow(), .needs_news = true};
  const auto merit = [](const Furthest& furthest) {
    return std::pair(furthest.Count(State::kHolds), furthest.Count(State::kNotReached));
  };
  std::optional<Furthest> best;
  std::optional<Row> foothold;
  int starts = 0;
  for (size_t n = 0; n < parts.size() && starts < kMostStarts; ++n) {
    if (!parts[n].stands_alone() || states[n] == State::kFails || (best && best->Holds(n)))
      continue;
    const sparql::Pattern alone = outline.KeepOnly(n);
    bool news = false;
    for (const Row& row : SolveFrom(inquiry, from_news, alone).rows) {
      const std::vector<rdf::Use> uses = inquiry.prober.Solve(alone, row, 16).uses;
      news = news ||
             std::ranges::any_of(uses, [](rdf::Use use) { return (use & rdf::kUsesNews) != 0; });
      if (!foothold) foothold = row;  // A type that the event implies, but that was known.
    }
    if (!news) continue;
    ++starts;
    Furthest furthest = Advancer(inquiry, outline, from_news, states).Run(n);
    if (!best || merit(furthest) > merit(*best)) best = std::move(furthest);
  }
  if (best) return *std::move(best);

  // The stored solutions of a UNION or a subquery would hide what stops the event inside it.
  for (size_t n = 0; n < parts.size(); ++n) {
    const bool nested = parts[n].kind == Part::kUnion || parts[n].kind == Part::kSubquery;
    if (nested && MeetsNews(inquiry, *parts[n].pattern)) states[n] = State::kFails;
  }
  if (!foothold) foothold = FindFoothold(inquiry, outline);
  return Advancer(inquiry, outline, {foothold.value_or(from_news.row)}, std::move(states)).Run({});
}

}  // namespace owlpost::explainer
