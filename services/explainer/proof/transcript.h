#pragma once

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common/explanation/explanation.h"
#include "services/explainer/proof/phrases.h"
#include "services/explainer/proof/search.h"
#include "services/reasoner/core/rules/program.h"

namespace owlpost::explainer {

// Turns proofs into statements for users. A step that is only the reasoner's bookkeeping, or that
// has one of its helpers in it, is left out, and its premises take its place.
class Transcript {
 public:
  // It appends to `statements`. The arguments must outlive it.
  Transcript(const reasoner::Program& program, const Axioms& axioms, const rdf::TermScope& terms,
             const Phrases& phrases, const absl::flat_hash_set<Triple>& event,
             std::vector<explanation::Statement>& statements)
      : program_(program),
        axioms_(axioms),
        terms_(terms),
        phrases_(phrases),
        event_(event),
        statements_(statements) {}

  // `goal` has no private id, and is given or is among `proofs`, which may only have grown since
  // the last call.
  explanation::StatementId Write(const Triple& goal, const Proofs& proofs);

  explanation::StatementId WriteUnproved(const Triple& goal);

 private:
  // What stands for a goal among the premises of another.
  struct Shown {
    std::vector<explanation::StatementId> statements;
    const char* rule = nullptr;  // The name for a step that rests on these, if it hides EL steps.
  };

  void WriteAll(const Triple& goal, const Proofs& proofs);
  Shown Show(const Triple& goal, const Derivation& derivation);
  explanation::StatementId AddGiven(const Triple& goal);
  explanation::StatementId Add(const Triple& triple, explanation::Statement statement);
  bool IsEncoding(TermId id) const;

  const reasoner::Program& program_;
  const Axioms& axioms_;
  const rdf::TermScope& terms_;
  const Phrases& phrases_;
  const absl::flat_hash_set<Triple>& event_;
  std::vector<explanation::Statement>& statements_;
  absl::flat_hash_map<Triple, Shown> shown_;
  absl::flat_hash_map<Triple, explanation::StatementId> written_;  // By the triple as it is shown.
};

}  // namespace owlpost::explainer
