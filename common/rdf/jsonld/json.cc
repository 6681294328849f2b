#include "common/rdf/jsonld/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "common/base/status.h"
#include "common/rdf/jsonld/json_syntax.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {
namespace {

// Counts the keys before `key`, and returns whether it was met.
bool CountKeysBefore(Json value, const char* key, size_t& count) {
  if (value.is_array()) {
    return !ForEachItem(value, [&](Json item) { return !CountKeysBefore(item, key, count); });
  }
  if (!value.is_object()) return false;
  for (const auto [name, member] : ObjectOf(value)) {
    if (name.data() == key || CountKeysBefore(member, key, ++count)) return true;
  }
  return false;
}

struct ShortestDigits {
  explicit ShortestDigits(double number) {
    char text[32];
    char* end =
        std::to_chars(text, std::end(text), std::abs(number), std::chars_format::scientific).ptr;
    char* mark = std::find(text, end, 'e');
    std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
    digits.assign(text, std::remove(text, mark, '.'));
  }

  std::string digits;
  int exponent = 0;  // Of the first digit.
};

// As ECMAScript's Number::toString does.
void AppendJsonNumber(double number, std::string& out) {
  auto [digits, exponent] = ShortestDigits(number);
  if (number < 0) out += '-';
  const bool scientific = exponent < -6 || exponent >= 21;
  if (!scientific && exponent < 0) digits.insert(0, -exponent, '0');
  const size_t point = scientific || exponent < 0 ? 1 : exponent + 1;
  if (digits.size() > point) {
    digits.insert(point, ".");
  } else {
    digits.resize(point, '0');
  }
  out += digits;
  if (scientific) absl::StrAppendFormat(&out, "e%+d", exponent);
}

void AppendJsonString(std::string_view text, std::string& out) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  out += '"';
  for (const char c : text) {
    if (const size_t at = kEscaped.find(c); at != std::string_view::npos) {
      out += {'\\', "\"\\bfnrt"[at]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      absl::StrAppendFormat(&out, "\\u%04x", c);
    } else {
      out += c;
    }
  }
  out += '"';
}

// UTF-16 sorts as UTF-8 does, except that U+E000 to U+FFFF come last.
bool IsBeforeInUtf16(std::string_view left, std::string_view right) {
  const auto rank = [](unsigned char byte) {
    return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte;
  };
  return std::ranges::lexicographical_compare(left, right, {}, rank, rank);
}

void AppendCanonical(Json value, std::string& out);

void AppendCanonicalObject(JsonObject object, std::string& out) {
  using Member = std::pair<std::string_view, Json>;
  std::vector<Member> members;
  for (const auto [key, member] : object) members.emplace_back(key, member);
  std::ranges::stable_sort(members, IsBeforeInUtf16, &Member::first);
  out += '{';
  for (const auto& [key, member] : members) {
    if (out.back() != '{') out += ',';
    AppendJsonString(key, out);
    out += ':';
    AppendCanonical(member, out);
  }
  out += '}';
}

void AppendCanonical(Json value, std::string& out) {
  if (value.is_object()) return AppendCanonicalObject(ObjectOf(value), out);
  if (value.is_string()) return AppendJsonString(StringOf(value), out);
  if (value.is_number()) return AppendJsonNumber(value.get_double().value_unsafe(), out);
  if (value.is_bool()) return Append(out, value.get_bool().value_unsafe() ? "true" : "false");
  if (value.is_null()) return Append(out, "null");
  out += '[';
  for (const Json item : ArrayOf(value)) {
    if (out.back() != '[') out += ',';
    AppendCanonical(item, out);
  }
  out += ']';
}

}  // namespace

absl::StatusOr<Json> JsonParser::Parse(std::string_view text, size_t first_line) {
  if (!wide_integers_.empty()) wide_integers_.clear();
  if (parser_.max_depth() != kMaxJsonDepth + 1 &&
      parser_.allocate(text.size(), kMaxJsonDepth + 1) != simdjson::SUCCESS) {
    return absl::ResourceExhaustedError("there is no memory for the JSON");
  }
  Json root;
  if (!text.empty() && parser_.parse(text.data(), text.size()).get(root) == simdjson::SUCCESS) {
    return root;
  }
  return ParseAgain(text, first_line);
}

// Either the text has a fault, or it has integers that simdjson takes only as doubles.
absl::StatusOr<Json> JsonParser::ParseAgain(std::string_view text, size_t first_line) {
  const JsonOutline outline = OutlineJson(text);
  if (!outline.fault.empty()) return ErrorAt(text, outline.fault_offset, outline.fault, first_line);
  std::string rewritten;
  const char* copied = text.data();
  for (const std::string_view digits : outline.integers) {
    int64_t small = 0;
    uint64_t large = 0;
    double rounded = 0;
    if (absl::SimpleAtoi(ToAbsl(digits), &small) || absl::SimpleAtoi(ToAbsl(digits), &large) ||
        !absl::SimpleAtod(ToAbsl(digits), &rounded)) {
      continue;
    }
    if (std::abs(rounded) < 1e21 &&
        wide_integers_.try_emplace(rounded, digits).first->second != digits) {
      return ErrorAt(text, digits.data() - text.data(),
                     "as a double, this integer equals an earlier one; write it as a string",
                     first_line);
    }
    rewritten.append(copied, digits.end()).append(".0");
    copied = digits.end();
  }
  rewritten.append(copied, text.end());
  Json root;
  const simdjson::error_code error = parser_.parse(rewritten).get(root);
  if (error != simdjson::SUCCESS) return ErrorAt(text, 0, error_message(error), first_line);
  return root;
}

std::string_view JsonParser::DigitsOf(double number) const {
  const auto it = wide_integers_.find(number);
  return it == wide_integers_.end() ? std::string_view() : it->second;
}

size_t OffsetOfKey(std::string_view text, Json root, const char* key) {
  size_t count = 0;
  if (!CountKeysBefore(root, key, count)) return 0;
  const std::vector<size_t> offsets = OutlineJson(text).key_offsets;
  return count < offsets.size() ? offsets[count] : 0;
}

std::string CanonicalJson(Json value) {
  std::string out;
  AppendCanonical(value, out);
  return out;
}

std::string CanonicalDouble(double number) {
  auto [digits, exponent] = ShortestDigits(number);
  digits.insert(1, digits.size() == 1 ? ".0" : ".");
  return Cat(std::signbit(number) ? "-" : "", digits, "E", exponent);
}

}  // namespace owlpost::rdf::jsonld
