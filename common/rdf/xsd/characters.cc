#include "common/rdf/xsd/characters.h"

#include <unicode/utf8.h>

namespace owlpost::xsd {

char32_t TakeCharacter(std::string_view& text) {
  size_t size = 0;
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(text.data(), size, text.size(), character);
  text.remove_prefix(size);
  return character;
}

}  // namespace owlpost::xsd
