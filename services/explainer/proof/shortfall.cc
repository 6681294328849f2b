#include "services/explainer/proof/shortfall.h"

#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "common/base/strings.h"
#include "services/explainer/proof/spelled_world.h"

namespace owlpost::explainer {
namespace {

class ShortfallFinder {
 public:
  ShortfallFinder(const reasoner::Overlay& overlay, const Axioms& axioms, const Phrases& phrases)
      : overlay_(overlay), ontology_(axioms.ontology()), phrases_(phrases) {
    reasoner::Adjacency<NodeId>::Pairs subs;
    for (const reasoner::Ontology::Inclusion& inclusion : ontology_.inclusions) {
      if (inclusion.rule != nullptr && std::string_view(inclusion.rule).starts_with("cax-")) {
        subs.emplace_back(inclusion.super, inclusion.sub);
      }
    }
    subs_ = {ontology_.nodes.size(), subs};
  }

  std::vector<explanation::Cause> Run(absl::Span<const TermId> individuals, NodeId type) {
    constexpr size_t kMostClasses = 500, kMostShown = 2;
    std::vector<explanation::Cause> found;
    std::vector<NodeId> classes = {type};
    absl::flat_hash_set<NodeId> seen = {type};
    for (size_t n = 0; n < std::min(classes.size(), kMostClasses); ++n) {
      for (const NodeId sub : subs_[classes[n]]) {
        if (!seen.insert(sub).second) continue;
        const Node::Kind kind = ontology_.nodes[sub].kind;
        if (kind == Node::kNamed) classes.push_back(sub);
        if (kind != Node::kAnd && kind != Node::kSome && WhyNever(sub).empty()) continue;
        const auto [individual, gaps] = Nearest(individuals, sub);
        // A class may have hundreds of defined subclasses, which have nothing to do with it.
        if (gaps.missing.empty() || (n > 0 && (gaps.missing.size() > 1 || !gaps.measured)))
          continue;
        std::string sentence =
            Cat(phrases_.Name(individual), " would be a ", phrases_.Class(classes[n]),
                n == 0 ? "" : Cat(", and so a ", phrases_.Class(type), ","), " if it were a ",
                phrases_.Class(sub), ", but ", gaps.missing[0]);
        if (gaps.missing.size() > 1) Append(sentence, ", and ", gaps.missing[1]);
        found.push_back(
            {gaps.text_for_number ? "text-for-number" : "definition", std::move(sentence)});
        if (found.size() == kMostShown) return found;
      }
    }
    return found;
  }

 private:
  struct Gaps {
    std::vector<std::string> missing;
    int met = 0;            // Parts that hold, or that have some value.
    bool measured = false;  // A literal is there, and is out of range.
    bool text_for_number = false;
  };

  std::pair<TermId, Gaps> Nearest(absl::Span<const TermId> individuals, NodeId definition) {
    std::pair<TermId, Gaps> best;
    for (const TermId individual : individuals) {
      Gaps gaps;
      Compare(individual, definition, 0, gaps);
      if (best.first == kNoTerm || gaps.met > best.second.met) best = {individual, std::move(gaps)};
    }
    return best;
  }

  void Compare(TermId individual, NodeId id, int depth, Gaps& gaps) {
    constexpr int kDeepest = 16;
    if (id == reasoner::kThingNode || world_.Has({individual, vocab::kType, ontology_.IdOf(id)})) {
      ++gaps.met;
      return;
    }
    const Node& node = ontology_.nodes[id];
    const bool descend = depth < kDeepest && !effort_.exhausted();
    if (node.kind == Node::kAnd && descend) {
      Compare(individual, node.a, depth + 1, gaps);
      Compare(individual, node.b, depth + 1, gaps);
    } else if (node.kind == Node::kSome && descend) {
      CompareValues(individual, node, depth, gaps);
    } else {
      gaps.missing.push_back(Cat(phrases_.Name(individual), " is not known to be a ",
                                 phrases_.Class(id), WhyNever(id)));
    }
  }

