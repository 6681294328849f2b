#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/term.h"

namespace owlpost::live {

// Terms back to back, each after its size. An empty one is unbound. Rows are spelled out because
// the ids of computed terms do not outlast an evaluation.
using Row = std::string;

inline void AppendCell(rdf::Term term, Row& row) {
  const uint32_t size = term.bytes().size();
  row.append(reinterpret_cast<const char*>(&size), sizeof size).append(term.bytes());
}

// Removes the first cell from `row`, and returns it.
inline rdf::Term TakeCell(std::string_view& row) {
  uint32_t size = 0;
  std::memcpy(&size, row.data(), sizeof size);
  const std::string_view bytes = row.substr(sizeof size, size);
  row.remove_prefix(sizeof size + size);
  return rdf::Term::FromBytes(bytes);
}

// About what it costs to keep `text` in a map.
inline int64_t MemoryOf(std::string_view text) { return static_cast<int64_t>(text.size()) + 64; }

// Rows with a count each, which is never zero. In a change, a negative count is a removal.
class RowBag {
 public:
  using Counts = absl::flat_hash_map<Row, int64_t>;

  // Returns the row's new count.
  int64_t Add(const Row& row, int64_t count) {
    const auto [it, added] = counts_.try_emplace(row, 0);
    if (added) bytes_ += MemoryOf(row);
    const int64_t sum = it->second += count;
    if (sum == 0) {
      bytes_ -= MemoryOf(row);
      counts_.erase(it);
    }
    return sum;
  }

  void AddAll(const RowBag& other, int64_t factor = 1) {
    for (const auto& [row, count] : other) Add(row, count * factor);
  }

  bool empty() const { return counts_.empty(); }
  int64_t bytes() const { return bytes_; }
  Counts::const_iterator begin() const { return counts_.begin(); }
  Counts::const_iterator end() const { return counts_.end(); }

 private:
  Counts counts_;
  int64_t bytes_ = 0;
};

}  // namespace owlpost::live
