#pragma once

#include <cstddef>

#include "common/rdf/graph/graph.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::rdf {

// A graph with all that follows from it, as readers see it. It has the searches of a Graph.
//
// Each group of individuals that are owl:sameAs each other is kept under one representative, and
// searches spell the group out. Predicates and the objects of rdf:type are never replaced: such a
// triple is stored once for each member.
struct Closure {
  // Over representatives. A group of two or more also has (r, owl:sameAs, r), which reads as every
  // pair of different members.
  Graph triples;

  // (member, owl:sameAs, representative) for each member of such a group, the representative too.
  Graph aliases;

  TermId Representative(TermId term) const {
    aliases.ForEachObject(term, vocab::kSameAs, [&](TermId representative) {
      term = representative;
      return false;
    });
    return term;
  }

  bool Contains(const Triple& triple) const {
    if (aliases.empty()) return triples.Contains(triple);
    return !(triple.p == vocab::kSameAs && triple.s == triple.o) &&
           triples.Contains({Representative(triple.s), triple.p, Representative(triple.o)});
  }

  bool HasPredicate(TermId p) const { return triples.HasPredicate(p); }

  template <typename Visit>
  bool ForEachObject(TermId s, TermId p, Visit&& visit) const {
    if (aliases.empty()) return triples.ForEachObject(s, p, visit);
    return Find({s, p, kNoTerm}, [&](const Triple& found) { return visit(found.o); });
  }

  template <typename Visit>
  bool ForEachSubject(TermId p, TermId o, Visit&& visit) const {
    if (aliases.empty()) return triples.ForEachSubject(p, o, visit);
    return Find({kNoTerm, p, o}, [&](const Triple& found) { return visit(found.s); });
  }

  // An open predicate does not match vocab::kInternalType.
  bool Find(const Triple& pattern, TripleVisitor visit) const;

  size_t Estimate(const Triple& pattern) const {
    return triples.Estimate({Representative(pattern.s), pattern.p, Representative(pattern.o)});
  }
};

}  // namespace owlpost::rdf
