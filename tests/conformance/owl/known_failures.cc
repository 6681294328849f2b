#include "tests/conformance/owl/known_failures.h"

#include <algorithm>

namespace owlpost::reasoner {
namespace {

constexpr char kNewExpression[] = "no rule makes up a class expression or a list";
constexpr char kDifferentFrom[] = "no rule derives owl:differentFrom between individuals";
constexpr char kAxiom[] = "no rule derives this kind of axiom";
constexpr char kAnnotation[] = "holds only as the direct semantics ignores annotations";
constexpr char kSelfSame[] = "x owl:sameAs x is never listed";

constexpr test::KnownFailure kOneByOne[] = {
    {"owl2/DisjointClasses-001/entailment", kNewExpression},
    {"owl2/DisjointClasses-003/entailment", kNewExpression},
    {"owl2/New-Feature-DisjointObjectProperties-001/entailment", kDifferentFrom},
    {"owl2/New-Feature-DisjointObjectProperties-002/entailment", kNewExpression},
    {"owl2/New-Feature-ObjectQCR-002/entailment", kNewExpression},
    {"owl2/WebOnt-I4.6-005-Direct/entailment", kAnnotation},
    {"owl2/WebOnt-I5.5-005/entailment", kNewExpression},
    {"owl2/WebOnt-I5.8-006/entailment", kAxiom},
    {"owl2/WebOnt-I5.8-008/entailment", kAxiom},
    {"owl2/WebOnt-Thing-005/inconsistent",
     "holds only as the RDF-based semantics has no finite model"},
    {"owl2/WebOnt-differentFrom-001/entailment", kDifferentFrom},
    {"owl2/WebOnt-disjointWith-001/entailment", kDifferentFrom},
    {"owl2/WebOnt-miscellaneous-302-Direct/entailment", kAnnotation},
    {"owl2/bnode2somevaluesfrom/entailment", kNewExpression},
    {"owl2/chain2trans1/entailment", kAxiom},
    {"owl2/owl2-rl-rules-fp-differentFrom/entailment", kDifferentFrom},
    {"owl2/owl2-rl-rules-ifp-differentFrom/entailment", kDifferentFrom},
    {"owl2/rdfbased-sem-eqdis-sameas-rflxv/entailment", kSelfSame},
    {"owl2-rl-rules/rdfbased-ont-graph-allsame", kSelfSame},
    {"owl2-rl-rules/rdfbased-dat-dtype-float-illtyped-hi",
     "in XSD 1.1, a float that is too large is INF, and so is well formed"},
};

}  // namespace

std::vector<test::KnownFailure> KnownFailures(const std::vector<test::SuiteCase>& cases) {
  std::vector<test::KnownFailure> failures;
  for (const test::SuiteCase& one : cases) {
    const std::string& id = one["id"];
    const auto* listed = std::ranges::find(kOneByOne, id, &test::KnownFailure::id);
    if (listed != std::end(kOneByOne)) {
      failures.push_back(*listed);
    } else if (id.starts_with("owl2-rl-rules/rdfbased-dat-") &&
               one["premise"].find("#sameAs> \"") != std::string::npos) {
      failures.push_back({id, "equates an individual with a literal, which is left out"});
    } else if (one["premise"].empty() && !one["conclusion"].empty()) {
      failures.push_back({id,
                          "what holds of OWL's own vocabulary is not listed: empty knowledge has "
                          "an empty closure"});
    }
  }
  return failures;
}

}  // namespace owlpost::reasoner
