#include "common/rdf/formats/writer.h"

namespace owlpost::rdf {

void AppendStatement(Term subject, Term predicate, Term object, Term graph, std::string& out) {
  for (const Term term : {subject, predicate, object, graph}) {
    if (term.empty()) continue;
    AppendNTriples(term, out);
    out += ' ';
  }
  out += ".\n";
}

std::string WriteNQuads(const QuadBatch& batch) {
  std::string out;
  for (const Quad& quad : batch.quads) AppendStatement(batch.terms, quad, out);
  return out;
}

}  // namespace owlpost::rdf
