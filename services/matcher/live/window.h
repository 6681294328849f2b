#pragma once

#include <cstdint>

#include "absl/container/btree_map.h"
#include "common/live/rows.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::live {

// ORDER BY with LIMIT or OFFSET, for one live query. It keeps every row in order, so that the next
// is at hand when one leaves the window. Rows that tie go by their terms.
class Window {
 public:
  // `select` must outlive it.
  explicit Window(const sparql::Select& select) : select_(select), rows_(Before{&select}) {}

  // Each row of `change` starts with its order keys. Returns the window's change, without them.
  RowBag Apply(const RowBag& change);

  int64_t bytes() const { return bytes_; }

  // The rows that a change has to read again.
  int64_t upkeep() const { return upkeep_; }

 private:
  struct Before {
    bool operator()(const Row& a, const Row& b) const;

    const sparql::Select* select;
  };

  void AddShownRows(int64_t sign, RowBag& bag);

  const sparql::Select& select_;
  absl::btree_map<Row, int64_t, Before> rows_;
  int64_t bytes_ = 0;
  int64_t upkeep_ = 0;
};

}  // namespace owlpost::live
