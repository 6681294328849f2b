#include "services/explainer/proof/prover.h"

#include <optional>

#include "common/base/status.h"
#include "services/explainer/proof/event_theory.h"
#include "services/explainer/proof/shortfall.h"
#include "services/explainer/proof/transcript.h"

namespace owlpost::explainer {

struct Prover::State {
  // Some or all of the event and the knowledge, with what has been proved from it.
  struct Ground {
    Ground(State& state, reasoner::Snapshot at, absl::Span<const Triple> triples, bool with_facts)
        : snapshot(std::move(at)),
          event(triples.begin(), triples.end()),
          theory(snapshot, overlay, event, with_facts, state.axioms, state.schema),
          transcript(*snapshot.schema->program, state.axioms, state.terms, state.phrases, event,
                     state.statements) {}

    const reasoner::Snapshot snapshot;
    const absl::flat_hash_set<Triple> event;
    reasoner::Overlay overlay;
    rdf::EventGraph expanded;
    std::vector<reasoner::Contradiction> contradictions;
    EventTheory theory;
    Proofs proofs;
    Transcript transcript;
  };

  State(const reasoner::Snapshot& at, const rdf::TermScope& scope, sparql::PrefixList prefixes,
        std::vector<explanation::Statement>& out)
      : snapshot(at),
        terms(scope),
        statements(out),
        axioms(at.schema->program->ontology(), at.knowledge),
        schema(axioms),
        phrases(terms, axioms, prefixes) {}

  // These are parts of the world that was expanded, and so within the same limit.
  Ground& Lay(std::optional<Ground>& ground, const reasoner::Snapshot& at,
              absl::Span<const Triple> triples, bool with_facts) {
    if (ground) return *ground;
    ground.emplace(*this, at, triples, with_facts);
    ground->overlay
        .Expand(ground->snapshot, terms, triples, ground->expanded, ground->contradictions)
        .IgnoreError();
    return *ground;
  }

  Ground& WithoutFacts() {
    const std::shared_ptr<const reasoner::Facts> facts(snapshot.schema, &snapshot.schema->facts);
    return Lay(without_facts, {snapshot.knowledge, snapshot.schema, facts}, event, false);
  }

  std::optional<explanation::StatementId> Prove(Ground& ground, const Triple& triple) {
    if (should_stop && should_stop()) steps_left = 0;
    const int64_t allowed = std::min(steps_left, kStepsPerProof);
    int64_t steps = allowed;
    const bool found = FindProof(ground.theory, triple, steps, ground.proofs);
    steps_left -= allowed - steps;
    return found ? std::optional(ground.transcript.Write(triple, ground.proofs)) : std::nullopt;
  }

  explanation::StatementId Trace(Ground& ground, const Triple& triple) {
    const std::optional<explanation::StatementId> proved = Prove(ground, triple);
    return proved ? *proved : ground.transcript.WriteUnproved(triple);
  }

  const reasoner::Snapshot& snapshot;
  const rdf::TermScope& terms;
  std::vector<explanation::Statement>& statements;
  Axioms axioms;
  SchemaTheory schema;
  Phrases phrases;
  std::vector<Triple> event;
  const rdf::EventGraph* expanded = nullptr;
  std::optional<Ground> world, without_facts, without_event;
  int64_t steps_left = kStepsInAll;
  std::function<bool()> should_stop;
};

Prover::Prover(const reasoner::Snapshot& snapshot, const rdf::TermScope& terms,
               sparql::PrefixList prefixes, std::vector<explanation::Statement>& statements)
    : state_(std::make_unique<State>(snapshot, terms, prefixes, statements)) {}

Prover::~Prover() = default;

absl::Status Prover::Expand(absl::Span<const Triple> event, rdf::EventGraph& expanded,
                            std::vector<reasoner::Contradiction>& contradictions) {
  state_->event.assign(event.begin(), event.end());
  state_->expanded = &expanded;
  State::Ground& world = state_->world.emplace(*state_, state_->snapshot, event, true);
  return world.overlay.Expand(world.snapshot, state_->terms, event, expanded, contradictions);
}

explanation::StatementId Prover::Trace(const Triple& triple) {
  State& state = *state_;
  const uint32_t at = state.expanded->PositionOf(triple);
  if (at != rdf::EventGraph::kAbsent && state.expanded->is_stored(at) &&
      !state.world->event.contains(triple)) {
    if (const auto proved = state.Prove(state.WithoutFacts(), triple)) return *proved;
  }
  return state.Trace(*state.world, triple);
}

explanation::StatementId Prover::TraceInKnowledge(const Triple& triple) {
  return state_->Trace(state_->Lay(state_->without_event, state_->snapshot, {}, true), triple);
}

std::string Prover::Name(rdf::Term term) const { return state_->phrases.Name(term); }

std::string Prover::Sentence(const Triple& triple) const {
  return state_->phrases.Sentence(triple);
}

std::vector<explanation::Cause> Prover::WhyNotMember(absl::Span<const TermId> individuals,
                                                     TermId type) const {
  return FindShortfalls(individuals, type, state_->world->overlay, state_->axioms, state_->phrases);
}

std::vector<explanation::Cause> Prover::WhyNoValue(absl::Span<const TermId> individuals,
                                                   TermId property) {
  return FindUnnamedValue(individuals, property, state_->world->overlay, state_->axioms,
                          state_->phrases);
}

void Prover::StopWhen(std::function<bool()> should_stop) {
  state_->should_stop = std::move(should_stop);
}

}  // namespace owlpost::explainer
