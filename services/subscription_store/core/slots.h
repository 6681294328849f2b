#pragma once

#include <cstdint>
#include <string_view>

namespace owlpost::store {

// Also the most shards that there can be.
inline constexpr uint32_t kSlots = 1024;

// A subscription's slot, which is the same in every process and version: FNV-1a, folded.
inline uint32_t SlotOf(std::string_view name) {
  uint32_t hash = 2166136261;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 16777619;
  return (hash ^ hash >> 16) % kSlots;
}

inline uint32_t ShardOf(std::string_view name, uint32_t shards) { return SlotOf(name) % shards; }

// One of `count` matcher shards.
struct Shard {
  bool Owns(std::string_view name) const { return count == 1 || ShardOf(name, count) == index; }

  uint32_t index = 0;
  uint32_t count = 1;
};

}  // namespace owlpost::store
