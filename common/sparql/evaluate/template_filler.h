#pragma once

#include <cstdint>
#include <optional>

#include "common/rdf/term_scope.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Makes triples from the templates of CONSTRUCT, INSERT and DELETE.
class TemplateFiller {
 public:
  // Both must outlive it.
  TemplateFiller(const rdf::TermId* constants, rdf::TermScope& terms)
      : constants_(constants), terms_(terms) {}

  // From now on the template's variables are those of `row`, and its blank nodes are new ones.
  void StartSolution(const rdf::TermId* row) {
    row_ = row;
    label_.reset();
  }

  // kNoTerm for a variable that is not bound.
  rdf::TermId Fill(Operand operand);

  // Absent if a variable is not bound, or a term cannot stand where it would.
  std::optional<rdf::Triple> Fill(const TriplePattern& pattern);

 private:
  const rdf::TermId* constants_;
  rdf::TermScope& terms_;
  const rdf::TermId* row_ = nullptr;
  std::optional<uint64_t> label_;
  rdf::OwnedTerm blank_;
};

}  // namespace owlpost::sparql
