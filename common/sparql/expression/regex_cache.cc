#include "common/sparql/expression/regex_cache.h"

#include <utility>

namespace owlpost::sparql {

const xsd::Regex* RegexCache::Find(std::string_view pattern, std::string_view flags,
                                   std::string_view text) {
  constexpr char kSeparator = '\xFF';  // Never in UTF-8.
  constexpr size_t kFailureCharge = size_t{32} << 10;

  while (charged_ > memory_limit_) DropHalf();
  key_.assign(flags).append(1, kSeparator).append(pattern);
  const auto [it, is_new] = entries_.try_emplace(key_);
  Entry& entry = it->second;
  if (is_new) {
    absl::StatusOr<xsd::Regex> compiled = xsd::Regex::Compile(pattern, flags);
    if (compiled.ok()) entry.regex = *std::move(compiled);
  }
  const size_t charge =
      key_.size() + (entry.regex ? entry.regex->MemoryLimit(text) : kFailureCharge);
  if (charge > entry.charge) charged_ += charge - std::exchange(entry.charge, charge);
  return entry.regex ? &*entry.regex : nullptr;
}

// The table's order is as good as random, so a cycle of too many regexes still gets some hits.
void RegexCache::DropHalf() {
  bool drop = false;
  absl::erase_if(entries_, [&](const auto& item) {
    drop = !drop;
    if (drop) charged_ -= item.second.charge;
    return drop;
  });
}

}  // namespace owlpost::sparql
