#include "common/rdf/xsd/regex_syntax.h"

#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/xsd/characters.h"

namespace owlpost::xsd {
namespace {

using CharacterSet = icu::UnicodeSet;

constexpr int kMaxRegexDepth = 100;
constexpr size_t kMaxRepeat = 1000;  // RE2's own limit.
constexpr size_t kMaxRegexSize = 250'000;
constexpr size_t kMaxRepeatedText = 64;
constexpr size_t kMaxRequiredTexts = 32;

// What is known of the text that a part of a regex matches.
struct KnownText {
  static KnownText Exactly(const std::string& text) { return {true, text, text, {text}}; }

  static KnownText Either(KnownText a, const KnownText& b) {
    if (a.one_of.size() + b.one_of.size() > kMaxRequiredTexts) return {};
    a.one_of.insert(a.one_of.end(), b.one_of.begin(), b.one_of.end());
    return {.one_of = std::move(a.one_of)};
  }

  void Append(const KnownText& next) {
    if (exact) prefix += next.prefix;
    suffix += next.prefix;
    if (!next.exact) {
      Offer({suffix});
      Offer(next.one_of);
      suffix = next.suffix;
    }
    exact = exact && next.exact;
  }
  void Offer(const std::vector<std::string>& texts) {
    const bool fewer = texts.size() < one_of.size();
    if (Shortest(texts) + (fewer ? 1 : 0) > Shortest(one_of)) one_of = texts;
  }
  static size_t Shortest(const std::vector<std::string>& texts) {
    return std::ranges::min_element(texts, {}, &std::string::size)->size();
  }

  bool exact = false;  // Then the prefix is all of it.
  std::string prefix, suffix;
  std::vector<std::string> one_of = {""};  // It holds one of these.
};

struct Piece {
  KnownText text;
  RegexSize size;
};

CharacterSet SetOf(const char16_t* icu_pattern) {
  UErrorCode error = U_ZERO_ERROR;
  return {icu::UnicodeString(icu_pattern), error};
}

// The set of \d, \s, \w, \i or \c, or null.
const CharacterSet* ShorthandSet(char letter) {
#define NAME_START                                                                         \
  u"\\:A-Z_a-z\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u02FF\\u0370-\\u037D\\u037F-\\u1FFF" \
  u"\\u200C\\u200D\\u2070-\\u218F\\u2C00-\\u2FEF\\u3001-\\uD7FF\\uF900-\\uFDCF"            \
  u"\\uFDF0-\\uFFFD\\U00010000-\\U000EFFFF"
  static const CharacterSet* const sets =
      new CharacterSet[]{SetOf(u"[\\p{Nd}]"), SetOf(u"[\\u0020\\u0009\\u000A\\u000D]"),
                         SetOf(u"[^\\p{P}\\p{Z}\\p{C}]"), SetOf(u"[" NAME_START u"]"),
                         SetOf(u"[" NAME_START u"\\-.0-9\\u00B7\\u0300-\\u036F\\u203F\\u2040]")};
#undef NAME_START
  const size_t index = std::string_view("dswic").find(letter);
  return index == std::string_view::npos ? nullptr : &sets[index];
}

// One method for each production of the grammar. The first error sticks, and ends the input.
class RegexTranslator {
 public:
  RegexTranslator(std::string_view pattern, const RegexOptions& options)
      : pattern_(pattern), rest_(pattern), options_(options) {}

  absl::StatusOr<RegexTranslation> Run() && {
    if (!options_.literal && !options_.facet && Take("(?i)")) options_.ignore_case = true;
    result_.re2 = options_.facet ? "^(?:" : options_.multi_line ? "(?m:" : "(?:";
    Piece whole = Alternatives(0);
    if (!rest_.empty()) Wrong("')' has no '('");
    RETURN_IF_ERROR(status_);
    result_.re2 += options_.facet ? ")$" : ")";
    result_.size = whole.size;
    if (KnownText::Shortest(whole.text.one_of) > 0) result_.required_texts = whole.text.one_of;
    return std::move(result_);
  }

 private:
  Piece Alternatives(int depth) {
    if (depth > kMaxRegexDepth) Unsupported("groups nested over 100 deep are");
    Piece whole = Branch(depth);
    while (Take("|")) {
      result_.re2 += '|';
      const Piece next = Branch(depth);
      whole = {KnownText::Either(std::move(whole.text), next.text),
               Checked(whole.size + next.size)};
    }
    return whole;
  }

  Piece Branch(int depth) {
    Piece branch{KnownText::Exactly("")};
    while (!AtEnd() && (options_.literal || (!At("|") && !At(")")))) {
      const Piece piece = options_.literal ? Character() : Quantified(Atom(depth));
      branch.text.Append(piece.text);
      branch.size = Checked(branch.size + piece.size);
    }
    branch.text.Offer({branch.text.suffix});
    return branch;
  }

