#pragma once

// Random terms and statements in Turtle, from so few terms that patterns often match them.

#include <string>
#include <string_view>

#include "tests/property/generators/dice.h"

namespace owlpost::test {

// Replaces each {name} in `form` with a random term of that sort. The sorts are individual, class,
// link (a property between individuals), number, time, text, fragment (a part of a text), regex,
// flags and graph. Literals are awkward: equal or nearly equal, in different spellings and types.
std::string FillIn(std::string_view form, Dice& dice);

// One statement about individuals. Their data properties are :number, :time and :text.
std::string RandomAssertion(Dice& dice);

// The same, or at times what only a publisher would state: a new term, or an axiom of no effect.
std::string RandomEventStatement(Dice& dice);

// Links one individual with forty others, which each have a value or a class, or lead on.
std::string RandomHub(Dice& dice);

// One OWL 2 RL axiom.
std::string RandomAxiom(Dice& dice);

}  // namespace owlpost::test
