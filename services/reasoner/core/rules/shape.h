#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "services/reasoner/core/schema/ids.h"

namespace owlpost::reasoner {

// The terms of one use of a rule: rdf:type, owl:sameAs, the parameters, and then the variables.
using Frame = std::array<TermId, 48>;
inline constexpr uint8_t kTypeSlot = 0;
inline constexpr uint8_t kSameAsSlot = 1;
inline constexpr uint8_t kFirstParameterSlot = 2;

// A part of a rule, or a step of a plan, over the slots of a frame.
struct Atom {
  enum Op : uint8_t {
    kTriple,      // s p o
    kSameValue,   // same s o: one term, or literals that FILTER finds equal.
    kInRange,     // in s o: s is a literal of the data range numbered o.
    kOutOfRange,  // outside s o: s is a literal, and is known not to be one of those.
    kDiffer,      // differ s o: two terms.
    kResource,    // resource s: no literal.
    kNamed,       // named s: not private.
    kAnonymous,   // anonymous s: private.

    // In plans only. These bind a slot, where the others test.
    kEachObject,
    kEachSubject,
    kEachValue,  // Binds o to each term of the same value as s.
  };

  Triple In(const Frame& frame) const { return {frame[s], frame[p], frame[o]}; }

  Op op = kTriple;
  uint8_t s = 0, p = 0, o = 0;
};

struct Plan {
  std::vector<Atom> steps;

  // After the steps, the one branch runs whose first step's value has the fewest subjects under the
  // predicate of its second step. So a key is looked up by its most selective property.
  std::vector<Plan> branches;
};

// How to complete a rule, given the triple for one of its atoms.
struct Entry {
  Atom atom;
  bool tests_subject = false;  // Otherwise the triple binds it.
  bool tests_object = false;
  bool searches = false;  // Whether the plan looks at other triples.
  Plan plan;
};

// A rule whose classes and properties are parameters, so that one shape serves every axiom of a
// kind. It is written as, for example,
//
//     x a $0 <- x $1 y, y a $2
//
// where `a` is rdf:type, `=` is owl:sameAs, and the head `false` is a contradiction. Atoms after a
// semicolon mirror those before it, so a new triple need not be tried in their place.
struct Shape {
  explicit Shape(std::string_view text);

  bool IsVariable(uint8_t slot) const { return slot >= kFirstParameterSlot + parameters; }
  bool equates() const { return head && head->p == kSameAsSlot; }

  uint8_t parameters = 0;
  std::optional<Atom> head;
  std::vector<Atom> body;
  std::vector<Entry> from_premise;
  std::optional<Entry> from_head;
};

}  // namespace owlpost::reasoner
