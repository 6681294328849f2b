#pragma once

#include <memory>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common/rdf/graph/quad_set.h"
#include "services/reasoner/core/fact_store.h"
#include "services/reasoner/core/reasoner.h"
#include "services/reasoner/core/rules/runner.h"

namespace owlpost::reasoner {

// Keeps the closure of the stated facts under one schema.
//
// Individuals that are the same are merged: their triples move to one representative. A deletion
// finds what has lost its support (doubt.h), erases that, and derives again what still follows.
class Materializer {
 public:
  // Starts with the closure of the schema, which is `axioms` and the seeds of `program`. `stated`
  // is the caller's view of the stated quads, which it changes before it calls Add() or Remove().
  Materializer(std::shared_ptr<const Program> program, absl::Span<const Triple> axioms,
               const rdf::QuadSet& stated);

  const std::shared_ptr<const CompiledSchema>& schema() const { return schema_; }
  const Program& program() const { return *program_; }
  FactStore& store() { return store_; }
  const FactStore& store() const { return store_; }

  void Add(const Triple& stated);

  // None of `unstated` may be stated any longer, in any graph.
  void Remove(absl::Span<const Triple> unstated);

  // Whether a triple of the store is given: stated under some names, or in the schema's closure.
  bool IsGiven(const Triple& triple) const;

  // Whether some class or property of the schema has been merged with another term.
  bool merged_vocabulary() const { return merged_vocabulary_; }

  std::vector<Contradiction> TakeContradictions() { return std::exchange(contradictions_, {}); }

  // The axioms that rules have derived. They take effect only in a schema that is compiled with
  // them.
  std::vector<Triple> TakeDerivedAxioms() { return std::exchange(derived_axioms_, {}); }

  // As the sink of a Runner.
  bool Derive(const Triple& triple);
  void Contradict(const Rule& rule, const Frame& frame);

 private:
  bool IsGivenAsWritten(const Triple& triple) const;
  bool Follows(const Triple& triple) const;
  void Drain();
  void Fire(const Triple& triple);
  void Rename(const Triple& triple);
  void Merge(TermId a, TermId b);
  std::vector<TermId> MembersOf(TermId representative) const;

  const std::shared_ptr<const Program> program_;
  const rdf::QuadSet& stated_;
  FactStore store_;
  const Runner<FactStore> runner_;
  std::shared_ptr<const CompiledSchema> schema_;

  // The given triples that the store holds, or once held, under other names. A group that splits is
  // rebuilt from them.
  rdf::MutableGraph renamed_;

  std::vector<Triple> pending_;
  std::vector<Contradiction> contradictions_;
  std::vector<Triple> derived_axioms_;
  bool reports_ = true;
  bool merged_vocabulary_ = false;
};

}  // namespace owlpost::reasoner
