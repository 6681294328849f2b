#pragma once

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "services/explainer/proof/schema_theory.h"
#include "services/explainer/proof/search.h"
#include "services/explainer/proof/spelled_world.h"

namespace owlpost::explainer {

// All the ways in which the reasoner gets a triple of an event's world. Its rules are run
// backwards as they are. What it does outside them is added here: equality and owl:Thing.
class EventTheory : public Theory {
 public:
  // `overlay` has expanded `event` at `snapshot`. Unless `with_facts`, only the event and the
  // schema are given. All must outlive it.
  EventTheory(const reasoner::Snapshot& snapshot, const reasoner::Overlay& overlay,
              const absl::flat_hash_set<Triple>& event, bool with_facts, Axioms& axioms,
              SchemaTheory& schema);

  bool IsGiven(const Triple& goal) const override;
  void ForEachDerivation(const Triple& goal, Effort& effort, DerivationVisitor visit) override;

 private:
  bool ByRules(const Triple& goal, const SpelledWorld& world, DerivationVisitor visit);
  Derivation Instance(const reasoner::Rule& rule, const reasoner::Frame& frame, const Triple& goal);
  void NeedForWitness(const Triple& goal, Derivation& derivation);
  bool ByMention(const Triple& goal, DerivationVisitor visit) const;
  bool OfSameness(const Triple& goal, Effort& effort, DerivationVisitor visit);
  bool ByReplacement(const Triple& goal, TermId Triple::* end, Effort& effort,
                     DerivationVisitor visit);
  bool ByRenaming(const Triple& goal, const SpelledWorld& world, DerivationVisitor visit) const;
  bool IsTooWide(TermId term, Effort& effort) const;
  bool ForEachPartner(TermId term, Effort& effort, absl::FunctionRef<bool(TermId)> visit);

  const reasoner::Snapshot& snapshot_;
  const reasoner::Program& program_;
  const reasoner::Overlay& overlay_;
  const absl::flat_hash_set<Triple>& event_;
  const bool with_facts_;
  Axioms& axioms_;
  SchemaTheory& schema_;
  const absl::flat_hash_set<Triple> seeds_;

  // By term, those that the event says it is the same as.
  absl::flat_hash_map<TermId, std::vector<TermId>> linked_;
};

}  // namespace owlpost::explainer
