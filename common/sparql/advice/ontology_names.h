#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "common/rdf/dictionary.h"
#include "common/rdf/graph/graph.h"

namespace owlpost::sparql {

// The classes and properties of the schema, by namespace. The dictionary must outlive it.
class OntologyNames {
 public:
  OntologyNames(const rdf::Graph& closure, const rdf::Dictionary& dictionary);

  // Whether the schema sets out to list all the names of the IRI's namespace. A few axioms do not:
  // events are free to use names that no axiom is about.
  bool ListsNamespaceOf(std::string_view iri) const;

  // The name in its namespace that `iri` is most likely a misspelling of, or an empty Term.
  rdf::Term Nearest(std::string_view iri) const;

 private:
  struct Namespace {
    std::vector<rdf::Term> names;
    size_t declared = 0;
    bool has_ontology = false;
  };

  std::map<std::string_view, Namespace> namespaces_;
};

// Whether one of two local names is likely to be a misspelling of the other.
bool IsSlipFor(std::string_view a, std::string_view b);

}  // namespace owlpost::sparql
