#pragma once

#include <array>
#include <vector>

#include "absl/types/span.h"
#include "services/reasoner/core/rules/id_map.h"
#include "services/reasoner/core/rules/rule.h"

namespace owlpost::reasoner {

// Finds the rules that a triple can be a premise of, or else those that it can be the head of.
class RuleIndex {
 public:
  enum Direction { kByPremise, kByHead };

  // A rule with one premise and no test. Its head's ends are picked from (s, o, constant).
  struct Shortcut {
    TermId predicate;
    TermId constant;
    uint8_t subject_from;
    uint8_t object_from;
  };

  struct Use {
    const Entry* entry;
    uint32_t rule;
    TermId guard;  // The class that its plan first tests an end of the triple for.
  };

  // Uses with guards are sorted by them, so that a property that is in thousands of restrictions
  // costs no more than the classes that its ends really have.
  enum Group { kAlone, kSearching, kGuardedSubject, kGuardedObject, kGroups };

  struct Bucket {
    uint32_t first_shortcut = 0;
    uint32_t end_of_shortcuts = 0;
    std::array<uint32_t, kGroups + 1> starts = {};
  };

  RuleIndex() = default;
  RuleIndex(const RuleSet& rules, Direction direction);

  // Null if no rule has this key.
  const Bucket* Find(uint64_t key) const {
    const uint32_t number = numbers_[key];
    return number == 0 ? nullptr : &buckets_[number - 1];
  }

  // Whether some rule takes rdf:type as a plain property, and so applies whatever the class is.
  bool has_open_class() const { return has_open_class_; }

  absl::Span<const Shortcut> Shortcuts(const Bucket& bucket) const {
    return {shortcuts_.data() + bucket.first_shortcut,
            bucket.end_of_shortcuts - bucket.first_shortcut};
  }

  // The groups from `first` to `last`.
  absl::Span<const Use> Uses(const Bucket& bucket, Group first, Group last) const {
    return {uses_.data() + bucket.starts[first], bucket.starts[last + 1] - bucket.starts[first]};
  }

 private:
  IdMap numbers_;
  std::vector<Bucket> buckets_;
  std::vector<Shortcut> shortcuts_;
  std::vector<Use> uses_;
  bool has_open_class_ = false;
};

}  // namespace owlpost::reasoner
