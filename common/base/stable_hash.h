#pragma once

#include <cstdint>
#include <string_view>

namespace owlpost {

// 64-bit FNV-1a, which is the same in every process and version, so it may be stored or sent. It
// guards against accidents only. Pass an earlier result as `hash` to go on from it.
inline uint64_t StableHash(std::string_view bytes, uint64_t hash = 14695981039346656037U) {
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 1099511628211U;
  return hash;
}

}  // namespace owlpost
