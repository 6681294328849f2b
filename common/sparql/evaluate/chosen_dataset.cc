#include "common/sparql/evaluate/chosen_dataset.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace owlpost::sparql {
namespace {

void KeepEachGraphOnce(const rdf::Dataset& dataset, std::vector<rdf::TermId>& graphs) {
  std::erase_if(graphs, [&](rdf::TermId graph) { return !dataset.HasNamedGraph(graph); });
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
}

}  // namespace

ChosenDataset::ChosenDataset(const rdf::Dataset& base, std::vector<rdf::TermId> merged,
                             std::optional<std::vector<rdf::TermId>> named)
    : base_(base), merged_(std::move(merged)), named_(std::move(named)) {
  KeepEachGraphOnce(base, merged_);
  if (named_) KeepEachGraphOnce(base, *named_);
}

std::optional<ChosenDataset> ChosenDataset::Of(const Plan& plan, const rdf::TermId* constants,
                                               const rdf::Dataset& base) {
  if (plan.from.empty() && plan.from_named.empty()) return std::nullopt;
  const auto graphs_at = [&](std::vector<uint32_t> indexes) {
    for (uint32_t& index : indexes) index = constants[index];
    return indexes;
  };
  return ChosenDataset(base, graphs_at(plan.from), graphs_at(plan.from_named));
}

bool ChosenDataset::Find(rdf::TermId graph, const rdf::Triple& pattern, Visitor visit) const {
  if (graph != rdf::kNoTerm) return base_.Find(graph, pattern, visit);
  absl::flat_hash_set<rdf::Triple> seen;
  return std::ranges::all_of(merged_, [&](rdf::TermId part) {
    return base_.Find(part, pattern, [&](const rdf::Triple& triple, rdf::Use use) {
      const bool first =
          part == merged_.back() ? !seen.contains(triple) : seen.insert(triple).second;
      return !first || visit(triple, use);
    });
  });
}

size_t ChosenDataset::Estimate(rdf::TermId graph, const rdf::Triple& pattern) const {
  if (graph != rdf::kNoTerm) return base_.Estimate(graph, pattern);
  size_t triples = 0;
  for (const rdf::TermId part : merged_) triples += base_.Estimate(part, pattern);
  return triples;
}

bool ChosenDataset::ForEachNamedGraph(absl::FunctionRef<bool(rdf::TermId)> visit) const {
  return named_ ? std::ranges::all_of(*named_, visit) : base_.ForEachNamedGraph(visit);
}

bool ChosenDataset::ForEachNamedGraphWith(const rdf::Triple& pattern,
                                          absl::FunctionRef<bool(rdf::TermId)> visit) const {
  return named_ ? ForEachNamedGraph(visit) : base_.ForEachNamedGraphWith(pattern, visit);
}

bool ChosenDataset::HasNamedGraph(rdf::TermId graph) const {
  return named_ ? std::ranges::binary_search(*named_, graph) : base_.HasNamedGraph(graph);
}

}  // namespace owlpost::sparql
