#include "services/notifier/trackers/demands.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "common/sparql/constraints/constraints.h"
#include "common/sparql/expression/required_text.h"

namespace owlpost::trackers {
namespace {

using sparql::Constraint;

Key TermKey(rdf::Term term) { return {Key::kTerm, std::string(term.bytes())}; }

Key PrefixKey(std::string_view prefix) {
  const size_t length = std::min(prefix.find('\0'), kLongestPrefixKey);
  return {Key::kPrefix, std::string(prefix.substr(0, length))};
}

// For a text that holds one of `required`. LCASE changes letters that the keys do not fold.
std::vector<Key> SubstringKeys(std::vector<std::string> required, bool through_lcase) {
  std::vector<Key> keys;
  for (std::string& text : required) {
    if (text.empty() || (through_lcase && !std::ranges::all_of(text, absl::ascii_isascii)))
      return {};
    text.erase(0, text.size() - std::min(text.size(), kLongestSubstringKey));
    keys.push_back({Key::kSubstring, absl::AsciiStrToLower(text)});
  }
  return keys;
}

// A bound gives no key of its own: it narrows `range`.
std::vector<Key> KeysOf(const Constraint& constraint, const Filter& filter, xsd::Bounds& range) {
  std::vector<rdf::Term> constants;
  constants.reserve(constraint.constants.size());
  for (const uint32_t index : constraint.constants) constants.push_back(filter.constants[index]);
  if (constants.empty()) return {};
  const rdf::Term first = constants.front();
  std::vector<Key> keys;
  switch (constraint.kind) {
    case Constraint::kSameTerm:
    case Constraint::kEqual:
      for (const rdf::Term constant : constants) {
        const auto bounds =
            constraint.kind == Constraint::kEqual ? xsd::OrderBounds(constant) : std::nullopt;
        keys.push_back(bounds ? Key{.kind = Key::kRange, .bounds = *bounds} : TermKey(constant));
      }
      break;
    case Constraint::kAtLeast:
      if (const auto b = xsd::OrderBounds(first)) range.low = std::max(range.low, b->low);
      break;
    case Constraint::kAtMost:
      if (const auto b = xsd::OrderBounds(first)) range.high = std::min(range.high, b->high);
      break;
    case Constraint::kPrefix:
      return {PrefixKey(first.text())};
    case Constraint::kSubstring:
      return SubstringKeys({std::string(first.text())}, constraint.through_lcase);
    case Constraint::kRegex:
      return SubstringKeys(
          sparql::RequiredTexts(first.text(), constants.size() > 1 ? constants[1].text() : ""),
          constraint.through_lcase);
  }
  return keys;
}

}  // namespace

Key::Kind Demand::loosest() const { return std::ranges::max_element(keys, {}, &Key::kind)->kind; }

std::vector<Demand> DemandsOf(const CompiledTracker& tracker) {
  constexpr size_t kMostConstraints = 8;  // More would narrow little, and deepen the index.
  std::vector<Constraint> constraints;
  if (tracker.filter) sparql::AddFilterConstraints(tracker.filter->expression, constraints);
  if (constraints.size() > kMostConstraints) constraints.resize(kMostConstraints);
  std::vector<Demand> demands;
  for (int field = 0; field < kFields; ++field) {
    const auto demand = [&](std::vector<Key> keys) {
      if (!keys.empty()) demands.push_back({static_cast<Field>(field), std::move(keys)});
    };
    const Choice& choice = tracker.choices[field];
    std::vector<Key> chosen;
    chosen.reserve(choice.terms.size() + choice.prefixes.size());
    for (const rdf::Term term : choice.terms) chosen.push_back(TermKey(term));
    for (const std::string& prefix : choice.prefixes) chosen.push_back(PrefixKey(prefix));
    demand(std::move(chosen));

    xsd::Bounds range = {-HUGE_VAL, HUGE_VAL};
    for (const Constraint& constraint : constraints) {
      if (tracker.filter->fields[constraint.variable] != field) continue;
      demand(KeysOf(constraint, *tracker.filter, range));
    }
    if (range.low == -HUGE_VAL && range.high == HUGE_VAL) continue;
    // A float is itself a small range, and can reach both ends even when they have crossed.
    const auto [low, high] = std::minmax(range.low, range.high);
    demand({{.kind = Key::kRange, .bounds = {low, high}}});
  }
  return demands;
}

}  // namespace owlpost::trackers
