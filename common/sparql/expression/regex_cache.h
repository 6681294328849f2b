#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/xsd/regex.h"

namespace owlpost::sparql {

// Compiled regexes, by pattern and flags. Not thread-safe.
class RegexCache {
 public:
  // Each regex is charged the most that it could hold, so the default is some 30,000 typical ones.
  explicit RegexCache(size_t memory_limit = size_t{2} << 30) : memory_limit_(memory_limit) {}

  // The regex to run on `text`, valid until the next call, or null if it does not compile.
  const xsd::Regex* Find(std::string_view pattern, std::string_view flags, std::string_view text);

  size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::optional<xsd::Regex> regex;
    size_t charge = 0;
  };

  void DropHalf();

  size_t memory_limit_;
  size_t charged_ = 0;
  std::string key_;
  absl::flat_hash_map<std::string, Entry> entries_;
};

}  // namespace owlpost::sparql
