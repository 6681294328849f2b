#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace owlpost::test {

// Random choices that a seed repeats.
class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t Seed() { return engine_(); }
  int Below(size_t limit) { return static_cast<int>(engine_() % limit); }
  bool Chance(int percent) { return Below(100) < percent; }

  std::string Pick(const std::vector<std::string>& options) {
    return options[Below(options.size())];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace owlpost::test
