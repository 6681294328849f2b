#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/rdf/triple.h"

namespace owlpost::reference {

struct RuleAtom {
  enum Kind { kTriple, kSameValue, kLacksValue, kZero, kOne };

  // A negative place is the variable of that number.
  Kind kind = kTriple;
  std::array<int64_t, 3> places = {};
};

struct NaiveRule {
  std::string name;
  std::vector<RuleAtom> body;
  std::vector<RuleAtom> head;  // Empty for a contradiction.
  size_t variables = 0;
};

// The rules of
// https://www.w3.org/TR/owl2-profiles/#Reasoning_in_OWL_2_RL_and_RDF_Graphs_using_Rules that take
// no list. Unless `owl`, only those about the four axioms of RDFS.
const std::vector<NaiveRule>& FixedRules(bool owl);

// The rules that take a list, written out for an axiom whose object has these members.
std::vector<NaiveRule> RulesForList(const rdf::Triple& axiom,
                                    const std::vector<rdf::TermId>& members);

}  // namespace owlpost::reference
