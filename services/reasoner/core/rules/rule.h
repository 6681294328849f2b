#pragma once

#include <deque>
#include <vector>

#include "services/reasoner/core/rules/shape.h"

namespace owlpost::reasoner {

// A shape with its parameters.
struct Rule {
  const Shape* shape;
  const char* name;  // The W3C's, if it has one. Null for a step of our own that says nothing new.
  uint32_t first_parameter;
  Triple axiom;  // That it comes from, if the classes that it mentions do not say so themselves.
};

struct RuleSet {
  // Fills in all of `frame` but the variables.
  void Load(const Rule& rule, Frame& frame) const {
    frame[kTypeSlot] = vocab::kType;
    frame[kSameAsSlot] = vocab::kSameAs;
    const TermId* from = parameters.data() + rule.first_parameter;
    // Most rules have three parameters or fewer, and `parameters` is padded for the last of them.
    for (int n = 0; n < 3; ++n) frame[kFirstParameterSlot + n] = from[n];
    for (int n = 3; n < rule.shape->parameters; ++n) frame[kFirstParameterSlot + n] = from[n];
  }

  std::deque<Shape> shapes;
  std::vector<Rule> rules;
  std::vector<TermId> parameters;
};

// What rules are indexed by: a predicate, with the class if it is one of membership.
inline uint64_t KeyOf(TermId predicate, TermId object) {
  return uint64_t{IsMembership(predicate) ? object : kNoTerm} << 32 | predicate;
}

// The key of the triples that can stand for `atom`, given a frame that holds the parameters.
inline uint64_t KeyOf(const Shape& shape, const Atom& atom, const Frame& frame) {
  return KeyOf(frame[atom.p], shape.IsVariable(atom.o) ? kNoTerm : frame[atom.o]);
}

}  // namespace owlpost::reasoner
