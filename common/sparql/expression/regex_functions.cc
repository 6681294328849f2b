// REGEX and REPLACE (https://www.w3.org/TR/sparql11-query/#func-regex).

#include "common/base/status.h"
#include "common/rdf/xsd/regex.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

// Evaluates the pattern and the flags. Evaluate the other arguments first: they may use the cache.
const xsd::Regex* RegexFor(const Call& call, const Value& text, size_t flags_index) {
  const Value pattern = call[1];
  const bool has_flags = call.size() > flags_index;
  const Value flags = has_flags ? call[flags_index] : Value();
  if (!text.is_text() || pattern.kind != Kind::kString ||
      (has_flags && flags.kind != Kind::kString)) {
    return nullptr;
  }
  return call.workspace().regexes.Find(pattern.term.text(), has_flags ? flags.term.text() : "",
                                       text.term.text());
}

Value MatchRegex(const Call& call) {
  const Value text = call[0];
  const xsd::Regex* regex = RegexFor(call, text, 2);
  return regex == nullptr ? Value() : Value::Boolean(regex->Matches(text.term.text()));
}

Value ReplaceRegex(const Call& call) {
  const Value text = call[0], replacement = call[2];
  const xsd::Regex* regex = RegexFor(call, text, 3);
  if (regex == nullptr || replacement.kind != Kind::kString) return {};
  std::string& replaced = call.Buffer();
  return regex->Replace(text.term.text(), replacement.term.text(), kMaxComputedText, replaced)
             ? call.TextLike(text.term, replaced)
             : Value();
}

template <size_t kFlagsIndex>
absl::Status CheckRegex(absl::Span<const rdf::Term> arguments) {
  const auto is_string = [&](size_t i) {
    return !arguments[i].empty() && arguments[i].tag() == rdf::TermTag::kString;
  };
  const bool has_flags = arguments.size() > kFlagsIndex;
  if (has_flags && !is_string(kFlagsIndex)) return absl::OkStatus();
  return xsd::Regex::Compile(is_string(1) ? arguments[1].text() : "",
                             has_flags ? arguments[kFlagsIndex].text() : "")
      .status();
}

constexpr BuiltIn kRegexFunctions[] = {
    {{"REGEX", 2, 3}, MatchRegex, CheckRegex<2>},
    {{"REPLACE", 3, 4}, ReplaceRegex, CheckRegex<3>},
};

}  // namespace

absl::Span<const BuiltIn> RegexFunctions() { return kRegexFunctions; }

}  // namespace owlpost::sparql
