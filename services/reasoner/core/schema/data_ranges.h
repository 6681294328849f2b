#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/term.h"
#include "services/reasoner/core/schema/schema_graph.h"

namespace owlpost::xsd {
struct Value;
}

namespace owlpost::reasoner {

using RangeId = uint32_t;
inline constexpr RangeId kNoRange = ~RangeId{0};

// The sets of literals that a schema names: datatypes, their restrictions by facets, enumerations,
// and Boolean combinations of those. Const methods are thread-safe.
class DataRanges {
 public:
  // kUnknown comes of a datatype or a facet that we do not know. No rule fires on it.
  enum Answer { kNo, kUnknown, kYes };

  DataRanges();
  DataRanges(DataRanges&&) noexcept;
  ~DataRanges();

  // The range that `term` stands for, or kNoRange if it is a class. A literal stands for its value.
  RangeId Read(const SchemaGraph& graph, TermId term) { return Read(graph, term, 0); }

  Answer Holds(RangeId range, rdf::Term literal) const;

  // Whether the names of the two alone show that `inner` is a part of `outer`.
  bool IsPlainlyWithin(RangeId inner, RangeId outer) const;

  std::string Describe(RangeId range) const;

  // The triples that Read() could make nothing of.
  const std::vector<Triple>& unused() const { return unused_; }

 private:
  struct Range;

  RangeId Read(const SchemaGraph& graph, TermId term, int depth);
  void ReadDefinition(const SchemaGraph& graph, const Triple& triple, int depth, Range& range);
  bool ReadFacets(const SchemaGraph& graph, TermId list, Range& range);
  Answer Holds(const Range& range, const xsd::Value& value) const;
  Answer HoldsByDefinition(const Range& range, const xsd::Value& value) const;

  std::vector<Range> ranges_;
  absl::flat_hash_map<TermId, RangeId> range_of_;
  std::vector<Triple> unused_;
};

}  // namespace owlpost::reasoner
