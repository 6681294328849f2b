#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "simdjson.h"

// JSON by simdjson, with errors that say where and why.
namespace owlpost::rdf::jsonld {

using Json = simdjson::dom::element;
using JsonArray = simdjson::dom::array;
using JsonObject = simdjson::dom::object;

// The caller has checked the value's type.
inline std::string_view StringOf(Json value) { return value.get_string().value_unsafe(); }
inline JsonArray ArrayOf(Json value) { return value.get_array().value_unsafe(); }
inline JsonObject ObjectOf(Json value) { return value.get_object().value_unsafe(); }

inline bool IsScalar(Json value) {
  return value.is_string() || value.is_number() || value.is_bool();
}

// Calls `visit`, which returns whether to go on, with each item of an array or with a lone value.
template <typename Visit>
bool ForEachItem(Json value, const Visit& visit) {
  if (!value.is_array()) return visit(value);
  for (const Json item : ArrayOf(value)) {
    if (!visit(item)) return false;
  }
  return true;
}

// Reuses its memory. A value that it returns is valid until the next Parse().
class JsonParser {
 public:
  // Errors count lines from `first_line`.
  absl::StatusOr<Json> Parse(std::string_view text, size_t first_line = 1);

  // An integer beyond 64 bits is parsed as a double. This gives its digits back, or else nothing.
  std::string_view DigitsOf(double number) const;

 private:
  absl::StatusOr<Json> ParseAgain(std::string_view text, size_t first_line);

  simdjson::dom::parser parser_;
  absl::flat_hash_map<double, std::string> wide_integers_;
};

// The offset in `text`, which parsed as `root`, of the key whose characters `key` points to.
size_t OffsetOfKey(std::string_view text, Json root, const char* key);

// The JSON Canonicalization Scheme of RFC 8785.
std::string CanonicalJson(Json value);

// The shortest digits that give the number back, as in "3.85E1".
std::string CanonicalDouble(double number);

}  // namespace owlpost::rdf::jsonld
