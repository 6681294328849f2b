#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/arena.h"
#include "common/rdf/batch.h"
#include "common/rdf/formats/reader.h"
#include "owlpost/v1/graph.pb.h"

namespace owlpost::wire {

// The terms of a message, by number. It refers to the message, which must stay as it is while this
// is in use. It keeps its memory from one table to the next. Errors are INVALID_ARGUMENT.
class TermList {
 public:
  // For a table that a server wrote. Checks only the layout.
  absl::Status Read(const v1::Terms& terms);

  // For a client's table. Fails only if the sizes disagree with the data. It checks each term's
  // text too, and gives it the canonical encoding; a wrong term reads as empty, and fails only the
  // triples that use it.
  absl::Status ReadUntrusted(const v1::Terms& terms);

  // Also the highest number.
  size_t size() const { return terms_.size() - 1; }

  // Number 0 is the empty Term.
  rdf::Term operator[](uint32_t number) const { return terms_[number]; }

  // Whether each number names a right term, of a kind that RDF allows in that position.
  absl::Status CheckTriple(const rdf::Triple& numbers) const;

  // The same for a graph's name, which may be 0.
  absl::Status CheckGraph(uint32_t number) const;

 private:
  absl::Status Split(const v1::Terms& terms);
  bool Has(uint32_t number) const { return number <= size() && !terms_[number].empty(); }
  absl::Status Refuse(uint32_t number, const char* position) const;

  std::vector<rdf::Term> terms_ = {rdf::Term()};
  std::vector<rdf::Term> wrong_;  // By number, the terms that read as empty. Empty if none does.
  Arena respelled_;
};

// The triple whose first number is at `at`.
inline rdf::Triple TripleAt(const google::protobuf::RepeatedField<uint32_t>& numbers, size_t at) {
  const uint32_t* first = numbers.data() + at;
  return {first[0], first[1], first[2]};
}

// Whether the batch's ids, counts and triples agree in number.
absl::Status CheckCounts(const v1::EventBatch& batch);

// Checks and decodes a client's statements.
absl::StatusOr<rdf::QuadBatch> Decode(const v1::QuadBatch& batch);

// The caller adds the cache of contexts, and what hears of warnings.
absl::StatusOr<rdf::ReadOptions> ReadOptionsFor(const v1::Document& document);

}  // namespace owlpost::wire
