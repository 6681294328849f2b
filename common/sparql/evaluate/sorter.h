#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/rdf/term_scope.h"
#include "common/rdf/xsd/value.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/evaluate/row_set.h"

namespace owlpost::sparql {

// Puts records in ORDER BY's order; ties stay as they came. A record is a cell for each key, and
// then `payload` more. Its memory follows the number wanted, not the number added.
class Sorter {
 public:
  // Only the first `wanted` matter, not counting repeats of a payload if `distinct`.
  void Reset(const std::vector<OrderKey>& keys, size_t payload, uint64_t wanted, bool distinct,
             const rdf::TermScope& terms);

  void Add(const rdf::TermId* record);
  size_t size() const { return records_.rows; }

  // Sorts. The table is valid until the next call.
  const Table& Finish();

 private:
  xsd::Value ValueOf(rdf::TermId id) const {
    return id == rdf::kNoTerm ? xsd::Value() : xsd::Value::Of((*terms_)[id]);
  }
  bool BeatsLastWanted(const rdf::TermId* record) const;
  void RankKeys();

  const std::vector<OrderKey>* keys_ = nullptr;
  const rdf::TermScope* terms_ = nullptr;
  uint64_t wanted_ = 0;
  bool distinct_ = false;

  Table records_, sorted_;
  size_t prune_at_ = 0;
  std::vector<xsd::Value> last_wanted_;  // Its keys, once there are enough records.

  RowSet seen_;
  std::vector<xsd::Value> values_;
  std::vector<uint32_t> by_value_, rank_of_value_;
  std::vector<uint32_t> ranks_;  // For each key of each record.
  std::vector<uint64_t> order_;
};

}  // namespace owlpost::sparql
