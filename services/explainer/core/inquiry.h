#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common/sparql/algebra/print.h"
#include "services/explainer/core/explainer.h"
#include "services/explainer/core/prober.h"
#include "services/explainer/proof/prover.h"

namespace owlpost::explainer {

// A triple of the world, as a search in `graph` found it.
struct Sighting {
  rdf::Triple triple;
  rdf::TermId graph = rdf::kNoTerm;
  rdf::Use use = rdf::kUsesNothing;
};

// What the parts of the explainer share while they answer one question.
struct Inquiry {
  std::string Name(rdf::TermId term) const { return prover.Name(terms[term]); }

  // The named variables that `row` binds.
  std::vector<explanation::Binding> BindingsOf(const Row& row) const;

  // Adds their statements to `out`, with proofs, each once.
  std::vector<explanation::Evidence> Cite(absl::Span<const Sighting> sightings);

  // Does nothing if this has been said, or if enough has.
  void AddCause(std::string_view kind, std::string message);

  // The first `most` matches.
  std::vector<Sighting> Find(rdf::TermId graph, const rdf::Triple& pattern, size_t most);

  const Question& question;
  const std::vector<rdf::Triple>& event;  // As it was published.
  const rdf::World& world;
  rdf::TermScope& terms;
  Prover& prover;
  Prober& prober;
  const sparql::Printer printer;
  explanation::Explanation& out;
  const absl::flat_hash_set<rdf::Triple> published{event.begin(), event.end()};
};

}  // namespace owlpost::explainer
