#include "services/matcher/index/keys.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/rdf/vocabulary.h"
#include "common/sparql/expression/required_text.h"
#include "services/matcher/index/routes.h"
#include "services/matcher/index/typed_statement.h"

namespace owlpost::matcher {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr size_t kLongestPrefix = 255;
constexpr size_t kPieceLengths[] = {32, 24, 16, 12, 8, 6, 4, 3, 2, 1};

// The longest stretch of ASCII, which no change of case in the other letters can affect.
std::string_view LongestAscii(std::string_view text) {
  std::string_view best;
  for (size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && absl::ascii_isascii(text[at])) continue;
    if (at - start > best.size()) best = text.substr(start, at - start);
    start = at + 1;
  }
  return best;
}

// Widens an interval to multiples of about its own width, so that like intervals share a bucket,
// which their other keys can then split.
xsd::Bounds OnGrid(xsd::Bounds range) {
  const double width = range.high - range.low;
  if (!std::isnormal(width)) return range;
  const double cell = std::ldexp(1.0, std::ilogb(width));
  return {std::min(range.low, std::floor(range.low / cell) * cell),
          std::max(range.high, std::ceil(range.high / cell) * cell)};
}

// Gathers the keys at the end of one reach.
class KeyMaker {
 public:
  KeyMaker(const rdf::TermId* constants, const rdf::Dictionary& dictionary, uint64_t route,
           size_t reach, Keys& keys)
      : constants_(constants), dictionary_(dictionary), route_(route), reach_(reach), keys_(keys) {}

  void AddTerm(rdf::TermId term) { Add(KeyKind::kTerm, {{term}}); }

  void AddConstraints(const Chain& chain, Variable variable) {
    xsd::Bounds range = {-kInfinity, kInfinity};
    for (const Constraint& constraint : chain.constraints) {
      if (constraint.variable == variable && !constraint.constants.empty()) Add(constraint, range);
    }
    if (range.low == -kInfinity && range.high == kInfinity) return;
    // A float is itself a small range, and can reach both ends even when they have crossed.
    if (range.low > range.high) std::swap(range.low, range.high);
    Add(KeyKind::kRange, {{.bounds = OnGrid(range)}}, range);
  }

 private:
  using Values = decltype(Key::values);

  rdf::Term Constant(const Constraint& constraint, size_t n) const {
    return dictionary_[constants_[constraint.constants[n]]];
  }

  void Add(const Constraint& constraint, xsd::Bounds& range) {
    const rdf::Term first = Constant(constraint, 0);
    switch (constraint.kind) {
      case Constraint::kSameTerm:
      case Constraint::kEqual:
        return AddList(constraint);
      case Constraint::kAtLeast:
        if (const auto bounds = xsd::OrderBounds(first))
          range.low = std::max(range.low, bounds->low);
        return;
      case Constraint::kAtMost:
        if (const auto bounds = xsd::OrderBounds(first))
          range.high = std::min(range.high, bounds->high);
        return;
      case Constraint::kPrefix:
        return Add(KeyKind::kPrefix, {{TextCode(first.text().substr(0, kLongestPrefix))}});
      case Constraint::kSubstring:
        return AddPieces({std::string(first.text())}, constraint.through_lcase);
      case Constraint::kRegex: {
        const std::string_view flags =
            constraint.constants.size() > 1 ? Constant(constraint, 1).text() : "";
        return AddPieces(sparql::RequiredTexts(first.text(), flags), constraint.through_lcase);
      }
    }
  }

