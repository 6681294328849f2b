#pragma once

#include <string>
#include <vector>

#include "common/base/arena.h"
#include "common/sparql/results/results.h"

namespace owlpost::sparql {

// Writes the results of a SELECT a row at a time. It appends to `out`, which the caller may empty
// between calls. ResultFormat::kTable holds its rows back until Finish(), to align them.
class RowWriter {
 public:
  // `prefixes` and `out` must outlive it.
  RowWriter(std::vector<std::string> names, ResultFormat format, PrefixList prefixes,
            std::string& out);

  // A term for each name. An empty one is unbound.
  void Add(absl::Span<const rdf::Term> row);
  void Finish();

 private:
  const ResultFormat format_;
  const PrefixList prefixes_;
  std::string& out_;
  ResultRows rows_;  // With cells only for a table.
  Arena held_;
};

}  // namespace owlpost::sparql
