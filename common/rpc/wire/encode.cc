#include "common/rpc/wire/encode.h"

#include <algorithm>

namespace owlpost::wire {
namespace {

void AddReserved(const rdf::Triple& triple, google::protobuf::RepeatedField<uint32_t>& out) {
  out.AddAlreadyReserved(triple.s);
  out.AddAlreadyReserved(triple.p);
  out.AddAlreadyReserved(triple.o);
}

}  // namespace

void Encode(const rdf::TermTable& terms, v1::Terms& out) {
  out.Clear();
  out.mutable_sizes()->Reserve(terms.size());
  for (rdf::TermId id = 1; id <= terms.size(); ++id) AppendTerm(terms[id], out);
}

void Encode(const rdf::EventBatch& batch, v1::EventBatch& out) {
  Encode(batch.terms, *out.mutable_terms());
  out.clear_ids();
  out.clear_triple_counts();
  out.clear_triples();
  for (const rdf::EventBatch::Event& event : batch.events) {
    const absl::Span<const rdf::Triple> triples = batch.TriplesOf(event);
    out.add_ids(event.id);
    out.add_triple_counts(triples.size());
    out.mutable_triples()->Reserve(out.triples_size() + 3 * triples.size());
    for (const rdf::Triple& triple : triples) AddReserved(triple, *out.mutable_triples());
  }
}

void Encode(const rdf::QuadBatch& batch, v1::QuadBatch& out) {
  Encode(batch.terms, *out.mutable_terms());
  out.clear_quads();
  out.mutable_quads()->Reserve(4 * batch.quads.size());
  for (const rdf::Quad& quad : batch.quads) {
    AddReserved(quad.triple, *out.mutable_quads());
    out.mutable_quads()->AddAlreadyReserved(quad.graph);
  }
}

void AddWarning(std::string_view warning, google::protobuf::RepeatedPtrField<std::string>& out) {
  constexpr int kMostWarnings = 20;
  if (out.size() < kMostWarnings && std::find(out.begin(), out.end(), warning) == out.end()) {
    out.Add(std::string(warning));
  }
}

void TermNumberer::Reset(const rdf::TermScope& scope, v1::Terms& out) {
  scope_ = &scope;
  out_ = &out;
  out.Clear();
  // The next table is likely to be as large as the last, and clear() frees the memory.
  const size_t last_size = numbers_.size();
  numbers_.clear();
  numbers_.reserve(last_size);
}

}  // namespace owlpost::wire
