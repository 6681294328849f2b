#include "services/matcher/core/finisher.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <ranges>

namespace owlpost::matcher {
namespace {

constexpr size_t kAllRows = std::numeric_limits<size_t>::max();

// A table with no columns has no address for its rows.
constexpr rdf::TermId kSeedOfNoVariable = rdf::kNoTerm;

// How many solutions settle the answer, or show that it is over the limit.
size_t EnoughSolutions(const sparql::Plan& plan, size_t row_limit) {
  const sparql::Select& select = plan.select;
  if (select.grouped || select.distinct || !select.having.empty() || !select.order_by.empty() ||
      select.offset > 0) {
    return kAllRows;
  }
  if (plan.form == sparql::QueryForm::kAsk) return 1;
  const size_t needed = plan.form == sparql::QueryForm::kSelect ? row_limit + 1 : kAllRows;
  return std::clamp<size_t>(select.limit.value_or(needed), 1, needed);
}

bool RowBefore(const rdf::TermId* a, const rdf::TermId* b, size_t width) {
  return std::lexicographical_compare(a, a + width, b, b + width);
}

}  // namespace

std::optional<Match> Finisher::Finish(const Subscription& subscription,
                                      std::span<const Candidate> candidates) {
  const sparql::Plan& plan = subscription.shape().plan();
  sparql::Budget budget = {limits_.steps, limits_.working_bytes};
  const sparql::Evaluation evaluation =
      context_.EvaluationOf(plan, subscription.constants().data(), budget);
  const size_t enough = EnoughSolutions(plan, limits_.rows);
  const size_t width = plan.variable_names.size();

  solutions_.Reset(width);
  const bool joinable = subscription.shape().is_conjunctive() && !subscription.in_slow_lane();
  if (!joinable || (!JoinChains(evaluation, candidates, enough) && !budget.exhausted())) {
    seeds_.Reset(width);
    if (subscription.in_slow_lane()) {
      cells_.assign(width, rdf::kNoTerm);
      seeds_.Add(cells_.data());
    }
    for (const Candidate& c : candidates) {
      join_.AddSeeds(evaluation, subscription, c.trigger, finder_.statement(c.statement), seeds_);
    }
    SolveSeeds(evaluation, enough);
  }

  bool out_of_work = budget.exhausted() && solutions_.rows < enough;
  if (solutions_.rows == 0) {
    if (!out_of_work) return std::nullopt;
    answer_.table.Reset(plan.select.projection.size());
    answer_.graph.clear();
  } else {
    budget.steps = limits_.steps + static_cast<int64_t>(solutions_.rows);
    budget.bytes = limits_.working_bytes;
    context_.evaluator.Finish(evaluation, solutions_, answer_);
    out_of_work |= budget.exhausted();
  }
  if (answer_.empty() && !out_of_work) return std::nullopt;
  const Match::Cut rows_cut = CutAnswer() ? Match::Cut::kAtRowLimit : Match::Cut::kNo;
  return Match{subscription.id(), plan, answer_, out_of_work ? Match::Cut::kAtWorkLimit : rows_cut};
}

bool Finisher::JoinChains(const sparql::Evaluation& evaluation,
                          std::span<const Candidate> candidates, size_t enough) {
  // A solution that uses several statements is found from each, so until the repeats are gone only
  // a single row is sure to be enough.
  const bool repeats = candidates.front().trigger != candidates.back().trigger;
  if (repeats && enough > 1) enough = kAllRows;
  bool joined = true;
  for (size_t n = 0; joined && n < candidates.size() && solutions_.rows < enough; ++n) {
    const Candidate& c = candidates[n];
    joined = join_.AddSolutions(evaluation, *c.subscription, c.trigger,
                                finder_.statement(c.statement), enough, solutions_);
  }
  if (repeats) SortUnique(solutions_);
  return joined;
}

void Finisher::SolveSeeds(const sparql::Evaluation& evaluation, size_t enough) {
  SortUnique(seeds_);
  seed_kinds_.clear();
  solutions_.Reset(seeds_.width);
  if (seeds_.rows == 0) return;
  sparql::Budget& budget = *evaluation.budget;
  size_t begun = 0;
  const auto next_seed = [&]() -> const rdf::TermId* {
    while (begun < seeds_.rows && !budget.exhausted()) {
      const size_t seed = begun++;
      if (seeds_.rows > 1) NoteKindOfSeed(seed);
      // All the solutions of a seed that extends another have been found already.
      if (ExtendsEarlierSeed(seeds_[seed], seed, budget)) continue;
      return seeds_.width == 0 ? &kSeedOfNoVariable : seeds_[seed];
    }
    return nullptr;
  };
  context_.evaluator.SolveEach(evaluation, next_seed, [&](const rdf::TermId* row, rdf::Use use) {
    if (!rdf::Fires(use) || ExtendsEarlierSeed(row, begun - 1, budget)) return true;
    solutions_.Add(row);
    return budget.Spend(solutions_.width / 8) && solutions_.rows < enough;
  });
}

void Finisher::NoteKindOfSeed(size_t seed) {
  auto& kind = seed_kinds_.emplace_back();
  for (Variable variable = 0; variable < seeds_.width; ++variable) {
    if (seeds_[seed][variable] != rdf::kNoTerm) kind.push_back(variable);
  }
  if (std::ranges::count(seed_kinds_, kind) > 1) seed_kinds_.pop_back();
}

// Seeds that bind the same variables share no solution. Those that bind different ones may.
bool Finisher::ExtendsEarlierSeed(const rdf::TermId* solution, size_t seed,
                                  sparql::Budget& budget) {
  if (seed_kinds_.size() <= 1) return false;
  const size_t width = seeds_.width;
  budget.Spend(std::ssize(seed_kinds_) / 16);
  return std::ranges::any_of(seed_kinds_, [&](const auto& kind) {
    if (std::ranges::any_of(kind, [&](Variable v) { return solution[v] == rdf::kNoTerm; }))
      return false;
    budget.Spend(static_cast<int64_t>(width / 8));
    cells_.assign(width, rdf::kNoTerm);
    for (const Variable variable : kind) cells_[variable] = solution[variable];
    const auto earlier = std::views::iota(uint32_t{0}, static_cast<uint32_t>(seed));
    const auto found = std::ranges::partition_point(
        earlier, [&](uint32_t other) { return RowBefore(seeds_[other], cells_.data(), width); });
    return found != earlier.end() && std::equal(cells_.begin(), cells_.end(), seeds_[*found]);
  });
}

void Finisher::SortUnique(sparql::Table& table) {
  if (table.rows < 2) return;
  const size_t width = table.width;
  order_.resize(table.rows);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_,
                    [&](uint32_t a, uint32_t b) { return RowBefore(table[a], table[b], width); });
  cells_.swap(table.cells);
  table.Reset(width);
  for (const uint32_t row : order_) {
    const rdf::TermId* cells = cells_.data() + row * width;
    if (table.rows == 0 || !std::equal(cells, cells + width, table[table.rows - 1]))
      table.Add(cells);
  }
}

