#pragma once

#include <string>

#include "absl/types/span.h"
#include "common/rdf/batch.h"

// Writes N-Triples and N-Quads. `Terms` is a TermTable, a TermScope or a Dictionary.
namespace owlpost::rdf {

// Appends one line. An empty `graph` makes it a line of N-Triples.
void AppendStatement(Term subject, Term predicate, Term object, Term graph, std::string& out);

template <typename Terms>
void AppendStatement(const Terms& terms, const Quad& quad, std::string& out) {
  const auto& [s, p, o] = quad.triple;
  AppendStatement(terms[s], terms[p], terms[o], quad.graph == kNoTerm ? Term() : terms[quad.graph],
                  out);
}

template <typename Terms>
std::string WriteNTriples(const Terms& terms, absl::Span<const Triple> triples) {
  std::string out;
  for (const Triple& triple : triples) AppendStatement(terms, Quad{triple}, out);
  return out;
}

std::string WriteNQuads(const QuadBatch& batch);

}  // namespace owlpost::rdf
