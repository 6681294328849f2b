#pragma once

#include <optional>
#include <vector>

#include "common/rdf/graph/dataset.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// The dataset that FROM, USING or WITH makes out of the named graphs of another, which must outlive
// it: https://www.w3.org/TR/sparql11-query/#specifyingDataset
class ChosenDataset final : public rdf::Dataset {
 public:
  // The default graph is the union of `merged`. Without `named`, every named graph stays.
  ChosenDataset(const rdf::Dataset& base, std::vector<rdf::TermId> merged,
                std::optional<std::vector<rdf::TermId>> named);

  // What the plan's FROM and FROM NAMED choose. Absent if it has neither.
  static std::optional<ChosenDataset> Of(const Plan& plan, const rdf::TermId* constants,
                                         const rdf::Dataset& base);

  bool Find(rdf::TermId graph, const rdf::Triple& pattern, Visitor visit) const override;
  size_t Estimate(rdf::TermId graph, const rdf::Triple& pattern) const override;
  bool ForEachNamedGraph(absl::FunctionRef<bool(rdf::TermId)> visit) const override;
  bool ForEachNamedGraphWith(const rdf::Triple& pattern,
                             absl::FunctionRef<bool(rdf::TermId)> visit) const override;
  bool HasNamedGraph(rdf::TermId graph) const override;

 private:
  const rdf::Dataset& base_;
  std::vector<rdf::TermId> merged_;                // Sorted.
  std::optional<std::vector<rdf::TermId>> named_;  // Sorted.
};

}  // namespace owlpost::sparql
