#pragma once

// XSD and XPath measure text in code points. Ours is always valid UTF-8.

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace owlpost::xsd {

inline bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

inline size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, StartsCharacter);
}

// The size in bytes of the first `count` characters, or of all if there are fewer.
inline size_t SizeOfCharacters(std::string_view text, size_t count) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (StartsCharacter(text[i]) && count-- == 0) return i;
  }
  return text.size();
}

inline bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
}

}  // namespace owlpost::xsd
