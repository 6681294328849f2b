#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "common/rdf/xsd/order_bounds.h"
#include "services/notifier/trackers/compiled_tracker.h"

namespace owlpost::trackers {

inline constexpr size_t kLongestPrefixKey = 248;
inline constexpr size_t kLongestSubstringKey = 24;

// One way for a term to meet a demand.
struct Key {
  // By how many keys one term can fit, the fewest first.
  enum Kind : uint8_t {
    kTerm,       // Its bytes are `text`.
    kPrefix,     // Its text starts with `text`, which has no NUL.
    kSubstring,  // Its text, with ASCII letters in lower case, contains `text`; or see below.
    kRange,      // Its xsd::OrderBounds() overlap `bounds`.
  };

  Kind kind = kTerm;
  std::string text;
  xsd::Bounds bounds = {};
};

// Whether the text has a letter that LCASE or a caseless regex takes for an ASCII one: the Kelvin
// sign, the long s, or I with a dot. Such a text fits every substring key.
inline bool PassesForAscii(std::string_view text) {
  return text.find("\u212A") != text.npos || text.find("\u017F") != text.npos ||
         text.find("\u0130") != text.npos;
}

// Every statement that a tracker covers has, in this field, a term that fits one of the keys.
struct Demand {
  Key::Kind loosest() const;

  Field field = kSubject;
  std::vector<Key> keys;  // Never empty.
};

// What the tracker's choices and its filter demand, by field: all that an index can make use of.
std::vector<Demand> DemandsOf(const CompiledTracker& tracker);

}  // namespace owlpost::trackers
