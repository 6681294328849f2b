#pragma once

#include <string>

#include "tests/property/generators/dice.h"

namespace owlpost::test {

// Random axioms and facts in Turtle, over so few terms that they often meet: the classes :C0 to
// :C4, the individuals :i0 to :i4, the object properties :p0 to :p3 and the data properties :number
// and :text.
class RandomOntology {
 public:
  static constexpr int kClasses = 5;
  static constexpr int kIndividuals = 5;
  static constexpr int kProperties = 4;

  enum Language {
    kRl,    // The grammar of OWL 2 RL, and facets on the subclass side.
    kEl,    // OWL 2 EL, with no literals or keys.
    kDl,    // OWL 2 DL, likewise.
    kFull,  // All of those, with no restriction on properties, and classes as individuals.
  };

  RandomOntology(Dice& dice, Language language) : dice_(dice), language_(language) {}

  // What OWL 2 DL needs to be told about the terms.
  static std::string Declarations();

  std::string Axiom();
  std::string Fact();

 private:
  enum Side { kSub, kSuper, kBoth };

  bool IsRegular() const { return language_ == kEl || language_ == kDl; }
  std::string Class();
  std::string Individual();
  std::string Property(int below = kProperties);
  std::string SimpleProperty();
  std::string Role();
  std::string Expression(Side side, int depth);
  std::string DataRestriction(Side side);
  std::string PropertyAxiom();
  std::string Chain();
  std::string Constraint();

  Dice& dice_;
  Language language_;
};

}  // namespace owlpost::test