  Piece Quantified(Piece atom) {
    size_t min = 0;
    std::optional<size_t> max;
    if (Take("?")) {
      max = 1;
    } else if (Take("+")) {
      min = 1;
    } else if (Take("{")) {
      max = min = Count();
      if (Take(",")) max = At("}") ? std::nullopt : std::optional(Count());
      if (!Take("}") || max.value_or(min) < min) Wrong("expected {n}, {n,} or {n,m} with n <= m");
    } else if (!Take("*")) {
      return atom;
    }
    Append(result_.re2, "{", min, ",", max ? Cat(*max) : "", "}", Take("?") ? "?" : "");
    return {Repeated(atom.text, min, max == min),
            Checked(atom.size * max.value_or(min + 1) + RegexSize())};
  }

  static KnownText Repeated(const KnownText& once, size_t min, bool fixed) {
    KnownText text = KnownText::Exactly("");
    size_t count = 0;
    for (; count < min && text.suffix.size() < kMaxRepeatedText; ++count) text.Append(once);
    text.Offer({text.suffix});
    text.exact = text.exact && fixed && count == min;
    return text;
  }

  size_t Count() {
    const auto at_digit = [&] { return !AtEnd() && absl::ascii_isdigit(rest_.front()); };
    if (!at_digit()) Wrong("expected a number");
    size_t count = 0;
    while (at_digit()) {
      count = count * 10 + (Next() - '0');
      if (count > kMaxRepeat) Unsupported("counts over 1000 are");
    }
    return count;
  }

  Piece Atom(int depth) {
    if (Take("(")) return Group(depth);
    if (Take("[")) return Emit(Class(depth));
    if (Take(".")) {
      CharacterSet any(0, UCHAR_MAX_VALUE);
      return Emit(options_.dot_matches_all ? any : any.remove(u'\n').remove(u'\r'));
    }
    for (const std::string_view anchor : {"^", "$", "\\b", "\\B"}) {
      if (options_.facet || !Take(anchor)) continue;
      Append(result_.re2, "(?:", anchor, ")");
      return {KnownText::Exactly("")};
    }
    if (At("?") || At("*") || At("+") || At("{")) Wrong("there is nothing to repeat");
    if (!Take("\\")) return Character();
    if (const std::optional<CharacterSet> set = ClassEscape()) return Emit(*set);
    return Emit(WithCaseVariants(CharacterSet().add(CharacterEscape())));
  }

  Piece Group(int depth) {
    const bool captures = !Take("?:");
    if (captures && At("?")) Unsupported("look-around, named groups and flags in a group are");
    result_.re2 += captures ? "(" : "(?:";
    Piece inside = Alternatives(depth + 1);
    if (!Take(")")) Wrong("'(' has no ')'");
    result_.re2 += ')';
    inside.size = inside.size + RegexSize{2, 2};
    return inside;
  }

  Piece Character() {
    const std::string_view start = rest_;
    Piece piece = Emit(WithCaseVariants(CharacterSet().add(Next())));
    if (!options_.ignore_case && !piece.text.exact) {
      piece.text = KnownText::Exactly(std::string(start.substr(0, start.size() - rest_.size())));
    }
    return piece;
  }

  // After the "[".
  CharacterSet Class(int depth) {
    if (depth > kMaxRegexDepth) Unsupported("classes nested over 100 deep are");
    ++open_classes_;
    const bool negated = Take("^");
    CharacterSet listed, escaped;  // The i flag does not widen \p{Lu} and the like.
    if (At("]")) Wrong("a class is empty");
    while (!AtEnd() && !At("]") && !At("-[")) ClassPart(listed, escaped);
    CharacterSet set = WithCaseVariants(listed);
    set.addAll(escaped);
    if (negated) set.complement();
    if (Take("-[")) set.removeAll(Class(depth + 1));
    if (!Take("]")) Wrong("'[' has no ']'");
    --open_classes_;
    return set;
  }

  void ClassPart(CharacterSet& listed, CharacterSet& escaped) {
    if (At("[")) Wrong("'[' in a class must be written '\\['");
    const bool is_escape = Take("\\");
    if (const std::optional<CharacterSet> set = is_escape ? ClassEscape() : std::nullopt) {
      escaped.addAll(*set);
      return;
    }
    const UChar32 first = is_escape ? CharacterEscape() : Next();
    UChar32 last = first;
    if (!At("-]") && !At("-[") && Take("-")) last = Take("\\") ? CharacterEscape() : Next();
    if (last < first) Wrong("a range runs backwards");
    listed.add(first, last);
  }

  // After the backslash. Takes nothing if the escape is of one character.
  std::optional<CharacterSet> ClassEscape() {
    if (rest_.empty()) return std::nullopt;
    const char letter = absl::ascii_tolower(rest_.front());
    const CharacterSet* shorthand = ShorthandSet(letter);
    if (shorthand == nullptr && letter != 'p') return std::nullopt;
    const bool negated = Next() != letter;
    CharacterSet set = shorthand != nullptr ? *shorthand : Property();
    if (negated) set.complement();
    return set;
  }

