#include "services/explainer/core/inquiry.h"

#include <algorithm>

namespace owlpost::explainer {

std::vector<explanation::Binding> Inquiry::BindingsOf(const Row& row) const {
  std::vector<explanation::Binding> bindings;
  for (sparql::Variable variable = 0; variable < row.size(); ++variable) {
    const std::string& name = question.query.plan.variable_names[variable];
    if (row[variable] == rdf::kNoTerm || name.empty()) continue;
    bindings.push_back({name, rdf::OwnedTerm(terms[row[variable]])});
  }
  return bindings;
}

std::vector<explanation::Evidence> Inquiry::Cite(absl::Span<const Sighting> sightings) {
  std::vector<explanation::Evidence> evidence;
  absl::flat_hash_set<rdf::Triple> cited;
  for (const auto& [triple, graph, use] : sightings) {
    if (!cited.insert(triple).second) continue;
    const bool stored = (use & (rdf::kUsesNews | rdf::kUsesKnownType)) == 0;
    evidence.push_back({stored ? prover.TraceInKnowledge(triple) : prover.Trace(triple),
                        (use & rdf::kUsesNews) != 0});
  }
  return evidence;
}

void Inquiry::AddCause(std::string_view kind, std::string message) {
  constexpr size_t kMostCauses = 12, kMostOfAKind = 4;
  std::vector<explanation::Cause>& causes = out.causes;
  if (causes.size() < kMostCauses &&
      std::cmp_less(std::ranges::count(causes, kind, &explanation::Cause::kind), kMostOfAKind) &&
      std::ranges::count(causes, message, &explanation::Cause::message) == 0) {
    causes.push_back({std::string(kind), std::move(message)});
  }
}

std::vector<Sighting> Inquiry::Find(rdf::TermId graph, const rdf::Triple& pattern, size_t most) {
  std::vector<Sighting> found;
  world.Find(graph, pattern, [&](const rdf::Triple& triple, rdf::Use use) {
    found.push_back({triple, graph, use});
    return prober.Spend() && found.size() < most;
  });
  return found;
}

}  // namespace owlpost::explainer
