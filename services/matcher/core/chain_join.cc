#include "services/matcher/core/chain_join.h"

#include <limits>

namespace owlpost::matcher {
namespace {

// Most joins end within a few moves, sooner than their nodes could be mapped.
constexpr int64_t kMovesBeforeMapping = 48;
constexpr int64_t kNoAllowance = std::numeric_limits<int64_t>::max();

}  // namespace

bool ChainJoin::Start(const sparql::Evaluation& evaluation, const Subscription& subscription,
                      TriggerId trigger, const Statement& statement, sparql::Table& rows) {
  evaluation_ = &evaluation;
  trigger_ = &subscription.shape().trigger(trigger);
  steps_ = trigger_->steps.size();
  saturated_ = false;
  rows_ = &rows;
  row_.assign(subscription.shape().width(), rdf::kNoTerm);
  const Node& head = trigger_->head();
  const auto [s, p, o] = statement.triple;
  const bool is_thing = p == rdf::vocab::kType && o == rdf::vocab::kThing;
  return (!is_thing || AsksForThing(head, evaluation.constants)) && Bind(head.s, s) &&
         Bind(head.p, p) && Bind(head.o, o);
}

bool ChainJoin::AddSolutions(const sparql::Evaluation& evaluation, const Subscription& subscription,
                             TriggerId trigger, const Statement& statement, size_t enough,
                             sparql::Table& rows) {
  if (!Start(evaluation, subscription, trigger, statement, rows) || RunsThroughEmptyNode())
    return true;
  seeding_ = false;
  enough_ = enough;
  allowance_ = context_.methods.saturation ? kMovesBeforeMapping : kNoAllowance;
  const size_t before = rows.rows;
  After(0, statement.use);
  if (allowance_ >= 0) return true;

  rows.rows = before;
  rows.cells.resize(before * rows.width);
  const NodeMapping::Outcome outcome =
      mapping_.Saturate(*trigger_, evaluation.constants, row_, *evaluation.budget);
  if (outcome == NodeMapping::Outcome::kSaturated) {
    saturated_ = true;
    allowance_ = kNoAllowance;
    After(0, statement.use);
  }
  return outcome != NodeMapping::Outcome::kTooWide;
}

void ChainJoin::AddSeeds(const sparql::Evaluation& evaluation, const Subscription& subscription,
                         TriggerId trigger, const Statement& statement, sparql::Table& rows) {
  if (!Start(evaluation, subscription, trigger, statement, rows)) return;
  seeding_ = true;
  enough_ = std::numeric_limits<size_t>::max();
  allowance_ = kNoAllowance;
  if (subscription.shape().is_conjunctive()) steps_ = 1;
  After(0, statement.use);
}

// A node that an earlier chain found to have no solution discards this chain too.
bool ChainJoin::RunsThroughEmptyNode() const {
  for (size_t n = Reach::kRoots; n < trigger_->reaches.size() && trigger_->reaches[n].depth == 1;
       ++n) {
    const Reach& reach = trigger_->reaches[n];
    const Link link = {ValueOf(trigger_->reaches[reach.from].end), ValueOf(reach.node->p),
                       reach.forward};
    if (context_.nodes.IsKnownEmpty(link) && !AsksForThing(*reach.node, evaluation_->constants))
      return true;
  }
  return false;
}

bool ChainJoin::Bind(Operand operand, rdf::TermId term) {
  if (const rdf::TermId known = ValueOf(operand)) return known == term;
  row_[operand.index] = term;
  return true;
}

bool ChainJoin::After(size_t done, rdf::Use use) {
  if (--allowance_ < 0 || !evaluation_->budget->Spend()) return false;
  const uint32_t end = seeding_ ? 0 : trigger_->steps[done].filters_end;
  for (uint32_t n = done == 0 ? 0 : trigger_->steps[done - 1].filters_end; n < end; ++n) {
    if (!context_.evaluator.Test(*evaluation_, *trigger_->filters[n], row_.data())) return true;
  }
  return done + 1 == steps_ ? Emit(use) : MatchNode(done + 1, use);
}

bool ChainJoin::MatchNode(size_t step, rdf::Use use) {
  const Node& node = *trigger_->steps[step].node;
  const rdf::Triple pattern = {ValueOf(node.s), ValueOf(node.p), ValueOf(node.o)};
  const bool forward = pattern.s != rdf::kNoTerm;
  const rdf::TermId from = forward ? pattern.s : pattern.o;
  const Operand far = forward ? node.o : node.s;
  if (from == rdf::kNoTerm || node.graph.is_constant() ||
      AsksForThing(node, evaluation_->constants) ||
      (pattern.p == rdf::kNoTerm && node.path == nullptr)) {
    return MatchAny(step, pattern, use);
  }
  if (pattern.s != rdf::kNoTerm && pattern.o != rdf::kNoTerm) {
    // Paths occur only where the evaluator will check them anyway.
    const rdf::Use found = node.path != nullptr ? rdf::kUsesStored : context_.nodes.UseOf(pattern);
    return found == rdf::kUsesNothing || After(step, use | found);
  }

  const auto extend = [&](rdf::TermId term, rdf::Use found) {
    if (saturated_ && !mapping_.Allows(far.index, term)) return evaluation_->budget->Spend();
    row_[far.index] = term;
    return After(step, use | found);
  };
  bool go_on = true;
  if (node.path == nullptr) {
    go_on = context_.nodes.ForEach({from, pattern.p, forward}, extend);
  } else {
    std::vector<rdf::TermId> ends;  // Gathered first, since a later step may need the evaluator.
    go_on = context_.evaluator.Walk(*evaluation_, *node.path, from, forward, [&](rdf::TermId end) {
      ends.push_back(end);
      return true;
    });
    for (const rdf::TermId end : ends) go_on = go_on && extend(end, rdf::kUsesStored);
  }
  row_[far.index] = rdf::kNoTerm;
  return go_on;
}

bool ChainJoin::MatchAny(size_t step, const rdf::Triple& pattern, rdf::Use use) {
  const Node& node = *trigger_->steps[step].node;
  rdf::Triple asked = pattern;
  // owl:Thing has members only for a pattern that names it.
  if (asked.o == rdf::vocab::kThing && !AsksForThing(node, evaluation_->constants))
    asked.o = rdf::kNoTerm;
  return context_.world->Find(
      ValueOf(node.graph), asked, [&](const rdf::Triple& triple, rdf::Use found) {
        const bool fits =
            Bind(node.s, triple.s) && Bind(node.p, triple.p) && Bind(node.o, triple.o);
        const bool go_on = fits ? After(step, use | found) : evaluation_->budget->Spend();
        if (pattern.s == rdf::kNoTerm) row_[node.s.index] = rdf::kNoTerm;
        if (pattern.p == rdf::kNoTerm) row_[node.p.index] = rdf::kNoTerm;
        if (pattern.o == rdf::kNoTerm) row_[node.o.index] = rdf::kNoTerm;
        return go_on;
      });
}

bool ChainJoin::Emit(rdf::Use use) {
  if (!seeding_ && !rdf::Fires(use)) return true;
  rows_->Add(row_.data());
  if (seeding_) {
    rdf::TermId* seed = rows_->cells.data() + (rows_->rows - 1) * rows_->width;
    for (Variable variable = 0; variable < rows_->width; ++variable) {
      if (!trigger_->chain->visible.Has(variable)) seed[variable] = rdf::kNoTerm;
    }
  }
  // Wide rows cost more, which bounds the table's memory.
  return evaluation_->budget->Spend(rows_->width / 8) && rows_->rows < enough_;
}

}  // namespace owlpost::matcher
