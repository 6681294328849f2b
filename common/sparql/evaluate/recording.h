#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "common/rdf/graph/dataset.h"
#include "common/sparql/algebra/variable_set.h"
#include "common/sparql/evaluate/budget.h"
#include "common/sparql/evaluate/row_set.h"

namespace owlpost::sparql {

// The solutions of a pattern that bindings cannot steer, kept so that it is evaluated once and then
// joined by hashing. They are kept in *takes*, one for each key: whatever else they depend on.
class Recording {
 public:
  void Reset(const VariableSet& columns, size_t key_width);

  // The key's take, and whether it is new. Add() fills the newest.
  std::pair<uint32_t, bool> TakeFor(const rdf::TermId* key);
  void Add(const rdf::TermId* row, rdf::Use use);

  // Merges into `row`, in turn, each solution of the take that is compatible with it and binds all
  // of `required`. Leaves `row` as it was, and returns false if it was stopped.
  bool Replay(uint32_t take, rdf::TermId* row, const VariableSet& required, Budget& budget,
              absl::FunctionRef<bool(rdf::Use)> next);

 private:
  struct Take {
    uint32_t begin, end;
    bool replayed;
  };

  // A take's solutions by the hash of some columns. One that lacks any of them has the hash 0.
  struct Index {
    std::vector<uint32_t> columns;
    std::vector<std::pair<uint32_t, uint32_t>> entries;  // (hash, solution), sorted.
  };

  const Index& IndexFor(uint32_t take);

  std::vector<Variable> variables_;  // By column.
  RowSet keys_;
  std::vector<Take> takes_;
  Table solutions_;
  std::vector<rdf::Use> uses_;
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, Index> indexes_;

  // The columns that the row being joined binds, and the others.
  std::vector<uint32_t> bound_, free_;
};

}  // namespace owlpost::sparql
