#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/property/generators/dice.h"

namespace owlpost::test {

// One line of a random test.
struct Step {
  enum Kind { kAdd, kRemove, kCommit, kEvent };

  Kind kind;
  std::string turtle;
};

using Story = std::vector<Step>;

// The Turtle of all steps of one kind.
std::string TextOf(const Story& story, Step::Kind kind);

// Checks `count` random stories, which are new ones each time that a test is repeated, so that
// --gtest_repeat=100 searches a hundred times as far. `find_fault` returns an empty string if there
// is none. The first story with a fault is shrunk, and fails the current test.
void CheckStories(int count, const std::function<Story(Dice&)>& tell,
                  const std::function<std::string(const Story&)>& find_fault);

}  // namespace owlpost::test
