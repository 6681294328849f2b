#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/reasoner/core/rules/rule.h"
#include "services/reasoner/core/schema/classifier.h"

namespace owlpost::reasoner {

// An ontology as rules about individuals.
//
// No rule names an individual, so that rules need not change when individuals merge: a rule about
// one asks for the members of its nominal, and a seed puts it there.
struct Translation {
  RuleSet rules;
  std::vector<Triple> seeds;

  // For each transitive property, the private predicate of its edges that do not come of
  // transitivity. Paths grow by one such step at a time, so a chain costs what its closure holds.
  absl::flat_hash_map<TermId, TermId> step_of;

  // The predicates whose literals some rule looks up by value.
  absl::flat_hash_set<TermId> by_value;

  // What a private predicate reads as.
  absl::flat_hash_map<TermId, TermId> shown_as;
};

// Every rule of owlpost's reasoning is written here, once.
Translation TranslateToRules(const SchemaGraph& graph, bool owl, const RoleHierarchy& roles,
                             const Classifier& classifier, Ontology& ontology);

}  // namespace owlpost::reasoner
