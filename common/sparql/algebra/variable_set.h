#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace owlpost::sparql {

// A column of a row. Variables are numbered across the whole query; one that a subquery does not
// project has a number of its own. Blank nodes in patterns are variables too.
using Variable = uint32_t;

// A set of variables. It allocates only for those numbered 64 or more.
class VariableSet {
 public:
  bool empty() const { return low_ == 0 && high_.empty(); }
  bool Has(Variable variable) const { return (Word(variable / 64) >> (variable % 64) & 1) != 0; }

  void Add(Variable variable) {
    if (variable / 64 > high_.size()) high_.resize(variable / 64);
    (variable < 64 ? low_ : high_[variable / 64 - 1]) |= uint64_t{1} << (variable % 64);
  }

  // Whether `test` holds of every member. It is called in ascending order, until it fails.
  template <typename Test>
  bool All(Test&& test) const {
    for (size_t word = 0; word <= high_.size(); ++word) {
      for (uint64_t bits = Word(word); bits != 0; bits &= bits - 1) {
        if (!test(static_cast<Variable>(word * 64 + std::countr_zero(bits)))) return false;
      }
    }
    return true;
  }

  template <typename Visit>
  void ForEach(Visit&& visit) const {
    All([&](Variable variable) {
      visit(variable);
      return true;
    });
  }

  bool IsSubsetOf(const VariableSet& other) const { return (*this - other).empty(); }

  VariableSet& operator|=(const VariableSet& other) {
    if (other.high_.size() > high_.size()) high_.resize(other.high_.size());
    return Combine(other, [](uint64_t a, uint64_t b) { return a | b; });
  }
  VariableSet& operator&=(const VariableSet& other) {
    return Combine(other, [](uint64_t a, uint64_t b) { return a & b; });
  }
  VariableSet& operator-=(const VariableSet& other) {
    return Combine(other, [](uint64_t a, uint64_t b) { return a & ~b; });
  }
  friend VariableSet operator|(VariableSet a, const VariableSet& b) { return std::move(a |= b); }
  friend VariableSet operator&(VariableSet a, const VariableSet& b) { return std::move(a &= b); }
  friend VariableSet operator-(VariableSet a, const VariableSet& b) { return std::move(a -= b); }
  bool operator==(const VariableSet&) const = default;

 private:
  uint64_t Word(size_t word) const {
    if (word == 0) return low_;
    return word <= high_.size() ? high_[word - 1] : 0;
  }

  template <typename Operation>
  VariableSet& Combine(const VariableSet& other, Operation operation) {
    low_ = operation(low_, other.low_);
    for (size_t i = 0; i < high_.size(); ++i) high_[i] = operation(high_[i], other.Word(i + 1));
    while (!high_.empty() && high_.back() == 0) high_.pop_back();
    return *this;
  }

  uint64_t low_ = 0;
  std::vector<uint64_t> high_;  // Never ends with a zero.
};

}  // namespace owlpost::sparql
