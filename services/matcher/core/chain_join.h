#pragma once

#include <vector>

#include "services/matcher/chains/subscription.h"
#include "services/matcher/core/candidate_finder.h"
#include "services/matcher/core/node_mapping.h"

namespace owlpost::matcher {

// Runs a trigger from one statement: joins its nodes' solutions, and checks its filters.
class ChainJoin {
 public:
  explicit ChainJoin(EventContext& context) : context_(context), mapping_(context) {}

  // For a conjunctive subscription, appends the solutions that use the statement and fire it, until
  // `rows` has `enough`. Returns false if they are too many for the chain's fixed order to suit.
  bool AddSolutions(const sparql::Evaluation& evaluation, const Subscription& subscription,
                    TriggerId trigger, const Statement& statement, size_t enough,
                    sparql::Table& rows);

  // Appends rows for Evaluator::Solve(), such that each solution that uses the statement in the
  // head's place extends one of them.
  void AddSeeds(const sparql::Evaluation& evaluation, const Subscription& subscription,
                TriggerId trigger, const Statement& statement, sparql::Table& rows);

 private:
  // Binds the head. Returns false if the statement does not match it.
  bool Start(const sparql::Evaluation& evaluation, const Subscription& subscription,
             TriggerId trigger, const Statement& statement, sparql::Table& rows);
  bool RunsThroughEmptyNode() const;

  // Each of these returns false to stop the join. Step `done` has just been matched.
  bool After(size_t done, rdf::Use use);
  bool MatchNode(size_t step, rdf::Use use);
  bool MatchAny(size_t step, const rdf::Triple& pattern, rdf::Use use);
  bool Emit(rdf::Use use);

  rdf::TermId ValueOf(Operand operand) const {
    if (operand.is_variable()) return row_[operand.index];
    return operand.is_constant() ? evaluation_->constants[operand.index] : rdf::kNoTerm;
  }
  bool Bind(Operand operand, rdf::TermId term);

  EventContext& context_;
  NodeMapping mapping_;

  const sparql::Evaluation* evaluation_ = nullptr;
  const Trigger* trigger_ = nullptr;
  size_t steps_ = 0;
  bool seeding_ = false;
  bool saturated_ = false;
  int64_t allowance_ = 0;  // The moves left before this attempt is given up.
  size_t enough_ = 0;
  std::vector<rdf::TermId> row_;
  sparql::Table* rows_ = nullptr;
};

}  // namespace owlpost::matcher
