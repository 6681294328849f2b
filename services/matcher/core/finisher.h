#pragma once

#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "services/matcher/core/chain_join.h"

namespace owlpost::matcher {

// Takes one subscription from its candidates to its answer, within its limits.
class Finisher {
 public:
  Finisher(EventContext& context, const CandidateFinder& finder, Limits limits)
      : context_(context), finder_(finder), limits_(limits), join_(context) {}

  // `candidates` are the subscription's own, each once, with those of one trigger together; a
  // subscription in the slow lane has none. The match is valid until the next call.
  std::optional<Match> Finish(const Subscription& subscription,
                              std::span<const Candidate> candidates);

 private:
  bool JoinChains(const sparql::Evaluation& evaluation, std::span<const Candidate> candidates,
                  size_t enough);
  void SolveSeeds(const sparql::Evaluation& evaluation, size_t enough);
  void NoteKindOfSeed(size_t seed);
  bool ExtendsEarlierSeed(const rdf::TermId* solution, size_t seed, sparql::Budget& budget);
  void SortUnique(sparql::Table& table);
  size_t RowsThatFit() const;
  bool CutAnswer();

  EventContext& context_;
  const CandidateFinder& finder_;
  const Limits limits_;
  ChainJoin join_;

  sparql::Table seeds_;
  std::vector<absl::InlinedVector<Variable, 4>> seed_kinds_;  // The variables that seeds bind.
  sparql::Table solutions_;
  sparql::Answer answer_;

  std::vector<rdf::TermId> cells_;
  std::vector<uint32_t> order_;
};

}  // namespace owlpost::matcher
