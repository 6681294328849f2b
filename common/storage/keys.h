#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace owlpost::storage {

inline constexpr size_t kOrderedNumberSize = 8;

// Appends `number` so that keys sort as their numbers do.
inline void AppendOrdered(uint64_t number, std::string& key) {
  for (int shift = 56; shift >= 0; shift -= 8) key.push_back(static_cast<char>(number >> shift));
}

// Reads what AppendOrdered() wrote at the start of `bytes`.
inline uint64_t ReadOrdered(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes.substr(0, kOrderedNumberSize)) {
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

}  // namespace owlpost::storage
