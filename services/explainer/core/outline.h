#pragma once

#include <optional>
#include <vector>

#include "common/sparql/algebra/algebra.h"

namespace owlpost::explainer {

// A group pattern as a list of parts that must all hold, any of which can be left out.
class Outline {
 public:
  struct Part {
    enum Kind { kTriple, kPath, kValues, kUnion, kSubquery, kFilter, kBind, kOptional, kMinus };

    bool is_arc() const { return kind <= kPath; }

    // Whether it has solutions of its own. The others work on those of the parts before them.
    bool stands_alone() const { return kind <= kSubquery; }

    Kind kind;
    const sparql::Pattern* pattern;  // Itself, or the pattern that has it.
    sparql::Operand graph;
    const sparql::TriplePattern* triple = nullptr;
    const sparql::PathPattern* path = nullptr;
    const sparql::Expression* filter = nullptr;  // One operand of a top-level &&.
    sparql::VariableSet binds;

    // Unless it stands alone: the first part that it works on, and what it reads of those parts.
    size_t first_input = 0;
    sparql::VariableSet reads;
  };

  // `pattern`, which stands in `graph`, must outlive it.
  Outline(const sparql::Pattern& pattern, sparql::Operand graph);

  // Inner parts come before those that work on them.
  const std::vector<Part>& parts() const { return parts_; }

  // The pattern with only the parts that are `kept`, and with the ends of one arc swapped.
  sparql::Pattern Keep(const std::vector<bool>& kept, std::optional<size_t> swapped = {}) const;
  sparql::Pattern KeepOnly(size_t part) const;

 private:
  struct Choice {
    const std::vector<bool>& kept;
    std::optional<size_t> swapped;
    size_t next = 0;
  };

  void Read(const sparql::Pattern& pattern, sparql::Operand graph);
  void ReadFilter(Part part, const sparql::Expression& filter);
  sparql::Pattern Build(const sparql::Pattern& pattern, Choice& choice) const;
  static sparql::Pattern BuildBgp(const sparql::Pattern& bgp, Choice& choice);

  const sparql::Pattern& pattern_;
  const sparql::Operand graph_;
  std::vector<Part> parts_;
};

}  // namespace owlpost::explainer
