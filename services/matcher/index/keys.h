#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/xsd/order_bounds.h"
#include "services/matcher/chains/subscription.h"

namespace owlpost::matcher {

enum class KeyKind : uint8_t {
  kTerm,
  kPrefix,
  // A required text is filed under a piece of a standard length, so that an event's text is cut in
  // few ways. Texts differ at their starts or at their ends, so both pieces are on offer.
  kFirstPiece,
  kLastPiece,
  kRange,
};

struct KeyValue {
  uint64_t code = 0;  // A term's id, or the TextCode() of a prefix or piece.
  xsd::Bounds bounds = {};
};

// A subscription's demand on the terms at the end of one reach: one must fit one of the values.
struct Key {
  uint64_t name;  // Equal for keys of the same route and kind.
  uint8_t reach;
  KeyKind kind;
  absl::InlinedVector<KeyValue, 1> values;
  xsd::Bounds span = {};  // Of a kRange: its values' ends, which they may round outward.
};

using Keys = absl::InlinedVector<Key, 6>;

// The keys of one trigger, each name once, less the classes that its typed statement covers.
// They depend on nothing that changes, so the same keys lead back to an entry to remove it.
Keys KeysOf(const Subscription& subscription, TriggerId trigger, const rdf::Dictionary& dictionary);

// A hash of a text of up to 255 bytes, with its length in the low byte.
uint64_t TextCode(std::string_view text);
inline size_t LengthOf(uint64_t text_code) { return text_code & 255; }

// Puts `text` in the form whose pieces are looked up. Returns false if that form cannot be relied
// on, because LCASE or a regex may take one of its other letters for ASCII.
bool FoldForPieces(std::string_view text, std::string& folded);

}  // namespace owlpost::matcher
