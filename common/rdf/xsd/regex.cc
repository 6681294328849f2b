#include "common/rdf/xsd/regex.h"

#include <re2/re2.h>

#include <mutex>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/xsd/characters.h"
#include "common/rdf/xsd/regex_syntax.h"

namespace owlpost::xsd {
namespace {

// Up to this size a program is sure to fit its memory, so compiling it can wait.
constexpr size_t kSafeProgramSize = 20'000;

using Captures = absl::InlinedVector<re2::StringPiece, 10>;

size_t ProgramMemory(size_t size) { return (size_t{48} << 10) + size * 400; }

RE2::Options Re2Options(size_t size) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_max_mem(static_cast<int64_t>(ProgramMemory(size)));
  return options;
}

bool IsValidReplacement(std::string_view replacement) {
  for (size_t i = 0; i < replacement.size(); ++i) {
    const char next = i + 1 < replacement.size() ? replacement[i + 1] : '\0';
    if (replacement[i] == '$' && !absl::ascii_isdigit(next)) return false;
    if (replacement[i] != '\\') continue;
    if (next != '\\' && next != '$') return false;
    ++i;
  }
  return true;
}

void AppendReplacement(std::string_view replacement, const Captures& captures, size_t max_size,
                       std::string& out) {
  for (size_t i = 0; i < replacement.size() && out.size() <= max_size; ++i) {
    if (replacement[i] != '$') {
      out += replacement[replacement[i] == '\\' ? ++i : i];
      continue;
    }
    // More digits belong to the number only while there is such a group.
    size_t group = replacement[++i] - '0';
    while (i + 1 < replacement.size() && absl::ascii_isdigit(replacement[i + 1]) &&
           group * 10 + (replacement[i + 1] - '0') < captures.size()) {
      group = group * 10 + (replacement[++i] - '0');
    }
    if (group < captures.size()) out.append(captures[group].begin(), captures[group].end());
  }
}

}  // namespace

// Over all of Unicode, \w alone is some 800 ranges, and slow to compile. So ASCII text gets a small
// program of its own, and the full one is compiled only if other text ever comes.
class Regex::Programs {
 public:
  Programs(std::string_view pattern, const RegexOptions& options, const RegexTranslation& ascii)
      : pattern_(pattern),
        options_(options),
        size_(ascii.size),
        needs_full_(ascii.beyond_ascii),
        ascii_(ascii.re2, Re2Options(size_.ascii)) {}

  const RE2& For(std::string_view text) const { return NeedsFull(text) ? Full() : ascii_; }

  const RE2& Full() const {
    std::call_once(full_once_, [&] {
      full_.emplace(TranslateRegex(pattern_, options_)->re2, Re2Options(size_.full));
    });
    return *full_;
  }

  size_t MemoryLimit(std::string_view text) const {
    return ProgramMemory(size_.ascii) + (NeedsFull(text) ? ProgramMemory(size_.full) : 0);
  }

  bool literal() const { return options_.literal; }

 private:
  // ASCII classes never match a part of another character, so they suit any text.
  bool NeedsFull(std::string_view text) const { return needs_full_ && !IsAscii(text); }

  std::string pattern_;
  RegexOptions options_;
  RegexSize size_;
  bool needs_full_;
  RE2 ascii_;
  mutable std::once_flag full_once_;
  mutable std::optional<RE2> full_;
};

absl::StatusOr<Regex> Regex::Compile(std::string_view pattern, std::string_view flags) {
  ASSIGN_OR_RETURN(const RegexOptions options, RegexOptions::FromFlags(flags));
  return Make(pattern, options);
}

absl::StatusOr<Regex> Regex::CompileFacet(std::string_view pattern) {
  return Make(pattern, {.facet = true});
}

absl::StatusOr<Regex> Regex::Make(std::string_view pattern, const RegexOptions& options) {
  RegexOptions for_ascii = options;
  for_ascii.ascii_text = true;
  ASSIGN_OR_RETURN(const RegexTranslation ascii, TranslateRegex(pattern, for_ascii));
  auto programs = std::make_shared<const Programs>(pattern, options, ascii);
  if (!programs->For("").ok() || (ascii.size.full > kSafeProgramSize && !programs->Full().ok())) {
    return absl::UnimplementedError("the regex is too large, or repeats over 1000 times in all");
  }
  return Regex(std::move(programs));
}

bool Regex::Matches(std::string_view text) const {
  return programs_->For(text).Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED,
                                    nullptr, 0);
}

bool Regex::Replace(std::string_view text, std::string_view replacement, size_t max_size,
                    std::string& out) const {
  if (Matches("") || !(programs_->literal() || IsValidReplacement(replacement))) return false;
  const RE2& program = programs_->For(text);
  Captures captures(program.NumberOfCapturingGroups() + 1);
  size_t done = 0;
  while (program.Match({text.data(), text.size()}, done, text.size(), RE2::UNANCHORED,
                       captures.data(), static_cast<int>(captures.size()))) {
    if (captures[0].empty() || out.size() > max_size) return false;  // \b is empty, but not in "".
    const size_t start = captures[0].data() - text.data();
    out += text.substr(done, start - done);
    if (programs_->literal()) {
      out += replacement;
    } else {
      AppendReplacement(replacement, captures, max_size, out);
    }
    done = start + captures[0].size();
  }
  out += text.substr(done);
  return out.size() <= max_size;
}

size_t Regex::MemoryLimit(std::string_view text) const { return programs_->MemoryLimit(text); }

}  // namespace owlpost::xsd
