#pragma once

#include <string>
#include <vector>

#include "common/rdf/term_scope.h"
#include "common/sparql/results/results.h"
#include "services/explainer/proof/axioms.h"

namespace owlpost::explainer {

// Writes terms and triples as their author would: with prefixed names, and with each class
// expression in the manner of OWL's Manchester syntax. What is long or deep is cut short.
class Phrases {
 public:
  // All must outlive it.
  Phrases(const rdf::TermScope& terms, const Axioms& axioms, sparql::PrefixList prefixes)
      : terms_(terms), axioms_(axioms), ontology_(axioms.ontology()), prefixes_(prefixes) {}

  std::string Name(rdf::Term term) const;
  std::string Name(TermId id) const { return Name(terms_[id]); }
  std::string Class(NodeId node) const;
  std::string Property(RoleId role) const;

  // A triple or another goal. Its private ids may be class expressions and roles, but no helpers.
  std::string Sentence(const Triple& triple) const;

 private:
  // Each takes from `room` the parts that it writes.
  std::string Expression(TermId id, int& room) const;
  std::string Class(NodeId id, int& room) const;
  std::string Conjuncts(NodeId id, int& room) const;
  std::string Structure(TermId blank, int& room) const;
  std::string Members(TermId list, std::string_view separator, int& room) const;
  std::string Facets(TermId list) const;
  TermId Object(TermId subject, TermId predicate) const;

  const rdf::TermScope& terms_;
  const Axioms& axioms_;
  const reasoner::Ontology& ontology_;
  const sparql::PrefixList prefixes_;
};

}  // namespace owlpost::explainer
