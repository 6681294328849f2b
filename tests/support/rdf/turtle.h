#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/rdf/batch.h"
#include "common/rdf/term_scope.h"

// Test inputs as a user would write them. The prefixes `:` (http://example.org/), rdf, rdfs, owl
// and xsd are known, and the base is http://example.org/. A syntax error aborts.
namespace owlpost::test {

// The same prefixes as one line that both Turtle and SPARQL accept.
inline constexpr std::string_view kPrefixes =
    "PREFIX : <http://example.org/> PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> "
    "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
    "PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> ";

// All but ParseNQuads() take TriG, and so Turtle and N-Triples as well.
rdf::QuadBatch ParseTriG(std::string_view text);
rdf::QuadBatch ParseNQuads(std::string_view text);

// One event for each graph; the default graph's id is "event".
rdf::EventBatch ParseEvents(std::string_view text);

// Knowledge: each call's blank nodes are stored ones, of a document of their own.
std::vector<rdf::Quad> Quads(std::string_view text, rdf::Dictionary& dictionary);
std::vector<rdf::Triple> Triples(std::string_view text, rdf::Dictionary& dictionary);

// An event: its blank nodes are labelled as TermScope::AddEventTerms() does.
std::vector<rdf::Triple> Triples(std::string_view text, rdf::TermScope& scope);

// One term, such as `:a`, `7.5` or `"chat"@fr`.
rdf::OwnedTerm ParseTerm(std::string_view text);

// Interns a batch's terms as they are, and returns its quads in the dictionary's ids.
std::vector<rdf::Quad> Intern(const rdf::QuadBatch& batch, rdf::Dictionary& dictionary);

// Triples with a table of their own. `Terms` is a TermTable, a TermScope or a Dictionary.
template <typename Terms, typename TripleRange>
rdf::QuadBatch ToBatch(const Terms& terms, const TripleRange& triples) {
  rdf::QuadBatch batch;
  const auto copy = [&](rdf::TermId id) { return batch.terms.Intern(terms[id]); };
  for (const rdf::Triple& t : triples) batch.quads.push_back({{copy(t.s), copy(t.p), copy(t.o)}});
  return batch;
}

}  // namespace owlpost::test
