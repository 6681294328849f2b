#include "common/rdf/jsonld/json_syntax.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {
namespace {

// One function for each production of RFC 8259. Each returns false at the first fault.
class Outliner {
 public:
  explicit Outliner(std::string_view text) : text_(text) {}

  JsonOutline Run() && {
    if (Value(0) && SkipSpace() < text_.size()) {
      Fail("more follows the JSON value; for one event a line, give the format as jsonl");
    }
    return std::move(outline_);
  }

 private:
  bool Value(size_t depth) {
    SkipSpace();
    if (Peek() == '{' || Peek() == '[') {
      if (depth == kMaxJsonDepth) return Fail("the JSON is nested over 256 deep");
      return text_[at_++] == '{' ? Object(depth + 1) : Array(depth + 1);
    }
    if (Peek() == '"') return String();
    if (IsAt("NaN") || IsAt("Infinity") || IsAt("-Infinity")) {
      return Fail("JSON has no NaN or Infinity; write null, or a string");
    }
    if (Peek() == '-' || (Peek() >= '0' && Peek() <= '9')) return Number();
    return Take("true") || Take("false") || Take("null") || Fail("expected a JSON value");
  }

  bool Object(size_t depth) {
    if (TakeMark("}")) return true;
    do {
      outline_.key_offsets.push_back(SkipSpace());
      if (Peek() == '}') return Fail("JSON allows no comma before '}'");
      if (Peek() != '"') return Fail("expected a key in double quotes");
      if (!String() || !(TakeMark(":") || Fail("expected ':'")) || !Value(depth)) return false;
    } while (TakeMark(","));
    return TakeMark("}") || Fail("expected ',' or '}'");
  }

  bool Array(size_t depth) {
    if (TakeMark("]")) return true;
    do {
      SkipSpace();
      if (Peek() == ']') return Fail("JSON allows no comma before ']'");
      if (!Value(depth)) return false;
    } while (TakeMark(","));
    return TakeMark("]") || Fail("expected ',' or ']'");
  }

  bool String() {
    for (++at_; !Take("\"");) {
      const auto [code, length] = FirstCodePoint(text_.substr(at_));
      if (length == 0) return Fail("the text is not valid UTF-8; save it as UTF-8");
      if (code == '\n' || code == '\r') return Fail("the string has no closing quote on its line");
      if (code < ' ') return Fail("a control character in a string must be escaped");
      at_ += length;
      if (code == '\\' && !Escape()) return false;
    }
    return true;
  }

  bool Escape() {
    if (Peek() != 'u') return TakeOneOf("\"\\/bfnrt") || Fail("invalid escape; write '\\' as \\\\");
    const int unit = CodeUnit();
    if (unit < 0) return Fail("expected four hexadecimal digits after \\u");
    if ((unit & 0xF800) != 0xD800) return true;
    const bool paired = unit < 0xDC00 && Take("\\") && (CodeUnit() & 0xFC00) == 0xDC00;
    return paired || Fail("half of a surrogate pair is no character");
  }

  int CodeUnit() {
    if (!Take("u") || text_.size() - at_ < 4) return -1;
    const char* digits = text_.data() + at_;
    unsigned unit = 0;
    if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return -1;
    at_ += 4;
    return static_cast<int>(unit);
  }

  bool Number() {
    const size_t start = at_;
    Take("-");
    if (!Take("0") && !Digits()) return false;
    if (Peek() >= '0' && Peek() <= '9') return Fail("a JSON number has no leading zero");
    const size_t integer_end = at_;
    if (Take(".") && !Digits()) return false;
    if (TakeOneOf("eE")) {
      TakeOneOf("+-");
      if (!Digits()) return false;
    }
    const std::string_view number = text_.substr(start, at_ - start);
    if (at_ == integer_end) outline_.integers.push_back(number);
    double value = 0;
    if (absl::SimpleAtod(ToAbsl(number), &value) && std::isfinite(value)) return true;
    at_ = start;
    return Fail("the number is too large for a double; write it as a string");
  }

  bool Digits() {
    const size_t start = at_;
    at_ = std::min(text_.find_first_not_of("0123456789", at_), text_.size());
    return at_ > start || Fail("expected a digit");
  }

  char Peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  size_t SkipSpace() {
    return at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
  }

  bool IsAt(std::string_view word) const { return text_.substr(at_).starts_with(word); }

  bool Take(std::string_view word) {
    if (!IsAt(word)) return false;
    at_ += word.size();
    return true;
  }

  bool TakeOneOf(std::string_view characters) {
    if (characters.find(Peek()) == std::string_view::npos) return false;
    ++at_;
    return true;
  }

  bool TakeMark(std::string_view mark) {
    SkipSpace();
    return Take(mark);
  }

  bool Fail(std::string_view cause) {
    outline_.fault = cause;
    outline_.fault_offset = at_;
    if (IsAt("//") || IsAt("/*") || IsAt("#")) outline_.fault = "JSON has no comments";
    if (IsAt("```")) outline_.fault = "a Markdown fence is no part of the JSON";
    if (at_ < text_.size()) return false;
    outline_.fault_offset = text_.find_last_not_of(" \t\r\n") + 1;
    const bool only_opens = outline_.fault_offset == 1 && (text_[0] == '[' || text_[0] == '{');
    outline_.fault = only_opens ? "the JSON ends too soon; JSON Lines has a whole document a line"
                                : "the JSON ends too soon";
    return false;
  }

  std::string_view text_;
  size_t at_ = 0;
  JsonOutline outline_;
};

}  // namespace

JsonOutline OutlineJson(std::string_view text) { return Outliner(text).Run(); }

}  // namespace owlpost::rdf::jsonld
