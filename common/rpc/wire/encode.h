#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/batch.h"
#include "common/rdf/term_scope.h"
#include "owlpost/v1/graph.pb.h"

namespace owlpost::wire {

// Returns the term's number.
inline uint32_t AppendTerm(rdf::Term term, v1::Terms& out) {
  out.mutable_data()->append(term.bytes());
  out.add_sizes(term.bytes().size());
  return out.sizes_size();
}

// Each replaces `out`, reusing its memory. Terms keep their numbers.
void Encode(const rdf::TermTable& terms, v1::Terms& out);
void Encode(const rdf::EventBatch& batch, v1::EventBatch& out);
void Encode(const rdf::QuadBatch& batch, v1::QuadBatch& out);

// Leaves out a repeat, and all after the first 20.
void AddWarning(std::string_view warning, google::protobuf::RepeatedPtrField<std::string>& out);

// Builds a message's table from the terms of a scope, listing each when it is first needed.
class TermNumberer {
 public:
  // Starts a new table in `out`. Both arguments must outlive the calls that follow.
  void Reset(const rdf::TermScope& scope, v1::Terms& out);

  // Gives 0 for kNoTerm.
  uint32_t operator()(rdf::TermId id) {
    if (id == rdf::kNoTerm) return 0;
    const auto [entry, added] = numbers_.try_emplace(id);
    if (added) entry->second = AppendTerm((*scope_)[id], *out_);
    return entry->second;
  }

  void AppendTriple(const rdf::Triple& triple, google::protobuf::RepeatedField<uint32_t>& out) {
    out.Add((*this)(triple.s));
    out.Add((*this)(triple.p));
    out.Add((*this)(triple.o));
  }

 private:
  const rdf::TermScope* scope_ = nullptr;
  v1::Terms* out_ = nullptr;
  absl::flat_hash_map<rdf::TermId, uint32_t> numbers_;
};

}  // namespace owlpost::wire
