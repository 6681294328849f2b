#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/reasoner/core/rules/owl_rules.h"
#include "services/reasoner/core/rules/rule_index.h"

namespace owlpost::reasoner {

// A compiled schema: its rules, indexed, and what the engines need to know of its terms. It never
// changes, and any thread may use it.
class Program {
 public:
  // Sets `listed` to the axioms that follow from `graph`. Unless `owl`, it reasons by RDFS.
  Program(const SchemaGraph& graph, bool owl, std::vector<Triple>& listed);

  // Has no rules.
  explicit Program(const rdf::Dictionary& dictionary) : ontology_(dictionary) {}

  const Ontology& ontology() const { return ontology_; }
  const RuleSet& rules() const { return translation_.rules; }
  const std::vector<Triple>& seeds() const { return translation_.seeds; }
  const RuleIndex& by_premise() const { return by_premise_; }

  // Built on first use, since only deletions and proofs need it.
  const RuleIndex& by_head() const { return backward().by_head; }

  bool has_equality() const { return has_equality_; }

  // Whether some rule has owl:Thing as a premise, so that every individual must be put in it.
  bool tracks_things() const { return tracks_things_; }

  bool IsSearchedByValue(TermId predicate) const { return by_value_[predicate] != 0; }

  // Whether the schema knows `term` as a class or a property.
  bool IsVocabulary(TermId term) const {
    return term < vocab::kEnd || ontology_.node_of.contains(term) ||
           ontology_.role_of.contains(term) || declared_.contains(term);
  }

  // Whether an owl:sameAs can follow, in any number of steps, from a triple like this one.
  bool CanLeadToEquality(const Triple& triple) const;

  // A triple from outside, as it is handed to the rules. `terms` gives the Term of an id.
  template <typename Terms>
  Triple AsAsserted(const Triple& triple, const Terms& terms) const {
    if (triple.p == vocab::kType && !IsPrivate(triple.o) &&
        (triple.o == vocab::kThing || triple.o == vocab::kResource || terms[triple.o].is_blank())) {
      return {triple.s, vocab::kInternalType, triple.o};
    }
    const TermId step = step_of_[triple.p];
    return step == kNoTerm ? triple : Triple{triple.s, step, triple.o};
  }

  // The reverse of that.
  Triple AsStated(const Triple& triple) const;

  // With each private predicate that reads as a public one replaced by it.
  Triple AsShown(const Triple& triple) const;

  // In N-Triples syntax without the full stop, and with class expressions in Manchester syntax.
  using TermOf = absl::FunctionRef<rdf::Term(TermId)>;
  std::string Describe(const Triple& triple, TermOf term_of) const;

 private:
  struct Backward {
    RuleIndex by_head;
    absl::flat_hash_set<uint64_t> leads_to_equality;
    bool all_leads_to_equality = false;
  };

  const Backward& backward() const;

  Ontology ontology_;
  Translation translation_;
  RuleIndex by_premise_;
  IdMap step_of_;
  IdMap by_value_;
  absl::flat_hash_set<TermId> declared_;
  bool has_equality_ = false;
  bool tracks_things_ = false;

  mutable std::once_flag backward_once_;
  mutable Backward backward_;
};

}  // namespace owlpost::reasoner
