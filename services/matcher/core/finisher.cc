#include "services/matcher/core/finisher.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

namespace owlpost::matcher {
namespace {

constexpr size_t kAllRows = std::numeric_limits<size_t>::max();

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

bool BindSameVariables(const rdf::TermId* a, const rdf::TermId* b, size_t width) {
  return std::equal(a, a + width, b, [](rdf::TermId x, rdf::TermId y) {
    return (x == rdf::kNoTerm) == (y == rdf::kNoTerm);
  });
}

}  // namespace

std::optional<Match> Finisher::Finish(const Subscription& subscription,
                                      std::span<const Candidate> candidates) {
  const sparql::Plan& plan = subscription.shape().plan();
  sparql::Budget budget = {limits_.steps};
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
  for (size_t seed = 0; seed < seeds_.rows; ++seed) {
    const auto is_alike = [&](size_t other) {
      return BindSameVariables(seeds_[other], seeds_[seed], seeds_.width);
    };
    if (std::ranges::none_of(seed_kinds_, is_alike)) seed_kinds_.push_back(seed);
    // All the solutions of a seed that extends another have been found already.
    if (ExtendsEarlierSeed(seeds_[seed], seed)) continue;
    const auto keep = [&](const rdf::TermId* row, rdf::Use use) {
      if (!rdf::Fires(use) || ExtendsEarlierSeed(row, seed)) return true;
      solutions_.Add(row);
      return evaluation.budget->Spend(solutions_.width / 8) && solutions_.rows < enough;
    };
    if (!context_.evaluator.Solve(evaluation, seeds_[seed], keep)) return;
  }
}

// Seeds that bind the same variables share no solution. Those that bind different ones may.
bool Finisher::ExtendsEarlierSeed(const rdf::TermId* solution, size_t seed) {
  if (seed_kinds_.size() == 1) return false;
  const size_t width = seeds_.width;
  cells_.resize(width);
  return std::ranges::any_of(seed_kinds_, [&](size_t kind) {
    for (size_t n = 0; n < width; ++n)
      cells_[n] = seeds_[kind][n] == rdf::kNoTerm ? rdf::kNoTerm : solution[n];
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

bool Finisher::CutAnswer() {
  if (answer_.table.rows <= limits_.rows && answer_.graph.size() <= limits_.rows) return false;
  answer_.table.rows = std::min(answer_.table.rows, limits_.rows);
  answer_.table.cells.resize(answer_.table.rows * answer_.table.width);
  answer_.graph.resize(std::min(answer_.graph.size(), limits_.rows));
  return true;
}

}  // namespace owlpost::matcher