  // Empty unless no facts about its values can put an individual in the class.
  std::string_view WhyNever(NodeId id) const {
    const Node& node = ontology_.nodes[id];
    if (node.kind == Node::kOnly || node.kind == Node::kAtMost)
      return ", which the values seen never show, as there may be others";
    const bool unread = node.kind == Node::kOpaque && node.range == reasoner::kNoRange &&
                        node.term != kNoTerm && subs_[id].size() <= 1 &&
                        overlay_[node.term].is_blank();
    return node.kind == Node::kNot || unread ? ", which no rule concludes" : "";
  }

  void CompareValues(TermId individual, const Node& restriction, int depth, Gaps& gaps) {
    constexpr size_t kMostValues = 3;
    const TermId predicate = ontology_.roles[restriction.role].id;
    std::vector<TermId> values;
    world_.ForEachObject(individual, predicate, [&](TermId value) {
      if (!reasoner::IsPrivate(value) && std::ranges::count(values, value) == 0)
        values.push_back(value);
      return values.size() < kMostValues;
    });
    const std::string name = phrases_.Name(individual), of = phrases_.Property(restriction.role);
    const Node& filler = ontology_.nodes[restriction.a];
    const bool literal = filler.range != reasoner::kNoRange;
    if (values.empty()) {
      // It may well have values that are only said to exist.
      const bool plain = literal || restriction.a == reasoner::kThingNode;
      return gaps.missing.push_back(Cat(
          name, " has no ", of, plain ? "" : " known to be a " + phrases_.Class(restriction.a)));
    }
    ++gaps.met;
    if (!literal && filler.kind != Node::kNominal && values.size() == 1) {
      return Compare(values[0], restriction.a, depth + 1, gaps);
    }
    std::string text = Cat("the ", of, " of ", name, " is ");
    for (const TermId& value : values)
      Append(text, &value == values.data() ? "" : ", ", phrases_.Name(value));
    const rdf::Term first = overlay_[values[0]];
    double number = 0;
    if (literal && first.tag() == rdf::TermTag::kString &&
        absl::SimpleAtod(ToAbsl(first.text()), &number)) {
      text += ", which is text and no number";
      gaps.text_for_number = true;
    }
    gaps.measured |= literal;
    gaps.missing.push_back(std::move(text));
  }

  const reasoner::Overlay& overlay_;
  const reasoner::Ontology& ontology_;
  const Phrases& phrases_;
  Effort effort_ = {.steps = 50'000};
  const SpelledWorld world_{overlay_, effort_};
  reasoner::Adjacency<NodeId> subs_;
};

}  // namespace

std::vector<explanation::Cause> FindShortfalls(absl::Span<const TermId> individuals, TermId type,
                                               const reasoner::Overlay& overlay,
                                               const Axioms& axioms, const Phrases& phrases) {
  const NodeId node = axioms.NodeOf(type);
  if (node == reasoner::kNoNode) return {};
  return ShortfallFinder(overlay, axioms, phrases).Run(individuals, node);
}

std::vector<explanation::Cause> FindUnnamedValue(absl::Span<const TermId> individuals,
                                                 TermId property, const reasoner::Overlay& overlay,
                                                 Axioms& axioms, const Phrases& phrases) {
  const std::optional<RoleId> role = axioms.RoleOf(property);
  if (!role) return {};
  Effort effort = {.steps = 50'000};
  const SpelledWorld world(overlay, effort);
  for (const TermId individual : individuals) {
    if (!world.ForEachObject(individual, property, reasoner::IsPrivate)) continue;
    NodeId id = reasoner::kNoNode;
    const auto gives_none = [&](TermId type) {
      id = axioms.NodeOf(type);
      if (id == reasoner::kNoNode) return true;
      const Node& node = axioms.ontology().nodes[id];
      return node.kind != Node::kSome || !axioms.roles().IsWithin(node.role, *role);
    };
    if (world.ForEachClass(individual, gives_none) || effort.exhausted()) continue;
    return {{"unnamed-value",
             Cat(phrases.Name(individual), " is a ", phrases.Class(id), ", but its ",
                 phrases.Name(property),
                 " has no name, so no pattern matches it; define a class by that restriction, and "
                 "ask for the class")}};
  }
  return {};
}

}  // namespace owlpost::explainer
