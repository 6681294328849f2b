#pragma once

#include <cstddef>

#include "common/rdf/graph/dataset.h"
#include "common/rdf/vocabulary.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/evaluate/budget.h"

namespace owlpost::sparql {

inline bool HasNews(rdf::Use use) { return (use & rdf::kUsesNews) != 0; }

// Of two ways to reach one solution, the one that does more to make it fire.
inline rdf::Use BetterUse(rdf::Use a, rdf::Use b) {
  const auto merit = [](rdf::Use use) {
    if (HasNews(use)) return 3;
    if ((use & rdf::kUsesStored) != 0) return 0;
    return use == rdf::kUsesNothing ? 1 : 2;
  };
  return merit(b) > merit(a) ? b : a;
}

// One graph of a dataset, with each search and each triple found charged to a budget.
// Searches return false if their visitor or the budget stopped them.
struct GraphReader {
  // What the dataset lists. A Dataset takes `a owl:Thing` to ask for every individual, which only a
  // pattern that names both terms may do.
  template <typename Visit>
  bool Find(const rdf::Triple& pattern, Visit&& visit, bool names_both = false) const {
    const bool disguise =
        pattern.o == rdf::vocab::kThing && pattern.p == rdf::vocab::kType && !names_both;
    const rdf::Triple asked = {pattern.s, disguise ? rdf::kNoTerm : pattern.p, pattern.o};
    return budget->Spend() &&
           dataset->Find(graph, asked, [&](const rdf::Triple& found, rdf::Use use) {
             return budget->Spend() && ((disguise && found.p != pattern.p) || visit(found, use));
           });
  }

  // The triples of a path of one step: a link or a negated set.
  template <typename Visit>
  bool FindSteps(const Path& step, rdf::TermId s, rdf::TermId o, Visit&& visit) const {
    return Find({s, PredicateOf(step), o}, [&](const rdf::Triple& found, rdf::Use use) {
      for (const Path& excluded : step.parts) {
        if (constants[excluded.predicate] == found.p) return true;
      }
      return visit(found.s, found.o, use);
    });
  }

  // The same from one end, which may be kNoTerm. It visits (near end, far end, use).
  template <typename Visit>
  bool FindStepsFrom(const Path& step, rdf::TermId from, bool forward, Visit&& visit) const {
    return FindSteps(step, forward ? from : rdf::kNoTerm, forward ? rdf::kNoTerm : from,
                     [&](rdf::TermId s, rdf::TermId o, rdf::Use use) {
                       return forward ? visit(s, o, use) : visit(o, s, use);
                     });
  }

  size_t EstimateStepsFrom(const Path& step, rdf::TermId from, bool forward) const {
    return dataset->Estimate(
        graph, {forward ? from : rdf::kNoTerm, PredicateOf(step), forward ? rdf::kNoTerm : from});
  }

  rdf::TermId PredicateOf(const Path& step) const {
    return step.kind == Path::kLink ? constants[step.predicate] : rdf::kNoTerm;
  }

  const rdf::Dataset* dataset;
  rdf::TermId graph;
  const rdf::TermId* constants;
  Budget* budget;
};

}  // namespace owlpost::sparql
