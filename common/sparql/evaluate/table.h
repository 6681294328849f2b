#pragma once

#include <cstddef>
#include <vector>

#include "common/rdf/triple.h"

namespace owlpost::sparql {

// Rows of equal width, in one array. kNoTerm is unbound.
struct Table {
  void Reset(size_t new_width) {
    width = new_width;
    rows = 0;
    cells.clear();
  }
  void Add(const rdf::TermId* row) {
    cells.insert(cells.end(), row, row + width);
    ++rows;
  }
  const rdf::TermId* operator[](size_t row) const { return cells.data() + row * width; }

  size_t width = 0;
  size_t rows = 0;
  std::vector<rdf::TermId> cells;
};

}  // namespace owlpost::sparql
