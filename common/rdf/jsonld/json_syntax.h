#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace owlpost::rdf::jsonld {

inline constexpr size_t kMaxJsonDepth = 256;

// Where things are in a JSON text, which simdjson does not tell. It is for the paths of errors.
struct JsonOutline {
  std::string_view fault;  // The first one. Empty if the text is valid.
  size_t fault_offset = 0;
  std::vector<size_t> key_offsets;
  std::vector<std::string_view> integers;
};

JsonOutline OutlineJson(std::string_view text);

}  // namespace owlpost::rdf::jsonld