  // {Lu} or {IsGreek}.
  CharacterSet Property() {
    const size_t close = rest_.find('}');
    CharacterSet set;
    UErrorCode error = U_ILLEGAL_ARGUMENT_ERROR;
    if (rest_.starts_with('{') && close != std::string_view::npos && close > 1) {
      std::string_view name = rest_.substr(1, close - 1);
      const bool is_block = name.starts_with("Is");
      if (is_block) name.remove_prefix(2);
      error = U_ZERO_ERROR;
      set.applyPropertyAlias(is_block ? u"Block" : u"General_Category",
                             icu::UnicodeString::fromUTF8(name), error);
      rest_.remove_prefix(close + 1);
    }
    if (U_FAILURE(error)) Wrong("expected a category or a block, as in \\p{Lu} or \\p{IsGreek}");
    return set;
  }

  UChar32 CharacterEscape() {
    const UChar32 c = Next();
    if (c == 'n') return '\n';
    if (c == 'r') return '\r';
    if (c == 't') return '\t';
    if (c >= '1' && c <= '9') Unsupported("back-references are");
    if (c > 127 || !(absl::ascii_ispunct(c) || c == ' ')) Wrong("XPath has no such escape");
    return c;
  }

  CharacterSet WithCaseVariants(CharacterSet set) const {
    if (options_.ignore_case) set.closeOver(USET_CASE_INSENSITIVE).removeAllStrings();
    return set;
  }

  Piece Emit(CharacterSet set) {
    Piece piece;
    piece.size.full += set.getRangeCount();
    result_.beyond_ascii |= set.charAt(set.size() - 1) > 127;
    const CharacterSet plain = CharacterSet(set).remove(u'\u212A').remove(u'\u017F');
    if (const UChar32 last = plain.charAt(plain.size() - 1);
        last >= 0 && last <= 127 &&
        (plain.size() == 1 || (plain.size() == 2 && absl::ascii_islower(last) &&
                               plain.contains(absl::ascii_toupper(last))))) {
      piece.text = KnownText::Exactly(std::string(1, absl::ascii_tolower(last)));
    }
    if (options_.ascii_text) set.retain(0, 127);
    piece.size.ascii += set.getRangeCount();
    emitted_ = Checked(emitted_ + piece.size);
    AppendSet(set);
    return piece;
  }

  void AppendSet(const CharacterSet& set) {
    if (set.size() == 1) return Append(result_.re2, "\\x{", absl::Hex(set.charAt(0)), "}");
    result_.re2 += set.isEmpty() ? "[^\\x00-\\x{10ffff}" : "[";
    for (int i = 0; i < set.getRangeCount(); ++i) {
      Append(result_.re2, "\\x{", absl::Hex(set.getRangeStart(i)), "}-\\x{",
             absl::Hex(set.getRangeEnd(i)), "}");
    }
    result_.re2 += ']';
  }

  bool AtEnd() {
    if (options_.ignore_spaces && !options_.literal && open_classes_ == 0) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\r"), rest_.size()));
    }
    return rest_.empty();
  }
  bool At(std::string_view token) { return !AtEnd() && rest_.starts_with(token); }
  bool Take(std::string_view token) {
    if (!At(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  UChar32 Next() {
    const rdf::CodePoint next = rdf::FirstCodePoint(rest_);
    rest_.remove_prefix(next.length);
    if (next.length == 0) Wrong("expected a character");
    return static_cast<UChar32>(next.code);
  }

  RegexSize Checked(RegexSize size) {
    if (size.full <= kMaxRegexSize) return size;
    Unsupported("regexes this large are");
    return {};
  }
  void Wrong(std::string_view cause) { Fail(absl::StatusCode::kInvalidArgument, cause); }
  void Unsupported(std::string_view what) {
    Fail(absl::StatusCode::kUnimplemented, Cat(what, " not supported"));
  }
  void Fail(absl::StatusCode code, std::string_view cause) {
    if (!status_.ok()) return;
    const size_t read = CountCharacters(pattern_.substr(0, pattern_.size() - rest_.size()));
    status_ = absl::Status(
        code, Cat("in the regex, near character ", std::max<size_t>(read, 1), ": ", cause));
    rest_ = {};
  }

  std::string_view pattern_, rest_;
  RegexOptions options_;
  int open_classes_ = 0;
  RegexSize emitted_;
  absl::Status status_;
  RegexTranslation result_;
};

}  // namespace

absl::StatusOr<RegexOptions> RegexOptions::FromFlags(std::string_view flags) {
  if (flags.find_first_not_of("smixq") != std::string_view::npos) {
    return InvalidArgument("the flags of a regex are s, m, i, x and q");
  }
  const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
  return RegexOptions{has('s'), has('m'), has('i'), has('x'), has('q')};
}

absl::StatusOr<RegexTranslation> TranslateRegex(std::string_view pattern,
                                                const RegexOptions& options) {
  return RegexTranslator(pattern, options).Run();
}

}  // namespace owlpost::xsd
