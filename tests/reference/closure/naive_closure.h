#pragma once

// The meaning of reasoning (docs/reasoning.md) within OWL 2 RL, computed the slow and plain way:
// every rule of the W3C's tables is tried on all triples, again and again, until none adds one. It
// shares only the comparison of literals with the product.
//
// The product lists more axioms about named classes (it classifies), and fewer about blank nodes.
// So compare assertions for equality, and axioms for inclusion.

#include <set>

#include "common/rdf/term_scope.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::reference {

using TripleSet = std::set<rdf::Triple>;

struct Closure {
  TripleSet triples;  // Those that are listed.
  bool contradictory = false;
};

Closure NaiveClosure(const TripleSet& stated, reasoner::Mode mode, const rdf::TermScope& terms);

// An event E and the knowledge K, whose schema is S.
struct Expansion {
  TripleSet known;     // closure(K)
  TripleSet world;     // W = closure(K + E)
  TripleSet expanded;  // X = E + (closure(S + E) - closure(S)) + (W - closure(K))
  bool knowledge_is_contradictory = false;
  bool world_is_contradictory = false;
};

Expansion NaiveExpansion(const TripleSet& knowledge, const TripleSet& event, reasoner::Mode mode,
                         const rdf::TermScope& terms);

// The axioms, with their facets and lists.
bool IsInSchema(const rdf::Triple& triple);

}  // namespace owlpost::reference