  void AddList(const Constraint& constraint) {
    Values terms, ranges;
    xsd::Bounds span = {kInfinity, -kInfinity};
    for (size_t n = 0; n < constraint.constants.size(); ++n) {
      std::optional<xsd::Bounds> bounds;
      if (constraint.kind == Constraint::kEqual) bounds = xsd::OrderBounds(Constant(constraint, n));
      if (bounds) {
        ranges.push_back({.bounds = *bounds});
        span = {std::min(span.low, bounds->low), std::max(span.high, bounds->high)};
      } else {
        terms.push_back({constants_[constraint.constants[n]]});
      }
    }
    if (ranges.empty()) return Add(KeyKind::kTerm, std::move(terms));
    if (terms.empty()) return Add(KeyKind::kRange, std::move(ranges), span);
  }

  // The text must hold one of `required`.
  void AddPieces(const std::vector<std::string>& required, bool through_lcase) {
    Values first, last;
    std::string folded;
    for (const std::string& one : required) {
      FoldForPieces(through_lcase ? LongestAscii(one) : one, folded);
      if (folded.empty()) return;
      const std::string_view text = folded;
      const size_t length = *std::ranges::lower_bound(kPieceLengths, text.size(), std::greater());
      first.push_back({TextCode(text.substr(0, length))});
      last.push_back({TextCode(text.substr(text.size() - length))});
    }
    if (required.empty()) return;
    Add(KeyKind::kFirstPiece, std::move(first));
    Add(KeyKind::kLastPiece, std::move(last));
  }

  void Add(KeyKind kind, Values values, xsd::Bounds span = {}) {
    const uint64_t name = route_ << 3 | static_cast<uint64_t>(kind);
    if (std::ranges::find(keys_, name, &Key::name) != keys_.end()) return;
    const auto parts = [](const KeyValue& v) {
      return std::tuple(v.code, v.bounds.low, v.bounds.high);
    };
    std::ranges::sort(values, {}, parts);
    values.erase(std::ranges::unique(values, {}, parts).begin(), values.end());
    keys_.push_back({name, static_cast<uint8_t>(reach_), kind, std::move(values), span});
  }

  const rdf::TermId* constants_;
  const rdf::Dictionary& dictionary_;
  uint64_t route_;
  size_t reach_;
  Keys& keys_;
};

bool IsCoveredBy(const TypedStatement& head, const Reach& reach, const rdf::TermId* constants) {
  if (reach.depth != 1 || !reach.forward || !reach.node->p.is_constant()) return false;
  const rdf::TermId named = constants[reach.end.index];
  return constants[reach.node->p.index] == rdf::vocab::kType &&
         ((reach.from == Reach::kSubject && named == head.subject_class) ||
          (reach.from == Reach::kObject && named == head.object_class));
}

}  // namespace

Keys KeysOf(const Subscription& subscription, TriggerId id, const rdf::Dictionary& dictionary) {
  const Trigger& trigger = subscription.shape().trigger(id);
  const rdf::TermId* constants = subscription.constants().data();
  const TypedStatement head = TypedStatementOf(trigger.head(), *trigger.chain, constants);
  const Routes::Names routes = Routes::NameReaches(trigger, constants);
  Keys keys;
  for (size_t n = 0; n < trigger.reaches.size(); ++n) {
    const Reach& reach = trigger.reaches[n];
    if (routes[n] == 0) continue;
    KeyMaker maker(constants, dictionary, routes[n], n, keys);
    if (reach.end.is_variable()) {
      maker.AddConstraints(*trigger.chain, reach.end.index);
    } else if (n != Reach::kPredicate && !IsCoveredBy(head, reach, constants)) {
      maker.AddTerm(constants[reach.end.index]);
    }
  }
  return keys;
}

uint64_t TextCode(std::string_view text) { return absl::HashOf(ToAbsl(text)) << 8 | text.size(); }

bool FoldForPieces(std::string_view text, std::string& folded) {
  folded.assign(text);
  absl::AsciiStrToLower(&folded);
  return text.find("\u212A") == std::string_view::npos &&  // The Kelvin sign.
         text.find("\u017F") == std::string_view::npos &&  // The long s.
         text.find("\u0130") == std::string_view::npos;    // I with a dot.
}

}  // namespace owlpost::matcher