// Rows, or for CONSTRUCT triples. A few always fit, so that most answers need no measuring.
size_t Finisher::RowsThatFit() const {
  constexpr size_t kAlwaysFit = 16;
  const size_t rows = std::min(std::max(answer_.table.rows, answer_.graph.size()), limits_.rows);
  if (rows <= kAlwaysFit) return rows;
  size_t bytes = 0;
  const auto measure = [&](rdf::TermId id) {
    if (id != rdf::kNoTerm) bytes += (*context_.terms)[id].bytes().size();
  };
  for (size_t row = 0; row < rows; ++row) {
    if (answer_.graph.empty()) {
      std::for_each_n(answer_.table[row], answer_.table.width, measure);
    } else {
      const auto [s, p, o] = answer_.graph[row];
      std::ranges::for_each(std::array{s, p, o}, measure);
    }
    if (bytes > limits_.result_bytes) return std::max(row, kAlwaysFit);
  }
  return rows;
}

bool Finisher::CutAnswer() {
  const size_t most = RowsThatFit();
  if (answer_.table.rows <= most && answer_.graph.size() <= most) return false;
  answer_.table.rows = std::min(answer_.table.rows, most);
  answer_.table.cells.resize(answer_.table.rows * answer_.table.width);
  answer_.graph.resize(std::min(answer_.graph.size(), most));
  return true;
}

}  // namespace owlpost::matcher
