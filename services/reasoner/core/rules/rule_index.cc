#include "services/reasoner/core/rules/rule_index.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace owlpost::reasoner {
namespace {

struct KeyedUse {
  uint64_t key;
  RuleIndex::Group group;
  RuleIndex::Use use;
};

KeyedUse Classify(const Shape& shape, const Entry& entry, uint32_t rule, const Frame& frame) {
  KeyedUse keyed{KeyOf(shape, entry.atom, frame),
                 entry.searches ? RuleIndex::kSearching : RuleIndex::kAlone,
                 {&entry, rule, kNoTerm}};
  if (entry.plan.steps.empty()) return keyed;
  const Atom& first = entry.plan.steps.front();
  if (first.op == Atom::kTriple && first.p == kTypeSlot && shape.IsVariable(first.s) &&
      !shape.IsVariable(first.o)) {
    keyed.group = first.s == entry.atom.s ? RuleIndex::kGuardedSubject : RuleIndex::kGuardedObject;
    keyed.use.guard = frame[first.o];
  }
  return keyed;
}

std::optional<RuleIndex::Shortcut> AsShortcut(const Shape& shape, const Entry& entry,
                                              const Frame& frame) {
  if (shape.body.size() > 1 || !shape.head || entry.tests_subject || entry.tests_object) return {};
  const Atom& head = *shape.head;
  const bool open_class = frame[head.p] == vocab::kType && head.p != kTypeSlot;
  if (open_class || !shape.IsVariable(head.s)) return {};
  const auto source = [&](uint8_t slot) -> uint8_t {
    return !shape.IsVariable(slot) ? 2 : slot == entry.atom.s ? 0 : 1;
  };
  return {{frame[head.p], shape.IsVariable(head.o) ? kNoTerm : frame[head.o], source(head.s),
           source(head.o)}};
}

}  // namespace

RuleIndex::RuleIndex(const RuleSet& rules, Direction direction) {
  std::vector<KeyedUse> all;
  Frame frame;
  for (uint32_t n = 0; n < rules.rules.size(); ++n) {
    const Shape& shape = *rules.rules[n].shape;
    rules.Load(rules.rules[n], frame);
    if (direction == kByPremise) {
      for (const Entry& entry : shape.from_premise) all.push_back(Classify(shape, entry, n, frame));
    } else if (shape.from_head) {
      all.push_back(Classify(shape, *shape.from_head, n, frame));
    }
  }
  std::ranges::sort(all, {}, [](const KeyedUse& keyed) {
    return std::tuple(keyed.key, keyed.group, keyed.use.guard, keyed.use.rule);
  });
  std::vector<uint64_t> keys;
  for (auto next = all.begin(); next != all.end();) {
    keys.push_back(next->key);
    Bucket& bucket = buckets_.emplace_back();
    bucket.first_shortcut = shortcuts_.size();
    for (int group = 0; group < kGroups; ++group) {
      bucket.starts[group] = uses_.size();
      for (; next != all.end() && next->key == keys.back() && next->group == group; ++next) {
        const Rule& rule = rules.rules[next->use.rule];
        rules.Load(rule, frame);
        const auto shortcut = AsShortcut(*rule.shape, *next->use.entry, frame);
        direction == kByPremise&& shortcut ? shortcuts_.push_back(*shortcut)
                                           : uses_.push_back(next->use);
      }
    }
    bucket.starts[kGroups] = uses_.size();
    bucket.end_of_shortcuts = shortcuts_.size();
  }
  numbers_ = IdMap(keys.size());
  for (uint32_t n = 0; n < keys.size(); ++n) numbers_.Set(keys[n], n + 1);
  has_open_class_ = Find(KeyOf(vocab::kType, kNoTerm)) != nullptr;
}

}  // namespace owlpost::reasoner
